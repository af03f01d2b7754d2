"""Grundy values from machine code, for positions that are a few small non-negative integers."""

from __future__ import annotations

import ctypes
import math
import mmap
from collections.abc import Hashable
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, quote
from cgt.core.rules import Rules
from cgt.native.compiler import drivers as words
from cgt.native.compiler.ir import Stop, Trap
from cgt.native.compiler.program import Program, place_of_hook, shape_of, translate
from cgt.native.compiler.types import Type
from cgt.native.compiler.valuation import Valuation
from cgt.native.encoding.positions import build, nesting, numbers, replay
from cgt.native.runtime import loading

_MOST_CELLS = 1 << 28
_FUEL = 1 << 26
_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 6, *[ctypes.c_int64] * 3)


class CompiledValues:
    """The values of one game. It needs LLVM alone, which loads in a fraction of numba's time."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules = rules
        self._budget = budget
        self._tables: dict[Hashable, _Table] = {}

    def prepare(self, key: Any) -> _Table:
        """Translate the rules for positions like this one, or raise ``UnsupportedError``."""
        shape = shape_of(self._rules, key)
        if not _fits([number + 1 for number in numbers(key)]):
            raise UnsupportedError(
                f"{place_of_hook(self._rules.moves)}: compiled Grundy values go in a table of at "
                f"most {_MOST_CELLS:,} cells, from 0 up, and {quote(key)} lies outside it"
            )
        if nesting(shape) not in self._tables:
            loading.require_extra()
            replay(self._rules, self._budget, key, briefly=True)
            program = translate(Valuation, self._rules, shape, 64)
            self._tables[nesting(shape)] = _Table(program, shape, self._rules, self._budget)
        return self._tables[nesting(shape)]

    def value(self, key: Any) -> int:
        return self.prepare(key).value(list(numbers(key)))


def _fits(sides: list[int]) -> bool:
    return min(sides, default=1) > 0 and math.prod(sides) <= _MOST_CELLS


def _words(count: int) -> Any:
    """Return an array of zeros that takes memory only where it is written to."""
    try:
        return (ctypes.c_int64 * count).from_buffer(
            mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)
        )
    except OSError as error:
        raise UnsupportedError(f"there is no room for a table of {count:,} cells") from error


class _Table:
    def __init__(self, program: Program, shape: Type, rules: Rules, budget: Budget) -> None:
        self._program = program
        self._shape = shape
        self._rules = rules
        self._budget = budget
        self._code: Any = None
        self._sides: list[int] | None = None
        self._stack = _words(1 << 12)
        self._heap = self._new_heap(1 << 12)

    def value(self, coordinates: list[int]) -> int:
        while True:
            self._cover(coordinates)
            cell = 0
            for coordinate, side in zip(coordinates, self._sides or (), strict=True):
                cell = cell * side + coordinate
            if self._cells[cell] >= words.KNOWN:
                return int(self._cells[cell] - words.KNOWN)
            try:
                self._fill(cell)
            except BaseException:
                self._sides = None  # Some cells are marked as entered, so begin again next time.
                raise

    def _cover(self, coordinates: list[int]) -> None:
        """Change to an empty, larger table if a position lies outside this one."""
        old = self._sides or [0] * len(coordinates)
        pairs = list(zip(coordinates, old, strict=True))
        roomy = [side if at < side else max(at + 1, 2 * side) for at, side in pairs]
        if roomy == self._sides:
            return
        self._sides = None
        sides = roomy if _fits(roomy) else [at + 1 for at in coordinates]
        self._cells, self._seen = _words(math.prod(sides)), _words(257)
        self._state = _words(words.SIDES + len(sides))
        self._state[words.SIDES :] = sides
        self._sides = sides

    def _fill(self, cell: int) -> None:
        """Value a cell, or else enlarge the table for another try."""
        state, before = self._state, self._state[words.FOUND]
        self._stack[:2], state[words.TOP] = [cell, 1], 1
        while self._state is state:
            stamp, state[words.WANT] = state[words.STAMP], 0
            trap = self._run()
            self._budget.check(state[words.FOUND] - before)
            if trap is None:
                return
            out_of_time = trap.stop is Stop.OUT_OF_FUEL and state[words.STAMP] > stamp + 1
            if not (out_of_time or self._make_room(trap)):
                position = self._position(self._stack[2 * state[words.TOP] - 2])
                # If the rules raise here, their own exception is the one that the user should see.
                replay(self._rules, self._budget, position)
                raise UnsupportedError(
                    f"{trap.place}: {trap.reason}, at position {quote(position)}"
                )

    def _run(self) -> Trap | None:
        if self._code is None:
            loading.load(self._budget, "cgt.native.runtime.jit")
            from cgt.native.runtime import jit

            with loading.undisturbed(self._budget):
                self._code = jit.load((self._program.text,))
        state = self._state
        state[words.STACK_ROOM], state[words.SEEN_ROOM] = len(self._stack) // 2, len(self._seen) - 1
        arrays = state, self._cells, self._stack, self._seen, self._heap, (ctypes.c_int64 * 1)()
        sizes = len(self._program.constants), len(self._heap), _FUEL
        trap: int = _FUNCTION(self._code.address)(*arrays, *sizes)
        return self._program.traps[trap - 1] if trap else None

    def _make_room(self, trap: Trap) -> bool:
        state, want = self._state, self._state[words.WANT]
        if trap.stop is Stop.HEAP_FULL:
            self._heap = self._new_heap(2 * len(self._heap))
        elif want == words.WANTS_STACK:
            larger = _words(2 * len(self._stack))
            ctypes.memmove(larger, self._stack, ctypes.sizeof(self._stack))
            self._stack = larger
        elif want == words.WANTS_SEEN:
            self._seen = _words(2 * len(self._seen) - 1)
        elif want == words.WANTS_TABLE:
            sides, axis, coordinate = (
                state[words.SIDES :],
                state[words.AXIS],
                state[words.COORDINATE],
            )
            sides[axis] = max(coordinate + 1, 2 * sides[axis])
            if coordinate < 0 or not _fits(sides):
                return False
            self._cover([side - 1 for side in sides])
        else:
            return False
        return True

    def _new_heap(self, size: int) -> Any:
        constants = self._program.constants
        self._budget._reserve(8 * size)
        heap = _words(len(constants) + size)
        heap[: len(constants)] = constants
        return heap

    def _position(self, cell: int) -> Any:
        coordinates = []
        for side in reversed(self._sides or ()):
            cell, coordinate = divmod(cell, side)
            coordinates.append(coordinate)
        return build(self._shape, reversed(coordinates))
