"""Grundy values from machine code, for positions that are a few small natural numbers.

The table is an array indexed by those numbers, and the search is compiled together with the rules,
so a move costs a few instructions. Whatever does not suit that raises ``UnsupportedError``, and is
left to the hash table.
"""

from __future__ import annotations

import ctypes
import math
import mmap
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from cgt.compiler import Stop, Trap, grundy_program
from cgt.compiler.entries import grundy_table as words
from cgt.core import memory
from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, quote
from cgt.core.mex import mex, nim_sum
from cgt.core.rules import Rules
from cgt.core.sums import parts_of
from cgt.native.encoding.audit import AuditClock
from cgt.native.encoding.compiled_rules import load_program
from cgt.native.encoding.errors import Disagreement
from cgt.native.encoding.translation import Translation, Translations
from cgt.native.grundy.traits import MOST_CELLS

# The first calls are short, so that a sparse table is noticed before it has taken much memory.
_LEAST_FUEL, _MOST_FUEL = 1 << 16, 1 << 26
_FREE_BYTES, _MOST_BYTES_A_VALUE = 1 << 25, 256
_MOST_AUDITED = 16
_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 6, *[ctypes.c_int64] * 3)


def _fits(sides: Sequence[int]) -> bool:
    return math.prod(sides) <= MOST_CELLS


def _words(count: int) -> Any:
    """Return an array of zeros that takes memory only where it is written to."""
    try:
        pages = mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise UnsupportedError(f"there is no room for a table of {count:,} cells") from error
    return (ctypes.c_int64 * count).from_buffer(pages)


def _plain_axes(keys: Sequence[Any]) -> list[Sequence[int]] | None:
    """Return the axes of natural numbers, or of tuples of so many each, without a codec."""
    is_tuples = set(map(type, keys)) == {tuple} and len(set(map(len, keys))) == 1
    axes: list[Sequence[int]] = list(zip(*keys, strict=True)) if is_tuples else [keys]
    is_natural = all(set(map(type, axis)) == {int} and min(axis) >= 0 for axis in axes)
    return axes if is_natural else None


@attrs.frozen
class _Hooks:
    """All of the rules that the table's program depends on."""

    hook: Any
    result: Any
    player: Any
    canonical: Any


