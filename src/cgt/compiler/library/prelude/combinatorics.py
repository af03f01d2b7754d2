"""Products, combinations and permutations. Each reads all of its arguments at once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cgt.compiler.library.prelude.primitives import is_certain, is_fixed, map_fixed


def _pool(items: Any) -> Any:
    return items if isinstance(items, range) else tuple(items)


def product(*iterables: Any, repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError("repeat is negative")
    once = map_fixed(_pool, iterables) if is_fixed(iterables) else tuple(map(tuple, iterables))
    pools = once * repeat
    if is_fixed(pools) and len(pools) == 2:
        return _product_of_two(pools[0], pools[1])
    return _product(pools)


def _product_of_two(first: Any, second: Any) -> Iterator[Any]:
    for a in first:
        for b in second:
            yield a, b


def _product(pools: Any) -> Iterator[Any]:
    places, last = [0] * len(pools), 0 if all(pools) else -1
    while last >= 0:
        yield tuple([pools[index][place] for index, place in enumerate(places)])
        last = len(places) - 1
        while last >= 0 and places[last] + 1 == len(pools[last]):
            places[last], last = 0, last - 1
        if last >= 0:
            places[last] += 1


def combinations(items: Any, /, r: int) -> Iterator[Any]:
    return _choices(tuple(items), r, 1)


def combinations_with_replacement(items: Any, /, r: int) -> Iterator[Any]:
    return _choices(tuple(items), r, 0)


def _choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
    if size < 0:
        raise ValueError("r is negative")
    if is_certain(size == 2):
        return _pairs(pool, gap)
    return _ascending(pool, size, gap)


def _pairs(pool: Any, gap: int) -> Iterator[Any]:
    for first in range(len(pool)):
        for second in range(first + gap, len(pool)):
            yield pool[first], pool[second]


def _ascending(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Yield the choices whose places rise by at least ``gap``."""
    places, last = [index * gap for index in range(size)], 0
    if size and places[-1] >= len(pool):
        return
    while last >= 0:
        yield tuple([pool[place] for place in places])
        last = size - 1
        while last >= 0 and places[last] == len(pool) - 1 - (size - 1 - last) * gap:
            last -= 1
        for index in range(last if last >= 0 else size, size):
            places[index] = places[index] + 1 if index == last else places[index - 1] + gap


def permutations(items: Any, /, r: Any = None) -> Iterator[Any]:
    pool = tuple(items)
    size = len(pool) if r is None else +r
    if size < 0:
        raise ValueError("r is negative")
    return _permutations(pool, size)


def _permutations(pool: Any, size: int) -> Iterator[Any]:
    places: list[int] = []
    place = 0
    while size <= len(pool):
        if len(places) == size:
            yield tuple([pool[one] for one in places])
            place = len(pool)
        if place < len(pool):
            if place in places:
                place += 1
            else:
                places.append(place)
                place = 0
        elif places:
            place = places.pop() + 1
        else:
            return
