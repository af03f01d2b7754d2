"""Which of the user's classes machine code can hold, and how."""

from __future__ import annotations

import dataclasses
import dis
import enum
import functools
import sys
import types
from typing import Any

import attrs

from cgt.compiler.runtime import words as w
from cgt.compiler.state.equality import compared_attributes

_COMPARING = {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__hash__"}
_LOOKING_UP = {"__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__del__"}
_OPERATORS = "add sub mul floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
_REFLECTED = {f"__{side}{name}__" for side in "ri" for name in _OPERATORS}
_OF_SEQUENCES = {"__getitem__", "__iter__", "__len__", "__contains__", "__reversed__", "__bool__"}
_OF_TUPLES = {"__new__", "__init__", "_make", "_replace", "count", "index"}
_PRINTING = {"__repr__", "__str__", "__format__", "__new__", "__init__"}
_COPYING = {
    "__copy__",
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
}
_MOST_FLAGS = 10
_HEAP_TYPE = 1 << 9


@attrs.frozen
class Layout:
    """How the instances of a class are boxed."""

    kind: int
    fields: tuple[str, ...] = ()
    compared: int = 0
    """How many of the first fields decide equality."""
    flags: int = 0
    is_frozen: bool = False


def own(cls: type, name: str) -> Any:
    """Return what a class or its bases define under a name, or ``None``."""
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)


def is_written(member: object) -> bool:
    """Tell whether a method was written by the user, and not made by Python or attrs."""
    if not isinstance(member, types.FunctionType):
        return False
    code, home = member.__code__, member.__globals__.get("__name__", "")
    is_made = code.co_qualname.startswith("__create_fn__") or code.co_filename.startswith("<attrs")
    return not (is_made or home in ("enum", "dataclasses", "collections", "attr._make")) and not (
        home.startswith("namedtuple_")
    )


def overrides(cls: type, names: set[str]) -> bool:
    return any(is_written(getattr(own(cls, name), "__func__", own(cls, name))) for name in names)


@functools.lru_cache(maxsize=256)
def _stored_attributes(code: types.CodeType) -> tuple[str, ...]:
    """Return the attributes that a method may set, also through ``object.__setattr__``."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR"]
    if "__setattr__" in code.co_names:
        names += [name for name in code.co_consts if type(name) is str and name.isidentifier()]
    return tuple(names)


def members_of(cls: Any) -> list[Any]:
    """Return all the instances of an enum: for flags, every combination."""
    return list(map(cls, range(cls._flag_mask_ + 1)) if issubclass(cls, enum.Flag) else cls)


def layout_of(cls: type) -> Layout | None:
    """Return how a class is laid out, or ``None`` if it does something that does not compile."""
    if cls is slice:
        return Layout(w.RECORD, ("start", "stop", "step"), 3, w.OPAQUE, is_frozen=True)
    if not cls.__flags__ & _HEAP_TYPE or overrides(cls, _LOOKING_UP | _REFLECTED):
        return None
    if issubclass(cls, enum.Enum):
        return _of_enum(cls)
    if issubclass(cls, tuple):
        fields = getattr(cls, "_fields", None)
        if fields is None or overrides(cls, _COMPARING | _OF_SEQUENCES | _OF_TUPLES):
            return None
        return Layout(w.TUPLE, tuple(fields), len(fields), is_frozen=True)
    is_foreign = cls.__module__.partition(".")[0] in sys.stdlib_module_names
    if (is_foreign and not dataclasses.is_dataclass(cls)) or cls.__new__ is not object.__new__:
        return None
    return _of_record(cls)


def _of_enum(cls: Any) -> Layout | None:
    if overrides(cls, _COMPARING) or (issubclass(cls, enum.Flag) and not _are_plain_flags(cls)):
        return None
    if cls._member_type_ is object:
        return Layout(w.NAMED)
    if cls._member_type_ not in (int, str):
        return None
    if overrides(cls, {*dir(cls._member_type_), *_OF_SEQUENCES} - _PRINTING):
        return None
    return Layout(w.NUMBER if cls._member_type_ is int else w.STR)


def _are_plain_flags(cls: Any) -> bool:
    """Tell whether the flags are no numbers, and are the first few bits, in order."""
    values = [member.value for member in cls]
    is_whole = cls._flag_mask_ == sum(values) and values == [1 << n for n in range(len(values))]
    is_own = overrides(cls, {"_missing_", "__new__"}) or cls._member_type_ is not object
    return is_whole and len(values) <= _MOST_FLAGS and not is_own


def _declared(cls: type) -> dict[str, bool]:
    """Return the fields of a dataclass or an attrs class, and whether each is compared."""
    if attrs.has(cls):
        return {field.name: bool(field.eq) for field in attrs.fields(cls)}
    if dataclasses.is_dataclass(cls):
        return {field.name: field.compare for field in dataclasses.fields(cls)}
    return {}


def _of_record(cls: Any) -> Layout:
    author = next(base for base in cls.__mro__ if "__eq__" in vars(base))
    compared = [name for name, counts in _declared(author).items() if counts]
    is_opaque = overrides(cls, {"__eq__", "__ne__"})
    if is_opaque and (recognised := _compared_by_hand(cls)):
        compared, is_opaque = recognised, False
    methods = (one for base in cls.__mro__ for one in vars(base).values() if is_written(one))
    stored = [name for method in methods for name in _stored_attributes(method.__code__)]
    stored = [name for name in stored if not hasattr(own(cls, name), "fget")]
    fields = tuple(dict.fromkeys([*compared, *_declared(cls), *stored]))
    has_keys = attrs.has(cls) and any(one.eq_key or one.order_key for one in attrs.fields(cls))
    flags = w.UNHASHABLE if cls.__hash__ is None else 0
    flags |= w.OWN_COPY * overrides(cls, _COPYING)
    if is_opaque or has_keys:
        flags |= w.OPAQUE
    elif author is object:
        flags |= w.BY_IDENTITY
    elif _is_ordered(cls, author):
        flags |= w.ORDERED
    is_frozen = own(cls, "__setattr__") is not object.__setattr__ and _is_frozen(cls)
    count = len(fields) if flags & (w.OPAQUE | w.BY_IDENTITY) else len(compared)
    return Layout(w.RECORD, fields, count, flags, is_frozen)


def _compared_by_hand(cls: type) -> list[str] | None:
    """Return the fields that the class's own ``__eq__`` compares, if that is all it does."""
    method: Any = vars(cls).get("__eq__")
    if not is_written(method) or overrides(cls, {"__ne__"}) or cls.__subclasses__():
        return None
    names = compared_attributes(method, cls.__name__)
    is_computed = any(hasattr(own(cls, name), "fget") for name in names or ())
    return None if is_computed or not names else list(dict.fromkeys(names))


def _is_ordered(cls: type, author: type) -> bool:
    if "__lt__" not in vars(author) or overrides(cls, _COMPARING - {"__hash__"}):
        return False
    return not attrs.has(author) or all(one.order == one.eq for one in attrs.fields(author))


def _is_frozen(cls: Any) -> bool:
    if attrs.has(cls):
        return bool(cls.__setattr__.__name__ == "_frozen_setattrs")
    return hasattr(cls, "__dataclass_params__") and bool(cls.__dataclass_params__.frozen)


def is_value_class(layout: Layout) -> bool:
    """Tell whether an instance is nothing but its fields, so that a copy is as good as it."""
    return layout.compared == len(layout.fields) and not layout.flags & ~(w.ORDERED | w.OWN_COPY)
