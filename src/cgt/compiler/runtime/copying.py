"""``copy.copy`` and ``copy.deepcopy``."""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import containers
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import tables as t
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, inline, items, recursive


@inline
def _is_atom(value: Box) -> bool:
    if not o.is_pointer(value):
        return True
    return o.kind(value) == w.STR or o.kind(value) == w.BIG or o.kind(value) == w.RANGE


def _duplicate(value: Box) -> Box:
    if o.kind(value) != w.TUPLE and o.kind(value) <= w.DICT:
        return containers.copy(value)
    is_known_record = o.kind(value) == w.RECORD and o.class_of(value) != 0
    if not (o.kind(value) == w.TUPLE or is_known_record) or o.header(value) & w.OWN_COPY:
        raise NotImplementedError("copying this object does not compile")
    result = o.new(o.header(value) & ~w.TRANSIENT_FLAGS, o.extent(value))
    o.fill(o.first(result), o.first(value), o.extent(value))
    o.set_length(result, o.length(value))
    return result


def shallow_copy(value: Box) -> Box:
    return value if _is_atom(value) else _duplicate(value)


@recursive
def deep_copy(value: Box, copies: Box, depth: int = 0) -> Box:
    """Copy a value and all that it holds. ``copies`` is a dict of those made, by original."""
    if _is_atom(value):
        return value
    if depth > w.DEEPEST // 4:
        raise NotImplementedError("copying values that are nested so deeply does not compile")
    result = t.get(copies, value >> 6 << 4, w.ABSENT)
    if result != w.ABSENT:
        return result
    result = _duplicate(value)
    t.put(copies, value >> 6 << 4, result)
    for place in range(o.extent(value)):
        items[o.first(result) + place] = deep_copy(o.item(value, place), copies, depth + 1)
        if o.kind(value) == w.DICT:
            t.set_value(result, place, deep_copy(c.value_at(value, place), copies, depth + 1))
        if w.FROZENSET <= o.kind(value) <= w.DICT:  # The copy of a key may have another hash.
            c.mark(result, c.hash_of(o.item(result, place)))
    return result
