"""Mexes in machine code, for positions of any kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, grundy_cycle, quote
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.graph.numbering import DONE, Numbering
from cgt.native.grundy import kernels
from cgt.native.grundy.kernels import (
    ASKED,
    DEPTH,
    FOUND,
    KNOWN,
    POSITION,
    ROOT,
    Search,
)
from cgt.native.grundy.question import LARGEST_VALUE
from cgt.native.grundy.traits import DEEPEST_BOARD, MOVES_BEFORE_GUESSING, IsBoard
from cgt.native.runtime import arrays

_POOL = 1 << 22
_BYTES_FOR_A_POOL_ENTRY = 64
"""Under a tight memory limit the pool is smaller, so that it takes less than a tenth."""
_ROWS_AT_ONCE = 1 << 10


class HashedTable:
    """Runs the kernels, and gives them room. After any exception it must be thrown away.

    With ``minds_boards`` it raises ``IsBoard`` if the game proves large and short, and splits.
    ``formula`` is given if the game has one that does not compile, and is asked about each position
    before that is expanded.
    """

    def __init__(
        self,
        compiled: CompiledRules,
        budget: Budget,
        formula: Callable[[Any], int | None] | None,
        *,
        minds_boards: bool,
    ) -> None:
        self._budget = budget
        self._formula = formula
        self._numbering = Numbering(compiled, budget)
        self._state = np.zeros(kernels.STATE_WORDS, np.int64)
        self._state[ASKED] = 0 if formula else 1 << 62
        self._values = np.zeros(0, np.int64)
        self._frames = np.zeros((256, 4), np.int32)
        self._pool, self._seen = np.zeros(0, np.int32), np.zeros(0, np.uint8)
        self._least_pool = min(_POOL, int(budget._room()) // _BYTES_FOR_A_POOL_ENTRY)
        self._minds_boards = minds_boards

    def values(self, keys: Sequence[Any]) -> list[int]:
        """Return the values of some canonical positions, none of which is a sum."""
        roots, state = self._numbering.add(keys), self._state
        state[ROOT] = state[FOUND] = 0
        while True:
            stop = self._run(roots)
            self._budget.check(int(state[FOUND]))
            self._numbering.resume(stop)
            if stop == kernels.CYCLE:
                *path, again = map(self._numbering.position, self._cycle())
                raise grundy_cycle(path, again)
            if stop == kernels.NEEDS_FORMULA:
                self._ask_formula()
            if stop == DONE:
                values: list[int] = (self._values[roots] - KNOWN).tolist()
                return values
            if self._minds_boards and self._is_large_board():
                raise IsBoard

    def _run(self, roots: arrays.Array) -> int:
        self._make_room()
        search = Search(self._state, roots, self._values, self._frames, self._pool, self._seen)
        # The first calls are short, so that the choice of search is not long put off.
        work = 16 * max(MOVES_BEFORE_GUESSING, int(self._state[kernels.ROWS]))
        return kernels.take_mexes(self._numbering.tables(work), search)

    def _make_room(self) -> None:
        budget, numbering, depth = self._budget, self._numbering, int(self._state[DEPTH])
        if len(self._values) < numbering.room:
            used = min(len(self._values), numbering.size)
            self._values = arrays.grown(budget, self._values, used, numbering.room, move=True)
        self._frames = arrays.grown(budget, self._frames, depth, depth + 1, move=True)
        needed = max(self._least_pool, 4 * numbering.most_rows)
        if len(self._pool) < needed:
            self._pool = arrays.grown(budget, self._pool, len(self._pool), needed)[:needed]
            self._seen = arrays.zeros(budget, needed + 1, np.uint8)

    def _cycle(self) -> list[int]:
        """Return the end of the search's path, from the position that it has come back to."""
        path: list[int] = self._frames[: self._state[DEPTH], POSITION].tolist()
        return path[path.index(path[-1]) :]

    def _is_large_board(self) -> bool:
        splits, depth, rows = self._state[[kernels.SPLITS, kernels.DEEPEST, kernels.ROWS]].tolist()
        return bool(splits and depth <= DEEPEST_BOARD and rows > MOVES_BEFORE_GUESSING)

    def _ask_formula(self) -> None:
        assert self._formula is not None
        first, size = int(self._state[ASKED]), self._numbering.size
        for start, stop in arrays.chunks(self._budget, size - first, _ROWS_AT_ONCE):
            positions = self._numbering.positions(first + start, first + stop)
            for number, position in enumerate(positions, first + start):
                value = self._formula(position)
                if value is not None and value > LARGEST_VALUE:
                    raise UnsupportedError(f"the Grundy value of {quote(position)} is too large")
                if value is not None:
                    self._values[number] = KNOWN + value
        self._state[ASKED] = size
