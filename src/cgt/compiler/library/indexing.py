"""Reading and assigning the items of a sequence in line, where its kind is known."""

from __future__ import annotations

from cgt.compiler.ir.builder import Word
from cgt.compiler.runtime import objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state import scalar_lists
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, integer, must_be, object_type
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import Object, Value

OUT_OF_RANGE = "an index is out of range"


def is_on_heap(cx: Context, value: Value) -> bool:
    """Tell whether a value, once boxed, is sure to be a pointer to a sequence."""
    return must_be(cx, value, t.SEQUENCES & w.POINTERS)


def count_of(cx: Context, sequence: Value) -> Word:
    """Return the length of a sequence on the heap."""
    known = object_type(cx, sequence).length
    return cx.run(objects.length, box(cx, sequence)) if known is None else known


def checked_index(cx: Context, key: Value, count: Word) -> Word:
    """Return an index from 0, having raised ``IndexError`` for one that is out of range."""
    ir, word = cx.ir, integer(cx, key).word
    if isinstance(word, int):
        cx.throw_if(ir.compare("sge", max(word, ~word), count), IndexError, OUT_OF_RANGE)
        return ir.op("add", word, count) if word < 0 else word
    index = ir.slot(ir.wide(word), ir.wide_type)
    with ir.when(ir.compare("uge", word, count), rare=True):
        ir.store(index, wrapped := ir.op("add", ir.wide(word), count))
        cx.throw_if(ir.compare("uge", wrapped, count), IndexError, OUT_OF_RANGE)
    return ir.load(index)


def item_at(cx: Context, sequence: Value, index: Word) -> Value:
    """Read an item of a sequence on the heap, at an index that is known to be in range."""
    items = scalar_lists.contents(cx, sequence)
    if items is not None and isinstance(index, int):
        item = items[index]
        return cx.unboxed(item.word, item.type) if isinstance(item, Object) else item
    if _is_put_off(cx, sequence):
        word: Word = cx.ir.load_cell(w.SCRATCH)  # Any word will do, in a pass that is thrown away.
    else:
        word = cx.run(objects.item, box(cx, sequence), index)
    return cx.unboxed(word, object_type(cx, sequence).item)


def assign_item(cx: Context, target: Value, key: Value, value: Value) -> None:
    """Translate ``target[key] = value`` for a list."""
    index = checked_index(cx, key, count_of(cx, target))
    if isinstance(target, Object) and isinstance(index, int) and scalar_lists.contents(cx, target):
        scalar_lists.assign(cx, target, index, value)
    elif not _is_put_off(cx, target):
        cx.run(objects.set_field, box(cx, target), index, box(cx, value))


def _is_put_off(cx: Context, sequence: Value) -> bool:
    """Tell whether a list stays in registers until a later pass, which may know the index."""
    if not (isinstance(sequence, Object) and scalar_lists.contents(cx, sequence)):
        return False
    return scalar_lists.may_settle_index(cx, sequence)
