"""Choosing code by the class of a value."""

from __future__ import annotations

import collections
import enum
import types
from collections.abc import Callable

from cgt.compiler.ir.builder import Word
from cgt.compiler.library.prelude import flags
from cgt.compiler.library.transients import Keywords, Stream, View, transient
from cgt.compiler.runtime import objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, kinds_of, may_be
from cgt.compiler.state.classes import is_written, own
from cgt.compiler.state.constants import HEADERS
from cgt.compiler.state.context import Context
from cgt.compiler.state.flow import choose
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.values import Compound, Int, Object, Range, Static, Transient, Value
from cgt.compiler.state.world import INFINITIES

_TRANSIENTS: dict[type, type] = {
    Stream: types.GeneratorType,
    View: type({}.items()),
    Keywords: dict,
}
_BUILT_IN: dict[int, tuple[type, int]] = {
    **{
        head: (cls, {w.TUPLE: t.TUPLES, w.STR: t.STRINGS}.get(head) or bits(head))
        for cls, head in HEADERS.items()
        if head <= w.KIND and cls is not types.MappingProxyType
    },
    w.NUMBER: (int, t.PLAIN_INTEGERS),
    w.CLOSURE: (types.FunctionType, bits(w.CLOSURE)),
    w.ITERATOR: (types.GeneratorType, bits(w.ITERATOR)),
}
"""For each kind, the class of a value that has none of the user's, and what it looks like."""


def exact_class(cx: Context, value: Value) -> type | None:
    """Return a value's class, if it is known while compiling."""
    match value:
        case Int(_, int(flavour)) if flavour != w.BLURRED:
            return cx.world.class_of_flavour(flavour)
        case Compound(_, cls):
            return cls
        case Range():
            return range
        case Static(Transient() as made):
            return _TRANSIENTS.get(type(made), types.FunctionType)
        case Static(obj):
            return type(obj)
    return value.type.cls if isinstance(value, Object) else None


def _kinds_of_class(cx: Context, cls: type) -> int:
    layout = cx.world.layout(cls)
    assert layout is not None
    return {w.NUMBER: w.FLAVOURED, w.NAMED: w.SYMBOLS}.get(layout.kind) or bits(layout.kind)


def _class_number(cx: Context, value: Value) -> Word:
    return value.flavour if isinstance(value, Int) else cx.run(objects.class_of, box(cx, value))


def _narrowed(cx: Context, value: Value, cls: type) -> Value:
    kinds = _kinds_of_class(cx, cls)
    if isinstance(value, Int):
        return Int(value.word, cx.world.number(cls))
    assert isinstance(value, Object)
    if kinds == w.FLAVOURED:
        return Int(cx.ir.op("ashr", value.word, 4), cx.world.number(cls))
    return Object(value.word, ObjectType(kinds, value.type.item, cls), value.born)


def dispatch(
    cx: Context,
    value: Value,
    is_wanted: Callable[[type], object],
    found: Callable[[Value, type], Value],
    otherwise: Callable[[], Value],
) -> Value:
    """Translate ``found`` for each class of the user's that is wanted and that a value may have."""
    cls = exact_class(cx, value)
    if cls is not None:
        return (
            found(value, cls)
            if (cls.__module__ != "builtins" or cls is slice) and is_wanted(cls)
            else otherwise()
        )
    kinds, known = kinds_of(cx, value), list(cx.world.classes)
    candidates = [one for one in known if kinds & _kinds_of_class(cx, one) and is_wanted(one)]
    if not candidates:
        return otherwise()
    number = _class_number(cx, value)

    def chain(index: int) -> Value:
        if index == len(candidates):
            return cx.attempt(otherwise)
        one = candidates[index]
        return choose(
            cx,
            cx.ir.compare("eq", number, cx.world.number(one)),
            lambda: cx.attempt(lambda: found(_narrowed(cx, value, one), one)),
            lambda: chain(index + 1),
        )

    return chain(0)


def _method(cls: type, name: str) -> object:
    if is_written(own(cls, name)):
        return own(cls, name)
    return flags.METHODS.get(name) if issubclass(cls, enum.Flag) else None


