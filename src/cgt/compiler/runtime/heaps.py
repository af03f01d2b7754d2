"""Binary heaps in lists. Items end up just where ``heapq`` puts them, since the rules can look."""

from __future__ import annotations

from cgt.compiler.runtime import comparing as c
from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import sequences as s
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, items, mutates


def _require_heap(heap: Box) -> None:
    if o.kind_of(heap) != w.LIST:
        raise TypeError("a heap has to be a list")
    o.require_writable(heap)


def _rise(heap: Box, top: int, place: int) -> None:
    start, moved = o.first(heap), o.item(heap, place)
    while place > top and c.less(moved, items[start + (place - 1 >> 1)]):
        items[start + place], place = items[start + (place - 1 >> 1)], place - 1 >> 1
    items[start + place] = moved


def _sink(heap: Box, top: int) -> None:
    """Move the item at ``top`` to a leaf, along the smaller children, and let it rise again."""
    start, moved, place = o.first(heap), o.item(heap, top), top
    while 2 * place + 1 < o.length(heap):
        child = 2 * place + 1
        if child + 1 < o.length(heap) and not c.less(
            items[start + child], items[start + child + 1]
        ):
            child += 1
        items[start + place], place = items[start + child], child
    items[start + place] = moved
    _rise(heap, top, place)


@mutates
def heapify(heap: Box) -> None:
    _require_heap(heap)
    for top in range((o.length(heap) >> 1) - 1, -1, -1):
        _sink(heap, top)


@mutates
def heappush(heap: Box, value: Box) -> None:
    _require_heap(heap)
    s.push(heap, value)
    _rise(heap, 0, o.length(heap) - 1)


@mutates
def heapreplace(heap: Box, value: Box) -> Box:
    _require_heap(heap)
    if not o.length(heap):
        raise IndexError("a heap is empty")
    least, items[o.first(heap)] = o.item(heap, 0), value
    _sink(heap, 0)
    return least


@mutates
def heappop(heap: Box) -> Box:
    _require_heap(heap)
    last = s.take(heap, -1)
    return heapreplace(heap, last) if o.length(heap) else last


@mutates
def heappushpop(heap: Box, value: Box) -> Box:
    _require_heap(heap)
    return heapreplace(heap, value) if o.length(heap) and c.less(o.item(heap, 0), value) else value
