"""Expanding positions one at a time, and numbering their moves, for searches that go depth first.

Such a search is a kernel that calls :func:`expand`, and returns whenever that cannot go on. Its
driver then calls :meth:`Numbering.resume`, and runs the kernel again.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cgt.core.budget import Budget
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack, unpack
from cgt.native.graph.index import Index
from cgt.native.graph.kernels import locate
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel

DONE, PAUSED, NEEDS_ROOM, NEEDS_LAYOUT = 0, -1, -2, -3
"""Why a kernel returned, if it was not for a trap, which has a positive number."""
SIZE, ROOM, FUEL, NODE = range(4)
"""The counters: positions numbered, positions that fit, work left, and the latest expanded."""

_RECENT = 1 << 12


class Tables(NamedTuple):
    """What a kernel needs to expand a position that it knows by number."""

    machine: Machine
    batch: Batch
    layout: Layout
    slots: Array
    keys: Array
    counters: Array


@kernel
def expand(tables: Tables, node: int) -> int:
    """Leave a position's ending, and the ids and notes of its rows, in the batch."""
    return expand_many(tables, node, np.int64(1))


@kernel
def expand_many(tables: Tables, node: int, count: Any) -> int:
    """Expand positions from ``node`` on. ``batch.finished`` says how many: one at least."""
    machine, batch, counters = tables.machine, tables.batch, tables.counters
    counters[NODE] = node
    unpack(tables.layout, tables.keys, node, count, batch.positions)
    trap = run_rules(machine, batch, count)
    if batch.finished[0] == 0:
        return trap
    rows = batch.ends[batch.finished[0] - 1]
    if counters[SIZE] + rows > counters[ROOM]:
        return NEEDS_ROOM
    if not pack(tables.layout, batch.moves, rows, batch.keys, batch.hashes):
        return NEEDS_LAYOUT
    counters[SIZE] = locate(tables.slots, tables.keys, counters[SIZE], batch, rows, rows >= 0)
    counters[FUEL] -= machine.fuel - batch.fuel_left[0] + 8 * rows + 64
    return DONE


class Numbering:
    """The positions of one game by number. The numbers last when the keys change their form."""

    def __init__(self, compiled: CompiledRules, budget: Budget) -> None:
        self._compiled, self._budget = compiled, budget
        self._index = Index(compiled.codec.lanes, budget)
        self._counters = np.zeros(4, np.int64)
        compiled.on_rekey = self._index.rekey

    @property
    def size(self) -> int:
        """How many positions have numbers."""
        return int(self._counters[SIZE])

    @property
    def room(self) -> int:
        """How many positions may have numbers when the next kernel returns."""
        return self._index.room

    @property
    def most_rows(self) -> int:
        """How many rows one position may have when the next kernel returns."""
        return len(self._compiled.expander.batch.moves)

    def add(self, positions: Sequence[Any]) -> Array:
        """Return the numbers of some positions, giving new ones where need be."""
        self._index.size = self.size
        numbers = self._index.add_all(self._compiled.encode_all(positions))
        self._counters[SIZE] = self._index.size
        return numbers

    def positions(self, start: int, stop: int) -> list[Any]:
        return [self._compiled.decode(row) for row in self._index.rows(start, stop)]

    def positions_of(self, numbers: Sequence[int]) -> list[Any]:
        """Return the positions with these numbers, which may be very many."""
        found: list[Any] = []
        for start, stop in arrays.chunks(self._budget, len(numbers), _RECENT):
            found += map(self._compiled.decode, self._index.rows_of(numbers[start:stop]))
        return found

    def position(self, number: int) -> Any:
        return self.positions(number, number + 1)[0]

    def tables(self, most_work: int = 1 << 62) -> Tables:
        """Return the tables, good until the next change, with fuel for a fraction of a second."""
        index, expander = self._index, self._compiled.expander
        machine, batch = expander.machine, index.fitted(expander.batch)
        self._counters[ROOM], self._counters[FUEL] = index.room, min(most_work, machine.fuel // 16)
        return Tables(machine, batch, index.layout, index.slots, index.keys, self._counters)

    def resume(self, stop: int) -> None:
        """Deal with what stopped a kernel, unless the kernel had a reason of its own."""
        index, batch = self._index, self._compiled.expander.batch
        index.size, rows = self.size, int(batch.ends[batch.finished[0] - 1])
        if stop == NEEDS_ROOM:
            index.make_room(rows)
        elif stop == NEEDS_LAYOUT:
            index.repack(batch.moves[:rows])
        elif stop > 0:
            node = int(self._counters[NODE])
            self._compiled.recover(stop, index.rows(node, node + 1)[0])
        self._compiled.audit(lambda: index.sample(max(0, index.size - _RECENT), index.size))
