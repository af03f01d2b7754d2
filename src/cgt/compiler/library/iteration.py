"""Going through iterables, and collecting their items."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence

from cgt.compiler.ir import arithmetic
from cgt.compiler.ir.builder import Word
from cgt.compiler.library.dispatch import has_special, is_iterator, special
from cgt.compiler.library.indexing import item_at
from cgt.compiler.library.prelude import folds, generators
from cgt.compiler.library.transients import Keywords, Stream, View, transient
from cgt.compiler.runtime import containers, objects, sequences, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state import scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.assumptions import ESCAPES, VARIES
from cgt.compiler.state.boxing import as_object, box, integer, may_be, must_be, object_type
from cgt.compiler.state.context import Body, Context, Loop, T
from cgt.compiler.state.flow import Join, choose, leave_unless, loop
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.values import (
    EMPTY,
    NONE,
    Int,
    Object,
    Range,
    Static,
    Tuple,
    Value,
    boolean,
    is_constant,
    is_transient,
)

_LONGEST_UNROLLED = 16
_UNROLLED_WITHIN = 8
_ALWAYS_UNROLLED = 4
_LONGEST_FIXED = 128
_LISTERS = {
    tables.NO_DOUBT: folds.listed_in_any_order,
    tables.LOOP: folds.listed,
    tables.CHOICE: folds.listed_in_order,
}


def fixed_items(cx: Context, value: Value, most: int = _LONGEST_FIXED) -> list[Value] | None:
    """Return a sequence's items, if their number is known while compiling and is not too large."""
    match value:
        case Tuple(items):
            return list(items)
        case Range(start, step, int(length)) if length <= most:
            return [_item_of_range(cx, start, step, index) for index in range(length)]
        case Static(obj) if type(obj) in (tuple, list, str) and len(obj) <= most:
            is_exact = not any(type(item) in (float, complex) for item in obj)
            return list(map(cx.lift, obj)) if is_exact else None
        case Object() if items_now := scalar_lists.contents(cx, value):
            return [item_at(cx, value, index) for index in range(len(items_now))]
    return None


def _item_of_range(cx: Context, start: Word, step: Word, index: Word) -> Int:
    # It lies between the range's ends, so it cannot overflow.
    ir = cx.ir
    return Int(
        ir.op("add", ir.wide(start), index if step == 1 else ir.op("mul", ir.wide(index), step))
    )


def item_type(cx: Context, value: Value) -> ObjectType | None:
    return object_type(cx, value).item


def plain(cx: Context, iterable: Value) -> Value:
    """Turn what is gone through in its own way into a generator or a collection."""
    match transient(iterable):
        case View(Static(dict() as table), True, True) if type(table) is dict:
            return cx.lift(tuple(table.items()))
        case View(Static(dict() as table), False, True) if type(table) is dict:
            return cx.lift(tuple(table.values()))
        case View(table, True, False):
            return table
        case View(table, with_keys, _):
            return cx.call(generators.dict_entries, table, stamp(cx, table), boolean(with_keys))
        case Keywords(values):
            return cx.lift(tuple(values))
        case enum.EnumType() as members:
            return cx.lift(tuple(members))
    if has_special(cx, iterable, "__iter__"):
        return special(cx, iterable, "__iter__", [], lambda: iterable)
    return iterable


def iterate(cx: Context, iterable: Value, body: Body) -> None:
    iterable = plain(cx, iterable)
    stream = transient(iterable)
    if isinstance(stream, Stream):
        if stream.is_used or any(inner.born > stream.born for inner in cx.loops):
            cx.assumptions.learn(ESCAPES, stream.site)
            cx.ir.trap("going through this generator more than once does not compile")
        stream.is_used = True
        stream.run(body)
        return
    if isinstance(iterable, Object):
        _go_through(cx, iterable, body)
        return
    site = cx.assumptions.site(cx.path, "loop")
    is_wanted = scalar_lists.wants_unrolled(cx, site)
    most = _LONGEST_FIXED if is_wanted else _most_unrolled(cx)
    items = fixed_items(cx, iterable, most)
    if items is not None and (len(items) <= most or is_transient(iterable)):
        _unroll(cx, items, body, _UNROLLED_WITHIN * is_wanted)
    elif isinstance(iterable, Range):
        _count(cx, iterable, body, _new_loop(cx, iterable, site))
    else:
        _roll(cx, as_object(cx, iterable), body, _new_loop(cx, iterable, site))


def _new_loop(cx: Context, iterable: Value, site: int) -> Loop:
    """Begin a loop, whose unrolling may be asked for once if it goes through a constant."""
    is_open = is_constant(iterable) and site not in cx.assumptions.unrolled
    count = known_length(cx, iterable) if is_open else None
    return Loop(cx.now(), table=(site, count) if count and count <= _LONGEST_FIXED else None)


