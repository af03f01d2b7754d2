"""Guessing the length of a list, and the type of its items.

A list that the rules make is taken to keep its length for ever, and to hold only what it began with
and what is seen to be assigned to its items. Its type says so, wherever it goes. Every change to a
list is reported here, and one that breaks a guess has the pass repeated. A change to a list whose
origin is not known counts as a change to every list, so no alias can be missed.
"""

from __future__ import annotations

from collections.abc import Hashable

import attrs

from cgt.compiler.ir.builder import Word
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.assumptions import EVERY_LIST, RESHAPED
from cgt.compiler.state.boxing import may_be, object_type
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import ObjectType
from cgt.compiler.state.values import Object, Value

LIST = t.bits(w.LIST)


def origin(cx: Context, length: int | None) -> Hashable:
    """Name the lists that are made here, the same however the loops around them are unrolled.

    Nothing is guessed of the prelude's, which it changes without reporting it.
    """
    return None if cx.frame.is_library else (cx.ir.place, length)


def keeps_length(cx: Context, source: Hashable) -> bool:
    """Tell whether the lists of an origin may still be taken to keep their length."""
    is_reshaped = any(cx.assumptions.knows(RESHAPED, one) for one in (source, EVERY_LIST))
    return source is not None and not is_reshaped


def made(cx: Context, word: Word, item: ObjectType | None, length: int | None = None) -> Object:
    """Return a list that has just been made, with what is guessed of it."""
    plain, source = cx.fresh(word, LIST), origin(cx, length)
    if not keeps_length(cx, source) or (item is None and length is None):
        return plain
    if item is not None:
        item = t.union([_stored(cx, item), _assigned(cx, source), _assigned(cx, EVERY_LIST)])
    cx.unit.lists[plain.born] = source, item
    return Object(word, ObjectType(LIST, item, None, length), plain.born)


def note_reshaping(cx: Context, target: Value) -> None:
    """Account for any change at all, if the target is a list."""
    source, guesses = _affected(cx, target)
    if source is not None:
        cx.assumptions.learn(RESHAPED, source, is_relied_on=bool(guesses))


def note_assignment(cx: Context, target: Value, value: Value) -> None:
    """Account for a value taking the place of an item, if the target is a list."""
    source, guesses = _affected(cx, target)
    kind = _stored(cx, object_type(cx, value))
    is_simple = kind in (ObjectType(w.INTS), t.CHARACTER)
    if source is None or (is_simple and kind == object_type(cx, target).item):
        return  # In the second case, every list that the target may be holds just this type.
    cx.assumptions.types["assigned", source] = t.union([_assigned(cx, source), kind])
    cx.assumptions.changed |= any(item and t.union([item, kind]) != item for item in guesses)


def _affected(cx: Context, target: Value) -> tuple[Hashable, list[ObjectType | None]]:
    """Return the origin that a change counts against, if any, and the item types at stake."""
    if not (isinstance(target, Object) and may_be(cx, target, LIST)):
        return None, []
    if not target.born:
        return EVERY_LIST, [item for _, item in cx.unit.lists.values()]
    if target.born not in cx.unit.lists:
        return None, []
    source, item = cx.unit.lists[target.born]
    return source, [item]


def _assigned(cx: Context, source: Hashable) -> ObjectType:
    return t.boxed(cx.assumptions.types.get(("assigned", source), t.NOTHING))


def _stored(cx: Context, kind: ObjectType) -> ObjectType:
    return attrs.evolve(kind.shallow(), kinds=cx.kinds(kind))
