"""Reading and setting attributes."""

from __future__ import annotations

import enum
import functools
import inspect
import operator
import types
from collections.abc import Callable
from typing import Any, TypeAlias

from cgt.compiler.library import records
from cgt.compiler.library.dispatch import dispatch, exact_class
from cgt.compiler.library.methods import METHODS
from cgt.compiler.library.routines import note_change
from cgt.compiler.library.transients import Intrinsic, Super, bound, transient
from cgt.compiler.runtime import objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state.boxing import box, may_be
from cgt.compiler.state.classes import is_written, own
from cgt.compiler.state.constants import HEADERS
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import bits
from cgt.compiler.state.values import (
    NONE,
    Compound,
    Int,
    Object,
    Static,
    Transient,
    Value,
    describe,
)

Use: TypeAlias = Callable[[Value], Value]
"""Translates what is done with an attribute, once for each class that the owner may have."""

CACHED_FUNCTION = type(functools.cache(len))
# Reading through one of these gives the same value every time, and changes nothing.
_STEADY = (
    types.FunctionType,
    types.MethodType,
    types.MethodDescriptorType,
    types.MemberDescriptorType,
    types.GetSetDescriptorType,
    types.WrapperDescriptorType,
    types.ClassMethodDescriptorType,
    functools.partial,
    functools.cached_property,
    staticmethod,
    classmethod,
    CACHED_FUNCTION,
    enum.property,
)
_MISSING = object()


def get(cx: Context, owner: Value, name: str, use: Use = lambda value: value) -> Value:
    obj = transient(owner)
    if isinstance(obj, Super):
        return _inherited(cx, obj, name, use)
    if isinstance(owner, Static) and not (isinstance(obj, Transient) or type(obj) in HEADERS):
        return use(_of_constant(cx, obj, name))

    def built_in() -> Value:
        if name in METHODS:
            return use(bound(METHODS[name], owner))
        if isinstance(owner, Object) and any(hasattr(cls, name) for cls in cx.world.classes):
            cx.ir.trap(f"there is no attribute {name}")
        cx.refuse(f"the attribute {name} of {describe(owner)} does not compile")

    def has_it(cls: type) -> bool:
        layout = cx.world.layout(cls)
        return layout is not None and (name in layout.fields or _is_of_class(cls, name))

    return dispatch(
        cx, owner, has_it, lambda one, cls: use(_of_instance(cx, one, cls, name)), built_in
    )


def _is_of_class(cls: type, name: str) -> bool:
    """Tell whether a class gives its instances an attribute that no built-in type does."""
    if issubclass(cls, enum.Enum) and any(name in vars(member) for member in cls):
        return True
    bases = [base for base in cls.__mro__ if base.__module__ != "builtins"]
    return name == "__class__" or any(name in vars(base) for base in bases)


def _of_constant(cx: Context, obj: Any, name: str) -> Value:
    is_class = isinstance(obj, type)
    if name == "_make" and is_class and issubclass(obj, tuple):
        return bound(Intrinsic(records.make), Static(obj))
    found = inspect.getattr_static(obj, name, _MISSING)
    is_dynamic = isinstance(type(obj).__getattribute__, types.FunctionType)
    if found is _MISSING and not (is_dynamic or hasattr(type(obj), "__getattr__")):
        cx.ir.trap(f"there is no attribute {name}")
    if type(found) is property and not is_class:
        return cx.call(found.fget, Static(obj))
    is_computed = hasattr(type(found), "__get__") and not isinstance(found, _STEADY)
    if is_dynamic or is_computed or found is _MISSING:
        cx.refuse(f"reading {name} of an object of type {type(obj).__name__} does not compile")
    try:
        return cx.lift(getattr(obj, name))
    except AttributeError:
        cx.ir.trap(f"there is no attribute {name}")


def _inherited(cx: Context, parent: Super, name: str, use: Use) -> Value:
    def found(receiver: Value, cls: type) -> Value:
        return use(_after(cx, parent.after, receiver, cls, name))

    def is_derived(cls: type) -> bool:
        return issubclass(cls, parent.after)

    if isinstance(cls := transient(parent.receiver), type) and is_derived(cls):
        return found(parent.receiver, cls)
    reason = "super() is given an object of another class"
    return dispatch(cx, parent.receiver, is_derived, found, lambda: cx.ir.trap(reason))


def _after(cx: Context, base: type, receiver: Value, cls: type, name: str) -> Value:
    later = cls.__mro__[cls.__mro__.index(base) + 1 :]
    found = next((vars(one)[name] for one in later if name in vars(one)), _MISSING)
    if name == "__init__" and found is object.__init__:
        return bound(Intrinsic(lambda _: NONE))
    return _through(cx, found, receiver, cls, name)


