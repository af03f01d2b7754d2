"""Converting values between registers and boxed words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cgt.compiler.ir import arithmetic
from cgt.compiler.ir.builder import Word
from cgt.compiler.runtime import objects, sequences
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import (
    CompoundType,
    IntType,
    MaybeType,
    ObjectType,
    Simple,
    Type,
)
from cgt.compiler.state.values import (
    Cell,
    Compound,
    Home,
    Int,
    Maybe,
    Object,
    Range,
    Static,
    Transient,
    Value,
    describe,
    is_constant,
    is_transient,
)
from cgt.core.sums import Sum

_SMALL = 1 << 40
"""The runtime library takes counts and indices below this, and so cannot overflow."""


def type_of(cx: Context, value: Value) -> Type:
    match value:
        case Int(_, flavour):
            return IntType(flavour if isinstance(flavour, int) else None)
        case Object():
            return value.type
        case Compound(items, cls):
            return CompoundType(cls, tuple([type_of(cx, item) for item in items]))
        case Range():
            return Simple.RANGE
        case Maybe(_, inner):
            return MaybeType(type_of(cx, inner))
        case Static(Transient() as transient):
            return ObjectType(transient.kinds)
        case Static(obj):
            return cx.constants.type_of(cx.constants.word(obj))
    return Simple.CELL


def object_type(cx: Context, value: Value) -> ObjectType:
    return t.boxed(type_of(cx, value))


def kinds_of(cx: Context, value: Value) -> int:
    """Return what a value may be."""
    kind = object_type(cx, value)
    return cx.kinds(kind) if isinstance(value, Object | Int) else kind.kinds


def may_be(cx: Context, value: Value, kinds: int) -> bool:
    return bool(kinds_of(cx, value) & kinds)


def must_be(cx: Context, value: Value, kinds: int) -> bool:
    return not kinds_of(cx, value) & ~kinds


def box(cx: Context, value: Value) -> Word:
    if isinstance(value, Object):
        return value.word
    if is_constant(value):
        return cx.constants.word(cx.constant(value))
    match value:
        case Int(word, flavour):
            return _box_integer(cx, word, flavour)
        case Compound(home=Home() as home) if not is_transient(value):
            if home.word is None:
                with cx.ir.at(home.detour):
                    home.word = _box_compound(cx, value)
            return home.word
        case Compound():
            return _box_compound(cx, value)
        case Range(start, step, length):
            bounds = [small(cx, Int(word)) for word in (start, step, length)]
            return cx.run(sequences.of_range, *bounds, catchable=False)
    assert isinstance(value, Static)
    return cx.box_transient(value.obj)


def as_object(cx: Context, value: Value) -> Object:
    return value if isinstance(value, Object) else Object(box(cx, value), object_type(cx, value))


def _box_integer(cx: Context, word: Word, flavour: Word) -> Word:
    ir = cx.ir
    low = word if isinstance(word, int) else ir.convert(word, "i64")
    tagged = ir.op("or", shifted := ir.op("shl", low, 4), ir.op("shl", flavour, 1))
    if isinstance(flavour, int) and w.INT < flavour < w.BLURRED:
        return tagged
    is_big = ir.compare("ne", ir.op("ashr", shifted, 4), word)
    if ir.bits == 64 or isinstance(is_big, int):
        arithmetic.overflow_if(ir, is_big)
        return tagged
    result = ir.slot(tagged)
    with ir.when(is_big, rare=True):
        ir.write("heap", w.SCRATCH, word, ir.wide_type)
        ir.store(result, cx.run(objects.big_from_scratch, ir.bits // 64, catchable=False))
    return ir.load(result)


def _box_compound(cx: Context, value: Compound) -> Word:
    words = [box(cx, item) for item in value.items]
    if value.cls is tuple and len(words) == 2:
        return cx.run(objects.tuple_of_two, *words, catchable=False)
    return new_object(cx, w.SUM if value.cls is Sum else cx.world.header(value.cls), words)


def new_object(cx: Context, header: int, words: Sequence[Word]) -> Word:
    cx.world.features |= t.bits(header & w.KIND)
    pointer = cx.run(objects.new, header, len(words), catchable=False)
    start = cx.ir.op("add", cx.ir.op("ashr", pointer, 6), w.OBJECT_FIELDS)
    for index, word in enumerate(words):
        cx.ir.write("items", cx.ir.op("add", start, index), word)
    return pointer


def integer(cx: Context, value: Value) -> Int:
    """Return a value that has to be an integer, trapping where it is not."""
    ir = cx.ir
    if isinstance(value, Int):
        return value
    if isinstance(value, Static) and not isinstance(value.obj, Transient | None | str):
        cx.refuse(f"an integer is needed, not {describe(value)}")
    if not (isinstance(value, Object) and may_be(cx, value, t.INTEGERS)):
        ir.trap(f"an integer is needed, not {describe(value)}")
    word, is_other = ir.op("ashr", value.word, 4), ir.op("and", value.word, 1)
    flavour = cx.flavour(value.word) if may_be(cx, value, w.FLAVOURED) else w.INT
    if not may_be(cx, value, t.bits(w.BIG)):
        ir.trap_if(is_other, "an integer is needed")
        return Int(word, flavour)  # A pointer's flavour is that of an int.
    result = ir.slot(word, ir.wide_type)
    with ir.when(is_other, rare=True):
        cx.run(objects.big_to_scratch, value.word, ir.bits // 64, catchable=False)
        ir.store(result, ir.read("heap", w.SCRATCH, ir.wide_type))
    return Int(ir.load(result), flavour)


def small(cx: Context, value: Value) -> Word:
    """Return an integer as a bare 64-bit word, for a count or an index."""
    ir, word = cx.ir, integer(cx, value).word
    reason = "a count or an index is too large"
    if isinstance(word, int):
        ir.trap_if(abs(word) > _SMALL, reason)
        return word
    ir.trap_if(ir.compare("ugt", ir.op("add", word, _SMALL), 2 * _SMALL), reason)
    return ir.convert(word, "i64")


def register_types(cx: Context, kind: Type) -> list[str]:
    """Return LLVM's type for each register that a value takes."""
    match kind:
        case IntType(flavour):
            return [cx.ir.wide_type, *["i64"] * (flavour is None)]
        case CompoundType(_, items):
            return [one for item in items for one in register_types(cx, item)]
        case MaybeType(inner):
            return ["i64", *register_types(cx, inner)]
        case Simple.RANGE:
            return [cx.ir.wide_type] * 3
    return ["i64"]


