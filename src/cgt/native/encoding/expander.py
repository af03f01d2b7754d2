"""Running a compiled program on batches of positions, on one thread."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np

from cgt.compiler import Program, Stop
from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, OPPOSITE, Outcome
from cgt.native.encoding.errors import Trapped
from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.runtime import arrays, jit
from cgt.native.runtime.arrays import Array

_FUEL = 1 << 27
"""A few tenths of a second, for integers of 64 bits."""
_BATCH_LANES = 1 << 15
"""Enough for the prefetching to pay, and few enough to stay in the processor's cache."""
_FIRST_HEAP = 1 << 14


@attrs.frozen
class Job:
    """All that another process needs to expand positions. It has nothing of the user's code."""

    program: Program
    lanes: int
    misere: bool = False


class Expander:
    """A program's machine code, with the buffers that it reads and writes."""

    def __init__(self, job: Job, budget: Budget, lanes_at_once: int = _BATCH_LANES) -> None:
        self.job = job
        self._lanes_at_once = lanes_at_once
        self._budget = budget
        self._code = jit.load(job.program.modules)
        endings = [OPPOSITE[one] if job.misere else one for one in (*BY_CODE, Outcome.LOSS)]
        self._codes = np.array([BY_CODE.index(outcome) for outcome in endings], np.uint8)
        self._resize(max(256, lanes_at_once // max(1, job.lanes)), _FIRST_HEAP)

    def twin(self, job: Job | None = None) -> Expander:
        """Return one with as much room: for another thread, or for a new version of the job."""
        other = Expander(job or self.job, self._budget)
        room = len(self.batch.moves) * max(1, self.job.lanes) // max(1, other.job.lanes)
        other._resize(max(room, len(other.batch.moves)), self._free_heap)
        return other

    def make_room(self, trap: int) -> bool:
        """Enlarge the buffer whose size caused a trap. Return false for any other kind of trap."""
        stop, room = self.job.program.trap(trap).stop, len(self.batch.moves)
        if stop is Stop.MOVES_FULL:
            self._budget._reserve(0)
            self._budget._check_run(room)
            self._resize(2 * room, self._free_heap)
        elif stop is Stop.HEAP_FULL:
            self._resize(room, 2 * self._free_heap)
        return stop in (Stop.MOVES_FULL, Stop.HEAP_FULL)

    def expand_aside(self, rows: Array, most: int) -> list[tuple[int, list[tuple[Any, int]]]]:
        """Return the ending and the noted moves of each row, up to any that traps.

        ``batch`` is left as it was. More than ``most`` moves in all count as a trap.
        """
        room = min(most, len(self.batch.moves))
        batch = self.batch._replace(
            positions=np.ascontiguousarray(rows),
            moves=np.empty((room, self.job.lanes), np.uint64),
            turns=np.empty(room, np.int64),
            ends=np.empty(len(rows), np.int64),
            endings=np.empty(len(rows), np.int64),
            finished=np.zeros(1, np.int64),
            fuel_left=np.zeros(1, np.int64),
        )
        run_rules(self.machine, batch, len(rows))
        ends = [0, *batch.ends[: batch.finished[0]].tolist()]
        lanes, notes = batch.moves[: ends[-1]].tolist(), batch.turns[: ends[-1]].tolist()
        moves = list(zip(lanes, notes, strict=True))
        return [(int(batch.endings[i]), moves[ends[i] : ends[i + 1]]) for i in range(len(ends) - 1)]

    @property
    def _free_heap(self) -> int:
        return self.machine.heap_size - self.machine.heap_start

    def _resize(self, room: int, free_heap: int) -> None:
        def make(*shape: int, dtype: Any = np.int64) -> Array:
            return arrays.zeros(self._budget, shape, dtype)

        program, width = self.job.program, self.job.lanes
        start = len(program.constants)
        heap = make(start + free_heap, dtype=np.uint64)
        heap[:start] = np.asarray(program.constants, np.int64).view(np.uint64)
        count, fuel = min(room, self._lanes_at_once) // 4, _FUEL // (program.bits // 64) ** 2
        batch = Batch(
            positions=make(count, width, dtype=np.uint64),
            heap=heap,
            moves=make(room, width, dtype=np.uint64),
            turns=make(room),
            ends=make(count),
            endings=make(count),
            finished=make(1),
            fuel_left=make(1),
            keys=make(room, max(1, width), dtype=np.uint64),
            hashes=make(room, dtype=np.uint64),
            ids=make(room),
        )
        machine = Machine(self._code.address, start, len(heap), fuel, self._codes)
        self.batch, self.machine = batch, machine


class Transcoder:
    """Rewrites the rows of one codec as those of a wider one, by a program made for the pair."""

    def __init__(self, program: Program, old_lanes: int, new_lanes: int, budget: Budget) -> None:
        self._expander = Expander(Job(program, max(old_lanes, new_lanes)), budget)
        self._lanes, self._budget = new_lanes, budget

    def __call__(self, rows: Array) -> Array:
        converted, done = np.empty((len(rows), self._lanes), np.uint64), 0
        while done < len(rows):
            self._budget._poll()
            machine, batch = self._expander.machine, self._expander.batch
            some = rows[done : done + len(batch.positions)]
            # The buffers are shaped for the wider of the two codecs, so they are used as flat ones.
            batch.positions.reshape(-1)[: some.size] = some.reshape(-1)
            trap = run_rules(machine, batch, len(some))
            target = converted[done : done + batch.finished[0]]
            target.reshape(-1)[:] = batch.moves.reshape(-1)[: target.size]
            done += len(target)
            if not (len(target) or self._expander.make_room(trap)):
                raise Trapped(trap, some[0].copy())
        return converted
