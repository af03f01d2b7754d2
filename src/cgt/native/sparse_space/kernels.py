"""The sparse-space method in machine code.

Most of a scalar loop's time goes on its last few missing values, which take thousands of splits to
turn up. So here only the first splits are marked one by one. Each value still missing is then
searched for alone, which is a comparison that the processor does on many splits at once.
"""

from __future__ import annotations

from array import array
from typing import NamedTuple

import numpy as np

from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel
from cgt.native.sparse_space.heap_rules import LARGEST_VALUE, HeapRules, Space

_WORK = 1 << 26
_BLOCK = 128
_NEW_RARE = 1024
_SCANNED = 5
"""How many splits are marked one by one, for each value that there could be."""


class _Tables(NamedTuple):
    """The amounts that moves may take, by how many heaps they leave, and room to work in."""

    whole: Array
    one: Array
    two: Array
    unequal: int
    odd: Array
    """For each value, the parity of its bits under the mask."""
    seen: Array
    options: Array


@kernel
def _has_split(
    values: Array, backwards: Array, total: int, first: int, last: int, wanted: int
) -> int:
    """Look among the splits whose smaller heap is from ``first`` to ``last``.

    Return how many were tried, negated if none has the wanted value. ``backwards`` is ``values``
    reversed, so that both heaps of successive splits are read in the same direction.
    """
    small, target = first, np.uint16(wanted)
    while small + _BLOCK <= last + 1:
        low, high = (
            np.uint64(len(backwards) - small - _BLOCK),
            np.uint64(total - small - _BLOCK + 1),
        )
        hit = False
        for offset in range(_BLOCK):
            step = np.uint64(offset)
            hit |= np.uint16(backwards[low + step] ^ values[high + step]) == target
        small += _BLOCK
        if hit:
            return small
    for rest in range(small, last + 1):
        if np.uint16(values[rest] ^ values[total - rest]) == target:
            return rest
    return -max(0, last)


@kernel
def _mark(
    tables: _Tables,
    values: Array,
    backwards: Array,
    heap: int,
    rare: Array,
    gains: Array,
    first: int,
) -> None:
    """Mark the options that leave under two heaps, split off a rare one, or one up to ``first``."""
    seen, options = tables.seen, tables.options
    for amount in tables.whole:
        seen[0] |= amount == heap
    for amount in tables.one:
        if amount < heap:
            seen[values[heap - amount]] = 1
    for amount in tables.two:
        total, count = heap - amount, len(rare)
        while count and rare[count - 1] >= total:
            count -= 1
        scanned = max(0, min(first, (total - tables.unequal) // 2))
        # Apart from the marking, the XORs are vectorised.
        low, high = np.uint64(len(backwards) - 1 - scanned), np.uint64(total - scanned)
        for place in range(np.uint64(scanned)):
            options[place] = backwards[low + place] ^ values[high + place]
        for place in range(np.uint64(scanned)):
            seen[options[place]] = 1
        skipped, beyond = 0, count
        while skipped < beyond:  # Bisect for the rare heaps that the scan has covered.
            middle = (skipped + beyond) // 2
            skipped, beyond = (middle + 1, beyond) if rare[middle] <= scanned else (skipped, middle)
        if tables.unequal and count and 2 * rare[count - 1] >= total:
            for index in range(skipped, count):
                if 2 * rare[index] != total:
                    seen[gains[index] ^ values[total - rare[index]]] = 1
        else:
            for place in range(np.uint64(skipped), np.uint64(count)):
                seen[gains[place] ^ values[np.uint64(total - rare[place])]] = 1


@kernel
def _extend(
    tables: _Tables,
    values: Array,
    backwards: Array,
    heap: int,
    stop: int,
    space: tuple[int, int, int],
    rare: Array,
    gains: Array,
    count: int,
    bound: int,
) -> tuple[int, int, int]:
    """Work out values from ``heap`` on. Return the next heap, and the last two arguments.

    ``bound`` is a power of two above every value, and ``gains`` has the rare heaps' values.
    """
    mask, alternates, parity = space
    seen, work = tables.seen, 0
    while heap < stop and work < _WORK and count < len(rare) and bound <= LARGEST_VALUE + 1:
        for value in range(bound + 1):
            seen[value] = 0
        first = _SCANNED * bound // max(1, len(tables.two))
        _mark(tables, values, backwards, heap, rare[:count], gains, first)
        work += len(tables.one) + len(tables.two) * (count + first) + 64
        flip, value = (heap & alternates) ^ parity, -1
        found = True
        while found:
            value += 1
            while seen[value]:
                value += 1
            found = False
            if tables.odd[value] == flip:
                for amount in tables.two:
                    total = heap - amount
                    last = (total - tables.unequal) // 2
                    tried = _has_split(values, backwards, total, first + 1, last, value)
                    work += abs(tried) // 8
                    if tried > 0:
                        found = True
                        break
        values[heap] = value
        if heap < len(backwards):
            backwards[len(backwards) - 1 - heap] = value
        if mask and tables.odd[value] == flip:
            rare[count], gains[count], count = heap, value, count + 1
        bound, heap = 2 * bound if value >= bound else bound, heap + 1
    return heap, count, bound


class CompiledSteps:
    """Extends a game's sequence of values by machine code, a bounded stretch at a time."""

    def __init__(self, rules: HeapRules) -> None:
        amounts = (np.array(list(group), np.int64) for group in (rules.whole, rules.one, rules.two))
        scratch = np.zeros((2, 2 * LARGEST_VALUE + 3), np.uint8)
        whole, one, two = amounts
        options = np.zeros(_SCANNED * (LARGEST_VALUE + 1), np.uint16)
        self._tables = _Tables(whole, one, two, int(rules.unequal), scratch[0], scratch[1], options)
        self._mask = 0
        self._backwards = np.zeros(0, np.uint16)
        self._bound = 1
        self._size = -1
        """The size for which the two above are right."""

    @staticmethod
    def tally(values: array[int]) -> dict[int, int]:
        counts = np.zeros(2 * LARGEST_VALUE + 2, np.int64)
        for start in range(0, len(values), 1 << 20):
            counts += np.bincount(values[start : start + (1 << 20)], minlength=len(counts))
        return {int(value): int(counts[value]) for value in np.flatnonzero(counts)}

    def run(self, store: array[int], size: int, stop: int, space: Space, rare: list[int]) -> int:
        """Work out some more values and return their number, adding to ``rare``."""
        values = np.frombuffer(store, np.uint16)
        self._prepare(values, size, space.mask)
        heaps = np.array(rare + [0] * _NEW_RARE, np.int64)
        tables, flags = self._tables, (space.mask, space.alternates, space.parity)
        arguments = flags, heaps, values[heaps], len(rare), self._bound
        self._size, count, self._bound = _extend(
            tables, values, self._backwards, size, stop, *arguments
        )
        rare += heaps[len(rare) : count].tolist()
        return self._size

    def _prepare(self, values: Array, size: int, mask: int) -> None:
        if mask != self._mask:
            bits = np.arange(len(self._tables.odd)) & mask
            self._tables.odd[:] = sum(bits >> place for place in range(16)) & 1
            self._mask = mask
        half = len(values) // 2 + 1
        if size != self._size or half != len(self._backwards):
            self._bound = 1 << int(values[:size].max()).bit_length()
            self._backwards = values[:half][::-1].copy()