def lay_out(cx: Context, value: Value | None, kind: Type) -> list[Word]:
    """Return a value's registers as ``kind``, which is its own type or a wider one."""
    match value, kind:
        case None, _:
            return [0] * len(register_types(cx, kind))
        case Maybe(is_bound, inner), MaybeType(wider):
            return [is_bound, *_lay_out_if(cx, is_bound, inner, wider)]
        case _, MaybeType(wider):
            return [1, *lay_out(cx, value, wider)]
        case Int(word, flavour), IntType(known):
            return [word, flavour] if known is None else [word]
        case Compound(items), CompoundType(_, kinds):
            return [word for pair in zip(items, kinds, strict=True) for word in lay_out(cx, *pair)]
        case Range(start, step, length), Simple.RANGE:
            return [start, step, length]
        case Cell(word), _:
            return [word]
    assert value is not None
    return [box(cx, value)]


def _lay_out_if(cx: Context, condition: Word, value: Value, kind: Type) -> list[Word]:
    """Convert a value only if it is there, since boxing what is not could trap."""
    if type_of(cx, value) == kind:
        return lay_out(cx, value, kind)
    ir = cx.ir
    slots = [ir.slot(0, one) for one in register_types(cx, kind)]
    with ir.when(condition):
        for slot, word in zip(slots, lay_out(cx, value, kind), strict=True):
            ir.store(slot, word)
    return [ir.load(slot) for slot in slots]


def rebuild(cx: Context, kind: Type, words: Iterator[Word]) -> Value:
    """Undo :func:`lay_out`."""
    match kind:
        case IntType(flavour):
            return Int(next(words), next(words) if flavour is None else flavour)
        case CompoundType(cls, items):
            return cx.compound([rebuild(cx, item, words) for item in items], cls)
        case MaybeType(inner):
            return Maybe(next(words), rebuild(cx, inner, words))
        case ObjectType():
            return Object(next(words), kind)
        case Simple.RANGE:
            return Range(next(words), next(words), next(words))
    return Cell(next(words))