class _TableTranslations(Translations):
    """Makes the table's program, or finds the one that an earlier call made for the same rules."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        hooks: Any = _Hooks(rules.moves, rules.result, rules.player, rules.canonical)
        super().__init__(hooks, budget)
        self._rules = rules

    def starting_at(self, key: Any) -> Translation:
        translation = self.recall(key)
        if translation is None:
            codec = self.codec([key])
            if not codec.is_integers:
                raise UnsupportedError(f"{quote(key)} is not a tuple of a few integers")
            with self._declining():
                translation = Translation(codec, grundy_program(self._rules, codec, self._poll))
            self.remember(translation, key)
        return translation


class DenseTable:
    """The values of positions shaped like ``key``. It needs LLVM alone, and not numpy.

    ``explain`` runs the interpreter at a position, so that the user's own error is raised.
    """

    def __init__(
        self, rules: Rules, budget: Budget, key: Any, explain: Callable[[Any], None]
    ) -> None:
        self._rules, self._budget, self._explain = rules, budget, explain
        translation = _TableTranslations(rules, budget).starting_at(key)
        self._codec, self._program = translation.codec, translation.program
        self._clock = AuditClock(budget)
        self._code: Any = None
        self._sides: list[int] = []
        self._stack = _words(1 << 12)
        self._heap = self._new_heap(1 << 12)
        self._fuel = _LEAST_FUEL

    def values(self, keys: Sequence[Any]) -> list[int]:
        """Return the values of some canonical positions, none of which is a sum."""
        axes = self._coordinates(keys)
        corner = list(map(max, axes))
        while True:
            if self._cell(corner) is None:
                self._cover(corner)
            table, cells = self._cells, axes[0]
            for axis, side in zip(axes[1:], self._sides[1:], strict=True):
                cells = [cell * side + at for cell, at in zip(cells, axis, strict=True)]
            try:
                self._fill([cell for cell in cells if table[cell] < words.KNOWN])
            except BaseException:
                self._sides = []  # Some cells are marked as entered, so begin again next time.
                raise
            if table is self._cells:
                return [table[cell] - words.KNOWN for cell in cells]

    def _coordinates(self, keys: Sequence[Any]) -> list[Sequence[int]]:
        """Return the coordinates of some positions, one axis at a time."""
        axes = _plain_axes(keys)
        if axes and self._codec.encode(keys[0]) == [axis[0] for axis in axes]:
            return axes
        rows: list[Any] = [self._codec.encode(key) for key in keys]
        if None in rows:
            raise UnsupportedError(f"{quote(keys[rows.index(None)])} does not suit the table")
        return list(zip(*rows, strict=True))

    def _cell(self, coordinates: Sequence[int]) -> int | None:
        if not self._sides:
            return None
        cell = 0
        for coordinate, side in zip(coordinates, self._sides, strict=True):
            if coordinate >= side:
                return None
            cell = cell * side + coordinate
        return cell

    def _position(self, cell: int) -> Any:
        coordinates = []
        for side in reversed(self._sides):
            cell, coordinate = divmod(cell, side)
            coordinates.append(coordinate)
        return self._codec.decode(coordinates[::-1])

    def _cover(self, coordinates: Sequence[int]) -> None:
        """Change to an empty table, large enough for these coordinates and all that fit now."""
        pairs = list(zip(coordinates, self._sides or [0] * len(coordinates), strict=True))
        sides = [side if at < side else max(at + 1, 2 * side) for at, side in pairs]
        if not (sides and _fits(sides)):
            raise UnsupportedError("a coordinate is negative, or the table would be too large")
        self._sides = []
        self._cells, self._seen = _words(math.prod(sides)), _words(257)
        self._state = _words(words.SIDES + len(sides))
        self._state[words.SIDES :] = sides
        self._sides, self._bytes_used = sides, 0

    def _fill(self, cells: list[int]) -> None:
        """Value some cells, or else enlarge the table for another try."""
        state, before = self._state, self._state[words.FOUND]
        if len(self._stack) < 4 * len(cells):
            self._stack = _words(4 * len(cells))
        # A frame is a cell, and how many of its missing options it may push at once.
        self._stack[: 2 * len(cells)] = [word for cell in reversed(cells) for word in (cell, 1)]
        state[words.TOP] = len(cells)
        while cells and self._state is state:
            stamp, state[words.WANT] = state[words.STAMP], 0
            trap = self._run()
            self._count(state[words.FOUND] - before, state[words.TOP])
            self._audit()
            if trap is None:
                return
            if trap.stop is Stop.OUT_OF_FUEL and self._fuel < _MOST_FUEL:
                self._fuel *= 2
            elif trap.stop is not Stop.OUT_OF_FUEL or state[words.STAMP] <= stamp + 1:
                self._recover(trap)

    def _count(self, valued: int, waiting: int) -> None:
        self._budget.check(valued)
        most = self._budget.limits.positions
        # A position may wait on the stack several times over, so only the hash table can tell.
        if most is not None and valued + waiting > most:
            raise UnsupportedError("the table cannot count the positions that it has begun on")

    def _run(self) -> Trap | None:
        if self._code is None:
            self._code = load_program(self._program, self._budget)
            self._call = _FUNCTION(self._code.address)
        state, is_large = self._state, 8 * len(self._cells) > _FREE_BYTES
        state[words.STACK_ROOM], state[words.SEEN_ROOM] = len(self._stack) // 2, len(self._seen) - 1
        arrays = state, self._cells, self._stack, self._seen, self._heap, (ctypes.c_int64 * 1)()
        resident = memory.usage().resident if is_large else 0
        trap = self._call(*arrays, len(self._program.constants), len(self._heap), self._fuel)
        if is_large:
            self._require_density(memory.usage().resident - resident)
        return self._program.trap(trap) if trap else None

    def _require_density(self, new_bytes: int) -> None:
        """Give up a table that uses only a little of each page of memory that it touches."""
        self._bytes_used += new_bytes
        values = self._state[words.FOUND] + self._state[words.TOP]
        if self._bytes_used > _FREE_BYTES + _MOST_BYTES_A_VALUE * values:
            raise UnsupportedError("the table is sparse")

    def _recover(self, trap: Trap) -> None:
        """Make the room that a trap asks for, or else raise."""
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
            coordinates = [0] * len(self._sides)
            coordinates[state[words.AXIS]] = state[words.COORDINATE] % (1 << 64)
            self._cover(coordinates)
        else:
            position = self._position(self._stack[2 * state[words.TOP] - 2])
            self._explain(position)
            raise UnsupportedError(f"{trap.place}: {trap.reason}, at position {quote(position)}")

    def _new_heap(self, size: int) -> Any:
        constants = self._program.constants
        self._budget._reserve(8 * size)
        heap = _words(len(constants) + size)
        heap[: len(constants)] = constants
        return heap

    def _audit(self) -> None:
        """Have the interpreter take again the mexes of the last positions to leave the stack."""
        top = 2 * self._state[words.TOP]
        for cell in dict.fromkeys(self._stack[top : top + 2 * _MOST_AUDITED : 2]):
            if not self._clock.is_due():
                return
            if cell < len(self._cells) and self._cells[cell] >= words.KNOWN:
                with self._clock.timing():
                    self._check(self._position(cell), self._cells[cell] - words.KNOWN)

    def _check(self, position: Any, value: int) -> None:
        rules, seen, is_complete = self._rules, [], True
        try:
            for move in self._budget._metered(rules.normal_moves(position)):
                values = [self._look_up(part) for part in parts_of(rules.key(move))]
                is_complete &= min(values, default=0) >= 0
                seen.append(nim_sum(values))
        except Exception as error:
            rules.explain(error, position)
            raise
        self._clock.count_moves(len(seen))
        if not is_complete or mex(seen) != value:
            raise Disagreement(
                f"machine code and the interpreter disagree on the moves from {quote(position)}"
            )

    def _look_up(self, key: Any) -> int:
        """Return a position's value, or a negative number if the table does not have it."""
        coordinates = self._codec.encode(key)
        cell = None if coordinates is None else self._cell(coordinates)
        return -1 if cell is None else int(self._cells[cell] - words.KNOWN)