def special(
    cx: Context, value: Value, name: str, arguments: list[Value], otherwise: Callable[[], Value]
) -> Value:
    """Call a method such as ``__add__`` where the user has written one."""
    return dispatch(
        cx,
        value,
        lambda cls: _method(cls, name),
        lambda narrowed, cls: cx.call(_method(cls, name), narrowed, *arguments),
        otherwise,
    )


def has_special(cx: Context, value: Value, name: str) -> bool:
    cls = exact_class(cx, value)
    if cls is not None:
        return _method(cls, name) is not None
    return may_be(cx, value, t.INSTANCES) and any(_method(c, name) for c in cx.world.classes)


def has_class(cx: Context, value: Value, accepts: Callable[[type], bool]) -> Word:
    """Translate a test of a value's class."""
    cls, ir = exact_class(cx, value), cx.ir
    if cls is not None:
        return int(accepts(cls))
    kinds = kinds_of(cx, value)
    if kinds & w.SYMBOLS and cx.world.features & INFINITIES and accepts(float):
        cx.refuse("asking whether a value is a float does not compile")
    numbered = {n: one for one, n in cx.world.classes.items() if kinds & _kinds_of_class(cx, one)}
    numbered |= {w.BOOL: bool} if kinds & w.FLAVOURED else {}
    plain = {kind: one for kind, (one, looks) in _BUILT_IN.items() if kinds & looks}
    others: list[type] = [type(None)] * bool(kinds & w.SYMBOLS) + [int] * bool(kinds & w.FLAVOURED)
    others += [collections.Counter, collections.defaultdict] * (w.DICT in plain)
    others += [type(obj) for obj, _ in _plain_symbols(cx)] * bool(kinds & w.SYMBOLS)
    answers = {accepts(one) for one in (*numbered.values(), *plain.values(), *others)}
    if len(answers) == 1 and not kinds & bits(w.RECORD):
        return int(answers.pop())
    number = _class_number(cx, value)
    is_blurred = ir.compare("eq", number, w.BLURRED)
    flavours = [int, *(one for n, one in numbered.items() if n < w.BLURRED)]
    tests = [ir.compare("eq", number, n) for n, one in numbered.items() if accepts(one)]
    if len({accepts(one) for one in flavours}) > 1:
        ir.trap_if(is_blurred, "the type of a number differs between equal positions")
    elif accepts(int):
        tests.append(is_blurred)
    if isinstance(value, Int):
        tests.append(ir.compare("eq", number, 0) if accepts(int) else 0)
    else:
        is_plain = _is_built_in(cx, value, [k for k, one in plain.items() if accepts(one)], accepts)
        tests.append(ir.both(is_plain, ir.compare("eq", number, 0)))
    return ir.any_of(tests)


def _plain_symbols(cx: Context) -> list[tuple[object, int]]:
    """Return the functions, classes and modules that may be boxed, each with its word."""
    return [one for one in cx.world.symbols.values() if not isinstance(one[0], enum.Enum)]


def _is_built_in(
    cx: Context, value: Value, kinds: list[int], accepts: Callable[[type], bool]
) -> Word:
    ir, word = cx.ir, box(cx, value)
    may_be_opaque = may_be(cx, value, bits(w.RECORD))
    kind = cx.run(objects.known_kind if may_be_opaque else objects.plain_kind, word)
    result = ir.op("and", ir.op("lshr", bits(*kinds), kind), 1) if kinds else 0
    if accepts(type(None)):
        result = ir.op("or", result, ir.compare("eq", word, w.NONE))
    for obj, symbol in _plain_symbols(cx) if may_be(cx, value, w.SYMBOLS) else ():
        if accepts(type(obj)):
            result = ir.op("or", result, ir.compare("eq", word, symbol))
    flagged = {w.COUNTER: collections.Counter, w.DEFAULTING: collections.defaultdict}
    odd = sum(flag for flag, one in flagged.items() if accepts(one) != accepts(dict))
    if odd and may_be(cx, value, bits(w.DICT)):
        result = ir.op("xor", result, cx.run(objects.has_flag, word, odd))
    return result


def is_iterator(cx: Context, value: Value) -> Word:
    if isinstance(transient(value), Stream):
        return 1
    if not (isinstance(value, Object) and may_be(cx, value, bits(w.ITERATOR))):
        return 0
    if kinds_of(cx, value) == bits(w.ITERATOR):
        return 1
    return cx.ir.compare("eq", cx.run(objects.kind_of, value.word), w.ITERATOR)