def _of_instance(cx: Context, owner: Value, cls: Any, name: str) -> Value:
    layout, found = records.layout_for(cx, cls), inspect.getattr_static(cls, name, _MISSING)
    if name == "__class__":
        return Static(cls)
    is_hidden = hasattr(found, "fget") or is_written(found)
    if layout.kind == w.TUPLE:
        is_hidden = type(found).__name__ != "_tuplegetter"
    if name in layout.fields and not is_hidden:
        return records.field_of(cx, owner, cls, name)
    if name in layout.fields and is_written(found) and isinstance(owner, Object):
        word = cx.run(objects.item, owner.word, layout.fields.index(name))
        is_set = cx.ir.compare("ne", word, w.ABSENT)
        cx.ir.trap_if(is_set, f"a field with the name of the method {name} does not compile")
    if issubclass(cls, tuple) and name in ("_replace", "_make"):
        return (
            bound(Intrinsic(records.replace), owner)
            if name == "_replace"
            else _of_constant(cx, cls, name)
        )
    if issubclass(cls, enum.Enum) and not (type(found) is property or is_written(found)):
        return _of_member(cx, owner, cls, name)
    if isinstance(found, functools.cached_property) and layout.is_frozen:
        return shared(cx, cx.call(found.func, owner))
    return _through(cx, found, owner, cls, name)


def _through(cx: Context, found: Any, owner: Value, cls: type, name: str) -> Value:
    """Read what a class holds, on behalf of one of its instances."""
    if type(found) is property:
        return cx.call(found.fget, owner)
    if isinstance(found, types.FunctionType | CACHED_FUNCTION):
        return bound(found, owner)
    if isinstance(found, staticmethod | classmethod):
        return Static(found.__get__(None, cls))
    if found is _MISSING or hasattr(type(found), "__get__"):
        cx.refuse(f"reading {name} of an object of type {cls.__name__} does not compile")
    return cx.lift(found)


def _of_member(cx: Context, owner: Value, cls: Any, name: str) -> Value:
    if name == "value" and isinstance(owner, Int):
        return Int(owner.word)
    try:
        return records.of_member(cx, owner, cls, operator.attrgetter(name))
    except AttributeError:
        cx.ir.trap(f"there is no attribute {name}")


def may_vary(cx: Context, owner: Value, name: str) -> bool:
    """Tell whether an attribute may be a field or a property, which other code can change."""

    def varies(cls: type) -> bool:
        layout = records.layout_for(cx, cls)
        is_open_field = name in layout.fields and not layout.is_frozen
        return is_open_field or type(own(cls, name)) is property

    if not (isinstance(owner, Object | Compound) and may_be(cx, owner, bits(w.RECORD))):
        return False
    known = exact_class(cx, owner)
    return any(map(varies, [known] if known else cx.world.classes))


def shared(cx: Context, result: Value) -> Value:
    """Return a result that Python would keep and hand out again, and so must not be changed."""
    from_rules = w.POINTERS & ~(1 << w.STR | 1 << w.BIG | 1 << w.FROZENSET)
    for value in getattr(result, "items", [result]):
        if isinstance(value, Object | Static) and may_be(cx, value, from_rules):
            if isinstance(value, Object) or isinstance(value.obj, Transient):
                cx.run(objects.freeze, box(cx, value), catchable=False)
        elif value is not result:
            shared(cx, value)
    return result


def assign(cx: Context, owner: Value, name: str, value: Value, *, is_forced: bool = False) -> None:
    """Set an attribute. ``is_forced`` is for ``object.__setattr__``, which skips any checks."""
    note_change(cx, owner)

    def store(instance: Value, cls: type) -> Value:
        layout, found = records.layout_for(cx, cls), own(cls, name)
        if type(found) is property and found.fset is not None:
            return cx.call(found.fset, instance, value)
        is_plain = is_forced or own(cls, "__setattr__") is object.__setattr__
        if not (isinstance(instance, Object) and layout.kind == w.RECORD and name in layout.fields):
            cx.refuse(f"setting {name} of an object of type {cls.__name__} does not compile")
        cx.ir.trap_if(
            not is_plain, f"setting {name} is checked by its class, which does not compile"
        )
        cx.run(objects.set_field, instance.word, layout.fields.index(name), box(cx, value))
        return NONE

    dispatch(cx, owner, lambda _: True, store, lambda: cx.ir.trap(f"{name} cannot be set"))
