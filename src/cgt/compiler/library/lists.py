"""Making lists: in registers if that may be possible, and otherwise on the heap."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from cgt.compiler.ir.builder import Word
from cgt.compiler.library import iteration
from cgt.compiler.library.dispatch import is_iterator
from cgt.compiler.library.prelude import folds
from cgt.compiler.runtime import objects, sequences, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state import list_guesses, scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, new_object, object_type
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import EMPTY, Object, Tuple, Value

_WORDS_AT_ONCE = 4
_LONGEST_RESERVED = 1024


def new_list(cx: Context, items: Sequence[Value]) -> Object:
    if not items:
        return cx.fresh(cx.run(sequences.new_list), list_guesses.LIST)
    if scalar_lists.is_allowed(cx, len(items)):
        return scalar_lists.new(cx, items)
    word = new_object(cx, w.LIST, [box(cx, item) for item in items])
    return list_guesses.made(cx, word, t.union(object_type(cx, one) for one in items), len(items))


def to_list(cx: Context, iterable: Value = EMPTY, /) -> Value:
    iterable = iteration.plain(cx, iterable)
    if iterable == EMPTY:
        return new_list(cx, [])
    if is_iterator(cx, iterable) == 1:
        return cx.call(folds.listed_in_order, iterable)
    count = iteration.known_length(cx, iterable)
    if count and scalar_lists.is_allowed(cx, count):
        if isinstance(iterable, Tuple):
            return new_list(cx, scalar_lists.narrowed(cx, iterable))
        if items := iteration.fixed_items(cx, iterable):
            return new_list(cx, items)
    source, kind = iteration.items_of(cx, iterable), object_type(cx, iterable)
    return list_guesses.made(cx, _copy(cx, source, kind.length), kind.item, kind.length)


def _copy(cx: Context, source: Word, count: int | None) -> Word:
    if count is None or count > scalar_lists.LONGEST:
        return cx.run(sequences.copy_as, source, w.LIST)
    ir, result = cx.ir, cx.run(objects.new, w.LIST, count, catchable=False)
    old, new = cx.run(objects.first, source), cx.run(objects.first, result)
    for offset in range(0, count, _WORDS_AT_ONCE):
        vector = f"<{min(_WORDS_AT_ONCE, count - offset)} x i64>"
        words = ir.read("items", ir.op("add", old, offset), vector)
        ir.write("items", ir.op("add", new, offset), words, vector)
    return result


def comprehend(cx: Context, items: Value, source: Value | None) -> Value:
    """List a generator's items. ``source`` is what it goes through, if it yields once for each."""
    count = None if source is None else iteration.known_length(cx, source)
    if count and count <= iteration.most_gathered(cx) and scalar_lists.is_allowed(cx, count):
        gathered = iteration.gather(cx, items, functools.partial(scalar_lists.storable, cx))
        if gathered is not None:
            return new_list(cx, gathered)
    return _collect(cx, items, count if count and count <= _LONGEST_RESERVED else None)


def _collect(cx: Context, items: Value, count: int | None) -> Value:
    ir, types, born = cx.ir, list[t.ObjectType](), cx.now()
    if count is None:
        result = cx.run(sequences.new_list, catchable=False)
    else:
        result = cx.run(objects.new, w.LIST, count, catchable=False)
        place = ir.slot(cx.run(objects.first, result))

    def add(item: Value) -> None:
        word = box(cx, item)
        types.append(object_type(cx, item))
        cx.disturb(born, tables.LOOP)
        if count is None:
            cx.run(sequences.push, result, word, catchable=False)
        else:
            ir.write("items", index := ir.load(place), word)
            ir.store(place, ir.op("add", index, 1))

    with cx.gathering(False):
        iteration.iterate(cx, items, add)
    return list_guesses.made(cx, result, t.union(types), count)
