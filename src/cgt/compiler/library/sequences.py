"""Displays, subscripts and slices."""

from __future__ import annotations

import contextlib
import enum
from typing import Any

from cgt.compiler.ir import arithmetic
from cgt.compiler.ir.builder import Word
from cgt.compiler.library import indexing
from cgt.compiler.library.dispatch import dispatch, special
from cgt.compiler.library.indexing import OUT_OF_RANGE, checked_index, count_of, is_on_heap
from cgt.compiler.library.iteration import fixed_items, items_of
from cgt.compiler.library.lists import new_list
from cgt.compiler.library.prelude import collecting
from cgt.compiler.library.records import field_of
from cgt.compiler.library.routines import note_change
from cgt.compiler.library.transients import Keywords, transient
from cgt.compiler.runtime import containers, objects, sequences
from cgt.compiler.runtime import words as w
from cgt.compiler.state import list_guesses, scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import (
    box,
    integer,
    kinds_of,
    may_be,
    must_be,
    object_type,
)
from cgt.compiler.state.context import Context
from cgt.compiler.state.flow import choose
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.values import (
    NONE,
    Int,
    Object,
    Range,
    Record,
    Static,
    Tuple,
    Value,
    is_constant,
)
from cgt.compiler.state.world import DEFAULTDICTS
from cgt.core.sums import Sum

_LONGEST_SELECTED = 4
_OPENED_STRING = ObjectType(bits(w.STR), t.CHARACTER)


def spread(cx: Context, parts: list[Value], kind: int) -> Value:
    """Return the items of several tuples as one tuple or list."""
    fixed = [part.items for part in parts if isinstance(part, Tuple)]
    if len(fixed) == len(parts):
        items = [item for some in fixed for item in some]
        return cx.compound(items) if kind == w.TUPLE else new_list(cx, items)
    if len(parts) == 1 and kind == w.TUPLE:
        return parts[0]
    result = new_list(cx, [])
    for part in parts:
        if isinstance(part, Tuple) and len(part.items) == 1:
            cx.run(sequences.push, result.word, box(cx, part.items[0]), catchable=False)
        else:
            cx.run(sequences.extend, result.word, items_of(cx, part), catchable=False)
    if kind == w.LIST:
        return result
    item = t.union(object_type(cx, part).item or t.ANY for part in parts)
    return Object(cx.run(sequences.retag, result.word, w.TUPLE), ObjectType(t.TUPLES, item))


def like(cx: Context, word: Word, *sources: Value, length: int | None = None) -> Value:
    """Return a new container that is of the same kind as one of some others, with their items."""
    kinds = t.union(object_type(cx, source) for source in sources)
    found = kinds.kinds & (t.SEQUENCES | t.SETS | bits(w.DICT))
    if found == list_guesses.LIST:
        return list_guesses.made(cx, word, kinds.item, length)
    found |= sum(group for group in (t.TUPLES, t.STRINGS) if found & group)
    item = None if found & t.MUTABLE else kinds.item
    return Object(word, ObjectType(found, item), cx.now())


def get_item(cx: Context, container: Value, key: Value) -> Value:
    return special(cx, container, "__getitem__", [key], lambda: _get_item(cx, container, key))


def _get_item(cx: Context, container: Value, key: Value) -> Value:
    def sliced(part: Value, cls: type) -> Value:
        names = "start", "stop", "step"
        return get_slice(cx, container, [field_of(cx, part, cls, name) for name in names])

    return dispatch(cx, key, lambda cls: cls is slice, sliced, lambda: _item(cx, container, key))


def _item(cx: Context, container: Value, key: Value) -> Value:
    match container, key:
        case Tuple(items), Int(int(index)):
            cx.throw_if(not -len(items) <= index < len(items), IndexError, OUT_OF_RANGE)
            return items[index]
        case Range(start, step, count), _:
            offset = arithmetic.multiply(cx.ir, checked_index(cx, key, count), step)
            return Int(arithmetic.add(cx.ir, start, offset))
        case Tuple(items), _ if _are_few_integers(items):
            place = checked_index(cx, key, len(items))
            *others, word = [integer(cx, item).word for item in items]
            for index, other in enumerate(others):
                word = cx.ir.select(cx.ir.compare("eq", place, index), other, word)
            return Int(word)
        case Static(enum.EnumType() as members), _:
            return _get_item(cx, Static(dict(members.__members__)), key)
        case Static(Keywords(values)), Static(str(name)) if name in values:
            return values[name]
        case Static(obj), _ if type(obj) in (tuple, list, str, dict) and is_constant(key):
            with contextlib.suppress(LookupError, TypeError):
                return cx.lift(obj[cx.constant(key)])
    if isinstance(key, Int) and isinstance(container, Object) and must_be(cx, container, t.STRINGS):
        container = Object(cx.run(objects.opened, container.word, catchable=False), _OPENED_STRING)
    if isinstance(key, Int) and is_on_heap(cx, container):
        return indexing.item_at(cx, container, checked_index(cx, key, count_of(cx, container)))
    return _look_up(cx, container, key)


