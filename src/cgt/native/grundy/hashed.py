"""Grundy values from machine code, for positions of any kind."""

from __future__ import annotations

import logging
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
    UNSEEN,
    Doubts,
    Search,
)
from cgt.native.grundy.question import LARGEST_VALUE
from cgt.native.grundy.traits import DEEPEST_BOARD, MOVES_BEFORE_GUESSING
from cgt.native.runtime import arrays

_POOL = 1 << 22
_ROWS_AT_ONCE = 1 << 10
log = logging.getLogger("cgt")


class HashedTable:
    """Runs the kernels, and gives them room. After any exception it must be thrown away.

    It takes plain mexes, and turns to asking "is it n?" in a game that is short and splits.
    ``formula`` is given if the game has one that does not compile, and is asked about each position
    before that is expanded.
    """

    def __init__(
        self, compiled: CompiledRules, budget: Budget, formula: Callable[[Any], int | None] | None
    ) -> None:
        self._budget = budget
        self._formula = formula
        self._numbering = Numbering(compiled, budget)
        self._state = np.zeros(kernels.STATE_WORDS, np.int64)
        self._state[ASKED] = 0 if formula else 1 << 62
        self._values = np.zeros(0, np.int64)
        self._frames = np.zeros((256, 4), np.int32)
        self._pool, self._seen = np.zeros(0, np.int32), np.zeros(0, np.uint8)
        self._doubts: Doubts | None = None
        self._may_guess = True

    def values(self, keys: Sequence[Any]) -> list[int]:
        """Return the values of some canonical positions, none of which is a sum."""
        roots, state = self._numbering.add(keys), self._state
        state[ROOT] = state[FOUND] = 0
        while True:
            stop = self._run(roots)
            self._budget.check(int(state[FOUND]))
            self._numbering.resume(stop)
            if stop == kernels.CYCLE:
                *path, again = map(self._numbering.position, self._path())
                raise grundy_cycle(path, again)
            if stop == kernels.NEEDS_FORMULA:
                self._ask_formula()
            self._choose_search(stop)
            if stop == DONE:
                values: list[int] = (self._values[roots] - KNOWN).tolist()
                return values

    def _run(self, roots: arrays.Array) -> int:
        self._make_room()
        search = Search(self._state, roots, self._values, self._frames, self._pool, self._seen)
        if self._doubts is not None:
            return kernels.ask_nimbers(self._numbering.tables(), search, self._doubts)
        # The first calls are short, so that the choice of search is not long put off.
        work = 16 * max(MOVES_BEFORE_GUESSING, int(self._state[kernels.ROWS]))
        return kernels.take_mexes(self._numbering.tables(work), search)

    def _make_room(self) -> None:
        budget, numbering, depth = self._budget, self._numbering, int(self._state[DEPTH])
        if len(self._values) < numbering.room:
            self._values = self._grown(self._values)
        if self._doubts is not None and min(map(len, self._doubts)) < numbering.room:
            self._doubts = Doubts(*map(self._grown, self._doubts))
        self._frames = arrays.grown(budget, self._frames, depth, depth + 1, move=True)
        needed = max(_POOL, 4 * numbering.most_rows)
        if len(self._pool) < needed:
            self._pool = arrays.grown(budget, self._pool, len(self._pool), needed)[:needed]
            self._seen = arrays.zeros(budget, needed + 1, np.uint8)

    def _grown(self, array: arrays.Array) -> arrays.Array:
        used = min(len(array), self._numbering.size)
        return arrays.grown(self._budget, array, used, self._numbering.room, move=True)

    def _path(self) -> arrays.Array:
        return self._frames[: self._state[DEPTH], POSITION]

    def _choose_search(self, stop: int) -> None:
        state = self._state
        is_board = state[kernels.SPLITS] and state[kernels.DEEPEST] <= DEEPEST_BOARD
        if stop == kernels.LARGE_VALUE:
            log.debug("taking plain mexes: the Grundy values are too large to guess")
            self._begin_again(None)
        elif self._may_guess and is_board and state[kernels.ROWS] > MOVES_BEFORE_GUESSING:
            log.debug("guessing Grundy values in machine code: the game is short, and splits")
            self._begin_again(Doubts(*(np.zeros(0, kind) for kind in ("i8", "i4", "i8"))))

    def _begin_again(self, doubts: Doubts | None) -> None:
        """Empty the stack for the other search, which keeps the values found so far."""
        path = self._path()
        self._values[path[self._values[path] < KNOWN]] = UNSEEN
        self._state[DEPTH], self._doubts, self._may_guess = 0, doubts, False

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