def known_length(cx: Context, value: Value) -> int | None:
    """Return how many items going through a value gives, if that is known while compiling."""
    if isinstance(value, Range):
        return value.length if isinstance(value.length, int) else None
    if isinstance(value, Static):
        return len(value.obj) if type(value.obj) in (tuple, list, str) else None
    if has_special(cx, value, "__iter__"):
        return None
    return len(value.items) if isinstance(value, Tuple) else object_type(cx, value).length


def _most_unrolled(cx: Context) -> int:
    is_small_helper = cx.frame.is_library and cx.frame.on_yield is None
    most = most_gathered(cx) if cx.is_gathering else min(_LONGEST_UNROLLED, cx.unrolling)
    return max(most, _ALWAYS_UNROLLED * is_small_helper)


def most_gathered(cx: Context) -> int:
    """Return how long a loop may be unrolled, if that keeps its items in registers."""
    lavish = min(scalar_lists.LONGEST, scalar_lists.most_copies(cx) // cx.copies)
    return max(lavish, min(_LONGEST_UNROLLED, cx.unrolling))


def _go_through(cx: Context, source: Object, body: Body) -> None:
    """Go through a boxed value. It is unrolled only if that keeps items in registers."""
    count, gains = source.type.length, cx.is_gathering or scalar_lists.contents(cx, source)
    if gains and count is not None and count <= _most_unrolled(cx):
        _unroll(cx, range(count), lambda index: body(item_at(cx, source, index)))
    else:
        _roll(cx, source, body, Loop(cx.now()))


def _unroll(cx: Context, items: Sequence[T], body: Callable[[T], object], least: int = 0) -> None:
    """Copy a body for each item. The loops within it may make at least so many copies more."""
    allowed, copies, count = cx.unrolling, cx.copies, max(1, len(items))
    cx.unrolling, cx.copies = max(1, least, allowed // count), copies * count
    if count > max(min(allowed, _LONGEST_UNROLLED), _ALWAYS_UNROLLED):
        scalar_lists.note_copies(cx, count)
    try:
        for index, item in enumerate(items):
            cx.within(index, body, item)
    finally:
        cx.unrolling, cx.copies = allowed, copies


def _count(cx: Context, numbers: Range, body: Body, state: Loop) -> None:
    ir = cx.ir
    counter = ir.slot(0, ir.type_of(numbers.length))

    def turn(done: Join) -> None:
        index = ir.load(counter)
        leave_unless(cx, ir.compare("slt", index, numbers.length), done)
        ir.store(counter, ir.op("add", index, 1))
        body(_item_of_range(cx, numbers.start, numbers.step, index))

    loop(cx, turn, state)


def _roll(cx: Context, source: Object, body: Body, state: Loop) -> None:
    """Write one loop for a boxed collection or iterator."""
    ir, is_lazy = cx.ir, is_iterator(cx, source)
    counter, pointer, size, doubt = ir.slot(0), ir.slot(0), ir.slot(0), ir.slot()
    before = stamp(cx, source)
    once_known = ir.detour()  # Only the loop's body shows whether the order of a set matters.
    if is_lazy != 1:
        with ir.when(ir.negate(is_lazy)):
            ir.store(pointer, opened := _opened(cx, source, ir.load(doubt)))
            ir.store(size, cx.run(objects.length, opened))

    def from_collection(done: Join) -> Value:
        index, items = ir.load(counter), ir.load(pointer)
        require_unchanged(cx, source, before)
        length: Word | None = source.type.length
        if length is None:
            is_mutable = may_be(cx, source, t.MUTABLE)
            length = cx.run(objects.length, items) if is_mutable else ir.load(size)
        leave_unless(cx, ir.compare("slt", index, length), done)
        ir.store(counter, ir.op("add", index, 1))
        return Object(cx.run(objects.item, items, index))

    def from_iterator(done: Join) -> Value:
        item = cx.resume(source.word)
        leave_unless(cx, ir.compare("ne", item, w.ABSENT), done)
        return Object(item)

    def turn(done: Join) -> None:
        item = choose(cx, is_lazy, lambda: from_iterator(done), lambda: from_collection(done))
        body(cx.unboxed(box(cx, item), source.type.item))

    try:
        loop(cx, turn, state)
    finally:
        with ir.at(once_known):
            ir.store(doubt, state.doubt)


def stamp(cx: Context, value: Value, /) -> Int:
    """Return a number by which to tell whether a set, a dict or a deque has changed."""
    return Int(cx.run(containers.stamp, box(cx, value)) if _is_stamped(cx, value) else 0)


def require_unchanged(cx: Context, value: Value, before: Value, /) -> Value:
    if _is_stamped(cx, value):
        word = cx.ir.convert(integer(cx, before).word, "i64")
        cx.run(containers.require_unchanged, box(cx, value), word, catchable=False)
    return NONE


def _is_stamped(cx: Context, value: Value) -> bool:
    return isinstance(value, Object) and may_be(cx, value, t.STAMPED)


def _opened(cx: Context, source: Object, doubt: Word) -> Word:
    if must_be(cx, source, t.SEQUENCES & w.POINTERS):
        return source.word
    return cx.run(tables.in_order, source.word, doubt, catchable=False)


def items_of(cx: Context, iterable: Value, doubt: int = tables.CHOICE) -> Word:
    """Return a pointer to the items of any iterable, for the runtime library."""
    iterable = plain(cx, iterable)
    result = choose(
        cx,
        is_iterator(cx, iterable),
        lambda: cx.call(_LISTERS[doubt], iterable),
        lambda: Object(_opened(cx, as_object(cx, iterable), doubt)),
    )
    return box(cx, result)


def to_tuple(cx: Context, iterable: Value = EMPTY, /) -> Value:
    iterable = plain(cx, iterable)
    if isinstance(iterable, Tuple) and iterable.cls is tuple:
        return iterable
    if (items := fixed_items(cx, iterable, _LONGEST_UNROLLED)) is not None:
        return cx.compound(items)
    count = iterable.type.length if isinstance(iterable, Object) else None
    if count is not None and count <= min(scalar_lists.LONGEST, cx.unrolling):
        return cx.compound([item_at(cx, iterable, index) for index in range(count)])
    if not isinstance(transient(iterable), Stream):
        word = cx.run(sequences.as_tuple, items_of(cx, iterable))
        return Object(word, ObjectType(t.TUPLES, item_type(cx, iterable)))
    if (gathered := gather(cx, iterable, lambda item: item)) is not None:
        return cx.compound(gathered)
    collected = cx.within("varies", cx.call, folds.listed_in_order, iterable)
    return Object(cx.run(sequences.retag, box(cx, collected), w.TUPLE), ObjectType(t.TUPLES))


def gather(
    cx: Context, iterable: Value, keep: Callable[[Value], Value]
) -> tuple[Value, ...] | None:
    """Collect items in registers, unless their number is known to vary."""
    site, _ = name = cx.hidden_variable("<gathered>", tables.CHOICE)
    if cx.assumptions.knows(VARIES, site):
        return None
    born, cx.variables[name] = cx.now(), EMPTY

    def gathered() -> tuple[Value, ...]:
        items = cx.variables.get(name)
        if not isinstance(items, Tuple) or any(inner.born > born for inner in cx.loops):
            cx.assumptions.learn(VARIES, site)
            cx.ir.trap("this pass is to be thrown away")
        return items.items

    def add(item: Value) -> None:
        cx.variables[name] = Tuple((*gathered(), keep(item)))

    with cx.gathering(True):
        iterate(cx, iterable, add)
    result = gathered()
    del cx.variables[name]
    return result


def unpack(cx: Context, value: Value, count: int) -> list[Value]:
    wrong = "a sequence has the wrong length to unpack"
    if isinstance(transient(value := plain(cx, value)), Stream):
        value = to_tuple(cx, cx.call(generators.islice, value, Int(count + 1)))
    if (items := fixed_items(cx, value)) is not None:
        cx.throw_if(len(items) != count, ValueError, wrong)
        return items
    if is_iterator(cx, value) != 0:
        value = cx.call(list, cx.call(generators.islice, value, Int(count + 1)))
    ir, word = cx.ir, box(cx, value)

    def from_heap() -> Value:
        pointer = cx.run(containers.unpack, word, count)
        return Tuple(tuple(Object(cx.run(objects.item, pointer, i)) for i in range(count)))

    def from_pair() -> Value:
        return Tuple(tuple(Object(cx.run(objects.half, word, i)) for i in range(2)))

    is_pair: Word = 0
    if count == 2 and may_be(cx, value, w.PAIRS):
        is_pair = int(must_be(cx, value, w.PAIRS)) or ir.compare(
            "eq", ir.op("and", word, w.TAG), w.PAIR
        )
    result = choose(cx, is_pair, from_pair, from_heap)
    assert isinstance(result, Tuple)
    return [cx.unboxed(box(cx, item), item_type(cx, value)) for item in result.items]


def new_range(cx: Context, start: Word, stop: Word, step: Word) -> Range:
    ir = cx.ir
    cx.throw_if(ir.compare("eq", step, 0), ValueError, "the step of a range is zero")
    if step in (1, -1):
        steps = arithmetic.subtract(ir, *((stop, start) if step == 1 else (start, stop)))
    else:
        back, _ = arithmetic.divide(ir, arithmetic.subtract(ir, start, stop), step)
        steps = arithmetic.subtract(ir, 0, back)
    return Range(start, step, ir.select(ir.compare("slt", steps, 0), 0, steps))


def require_iterable(cx: Context, value: Value, /) -> Value:
    """Do at once what Python does when it makes an iterator that it may not begin until later."""
    collections = t.SEQUENCES | t.SETS | bits(w.DICT, w.ITERATOR)
    value = plain(cx, value)
    if not must_be(cx, value, collections):
        cx.run(containers.require_iterable, box(cx, value), catchable=False)
    if _is_stamped(cx, value):
        return cx.call(generators.each_unchanged, value, stamp(cx, value))
    return value