def _are_few_integers(items: tuple[Value, ...]) -> bool:
    is_plain = all(isinstance(item, Int) and item.flavour == w.INT for item in items)
    return is_plain and 0 < len(items) <= _LONGEST_SELECTED


def _look_up(cx: Context, container: Value, key: Value) -> Value:
    word, boxed_key, item = box(cx, container), box(cx, key), object_type(cx, container).item
    if must_be(cx, container, t.SEQUENCES):
        found = cx.run(containers.get_item, word, boxed_key, kinds_of(cx, container))
        return cx.unboxed(found, item)
    if must_be(cx, container, bits(w.DICT)):
        found = cx.run(containers.look_up, word, boxed_key)
    else:
        found = cx.run(containers.get_item, word, boxed_key, kinds_of(cx, container))
    if type(table := transient(container)) is dict:
        return cx.unboxed(found, cx.constants.type_of_values(table))
    if not (cx.world.features & DEFAULTDICTS and may_be(cx, container, bits(w.DICT))):
        return cx.unboxed(found, item)
    is_missing = cx.ir.compare("eq", found, w.ABSENT)
    table, entry = Object(word, born=getattr(container, "born", 0)), Object(boxed_key)
    return choose(
        cx,
        is_missing,
        lambda: cx.call(collecting.make_default, table, entry),
        lambda: Object(found),
    )


def set_item(cx: Context, container: Value, key: Value, value: Value) -> None:
    def plainly() -> Value:
        note_change(cx, container, value)
        if isinstance(key, Int) and must_be(cx, container, list_guesses.LIST):
            indexing.assign_item(cx, container, key, value)
        else:
            cx.run(containers.set_item, *(box(cx, one) for one in (container, key, value)))
        return NONE

    special(cx, container, "__setitem__", [key, value], plainly)


def get_slice(cx: Context, container: Value, bounds: list[Value]) -> Value:
    known: list[Any] = [cx.constant(bound) if is_constant(bound) else ... for bound in bounds]
    length = None
    if all(one is None or isinstance(one, int) for one in known) and known[2] != 0:
        if isinstance(container, Tuple):
            return cx.compound(container.items[slice(*known)])
        if is_constant(container) and type(cx.constant(container)) in (tuple, str, range):
            return cx.lift(cx.constant(container)[slice(*known)])
        if must_be(cx, container, list_guesses.LIST) and (items := _sliced(cx, container, known)):
            return new_list(cx, items)
        if (whole := object_type(cx, container).length) is not None:
            length = len(range(whole)[slice(*known)])
    word, ends = box(cx, container), [box(cx, bound) for bound in bounds]
    if bounds == [NONE, NONE, Int(-1)]:
        result = cx.run(sequences.get_reversed, word)
    elif bounds[2] != NONE:
        result = cx.run(sequences.get_stepped, word, *ends)
    elif must_be(cx, container, list_guesses.LIST):
        result = cx.run(sequences.slice_of_list, word, *ends[:2])
    else:
        result = cx.run(sequences.get_slice, word, *ends[:2])
    return like(cx, result, container, length=length)


def _sliced(cx: Context, container: Value, bounds: list[Any]) -> list[Value] | None:
    items = fixed_items(cx, container, scalar_lists.LONGEST)
    return items and items[slice(*bounds)]


def set_slice(cx: Context, container: Value, bounds: list[Value], value: Value) -> None:
    note_change(cx, container)
    word, ends = box(cx, container), [box(cx, bound) for bound in bounds]
    count = cx.run(objects.size, word, catchable=False)
    cx.run(sequences.set_slice, word, *ends, count, items_of(cx, value))


def new_sum(cx: Context, parts: Value) -> Value:
    items = fixed_items(cx, parts)
    if items is None or any(_may_be_a_boxed_sum(cx, item) for item in items):
        return cx.fresh(cx.run(objects.new_sum, items_of(cx, parts)), bits(w.SUM))
    return cx.compound([one for item in items for one in _known_parts(item)], Sum)


def _may_be_a_boxed_sum(cx: Context, value: Value) -> bool:
    return isinstance(value, Object | Static) and may_be(cx, value, bits(w.SUM))


def _known_parts(value: Value) -> tuple[Value, ...]:
    return value.items if isinstance(value, Record) and value.cls is Sum else (value,)


def parts_of(cx: Context, value: Value, /) -> Value:
    if _may_be_a_boxed_sum(cx, value):
        return Object(cx.run(objects.parts_of, box(cx, value)), ObjectType(t.TUPLES))
    return cx.compound(_known_parts(value))
