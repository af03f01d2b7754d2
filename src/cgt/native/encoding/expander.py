"""One thread's means of running a program."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np

from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, OPPOSITE, Outcome
from cgt.native.compiler.ir import Stop, Trap
from cgt.native.compiler.program import Program
from cgt.native.encoding import lanes
from cgt.native.encoding.kernels import Batch, Machine
from cgt.native.runtime import arrays, jit
from cgt.native.runtime.arrays import Array

_FUEL = 1 << 27
"""A few tenths of a second, for integers of 64 bits."""
_BATCH_LANES = 1 << 15
"""Enough for the prefetching to pay, and few enough to stay in the processor's cache."""


class Trapped(Exception):
    """The machine code cannot expand a position. The arguments are the trap and its lanes."""

    args: tuple[Trap, Array]


@attrs.frozen
class Job:
    """All that another process needs to expand positions. It has nothing of the user's code."""

    program: Program
    lanes: int
    misere: bool


class Expander:
    def __init__(self, job: Job, budget: Budget, lanes_at_once: int = _BATCH_LANES) -> None:
        self._lanes_at_once = lanes_at_once
        self._job = job
        self._budget = budget
        self._code = jit.load((job.program.text,))
        self._limbs = job.program.bits // 64
        endings = [OPPOSITE[one] if job.misere else one for one in (*BY_CODE, Outcome.LOSS)]
        self._codes = np.array([BY_CODE.index(outcome) for outcome in endings], np.uint8)
        self._resize(max(256, lanes_at_once // max(1, job.lanes)), 1 << 12)

    def twin(self) -> Expander:
        """Return one for another thread, with as much room."""
        other = Expander(self._job, self._budget)
        other._resize(len(self.batch.moves), self.machine.heap_size - self.machine.heap_start)
        return other

    def recover(self, number: int, row: Array) -> None:
        """Make more room for a position that was trapped for want of it, or else give up."""
        trap, room = self._job.program.traps[number - 1], len(self.batch.moves)
        if trap.stop is Stop.MOVES_FULL:
            self._budget._reserve(0)
            self._budget._check_run(room)
            self._resize(2 * room, self.machine.heap_size)
        elif trap.stop is Stop.HEAP_FULL:
            self._resize(room, 2 * self.machine.heap_size)
        else:
            raise Trapped(trap, row.copy())

    def _resize(self, room: int, heap_size: int) -> None:
        def make(*shape: int, dtype: Any = np.int64) -> Array:
            return arrays.zeros(self._budget, shape, dtype)

        program, width = self._job.program, self._job.lanes
        constants = lanes.to_lanes(program.constants, program.bits)
        heap = make(len(constants) + heap_size * self._limbs, dtype=np.uint64)
        heap[: len(constants)] = constants
        count, fuel = min(room, self._lanes_at_once) // 4, _FUEL // self._limbs**2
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
        start = len(program.constants)
        machine = Machine(self._code.address, start, len(heap) // self._limbs, fuel, self._codes)
        self.batch, self.machine = batch, machine
