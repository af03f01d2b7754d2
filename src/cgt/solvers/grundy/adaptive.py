"""Grundy values by whichever method suits a game, once it has proved large."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError
from cgt.core.formula import Formula
from cgt.core.rules import Rules
from cgt.core.sums import Sum
from cgt.native.runtime import loading
from cgt.solvers.grundy.depth_first import GrundyValues
from cgt.solvers.grundy.nimber_search import NimberSearch
from cgt.solvers.policy import log

if TYPE_CHECKING:
    from cgt.native.grundy.table import CompiledValues

# About what compiling costs, in moves of the interpreter: the first time, and once LLVM is loaded.
_MANY_MOVES, _MANY_MOVES_WHEN_LOADED = 200_000, 20_000
# Play on a board is short. A deeper game is one on heaps, where nearly every value is needed.
_DEEPEST_BOARD = 64
_SAMPLE = 200


class _ProvedLarge(Exception):
    pass


def compiled_values(rules: Rules, budget: Budget) -> CompiledValues:
    from cgt.native.grundy.table import CompiledValues

    return CompiledValues(rules, budget)


class AdaptiveValues(GrundyValues):
    """Takes plain mexes at first, then changes to machine code or else to lazy search."""

    def __init__(self, rules: Rules, budget: Budget, formula: Formula[Any, Any] | None) -> None:
        super().__init__(rules, budget, formula)
        self._faster: CompiledValues | NimberSearch | None = None
        self._chosen = False
        self._moves = 0
        self._depth = 0

    def _search(self, root: Any) -> int:
        if self._faster is None:
            self._began = self._budget._moves
            try:
                return super()._search(root)
            except _ProvedLarge:
                pass
            finally:
                self._moves += self._budget._moves - self._began
        assert self._faster is not None
        try:
            known = self._known(root)
            return self._faster.value(root) if known is None else known
        except UnsupportedError as error:
            log.debug("interpreting Grundy values: %s", error)
            self._faster = None
        return super()._search(root)

    def _known(self, key: Any) -> int | None:
        value = self._values.get(key)
        return self.by_formula(key) if value is None else value

    def _watch(self, root: Any, depth: int) -> None:
        self._depth = max(self._depth, depth)
        many = (
            _MANY_MOVES_WHEN_LOADED if loading.is_loaded("cgt.native.runtime.jit") else _MANY_MOVES
        )
        if not self._chosen and self._moves + self._budget._moves - self._began > many:
            self._chosen = True
            self._faster = self._choose(root)
            if self._faster is not None:
                raise _ProvedLarge

    def _choose(self, root: Any) -> CompiledValues | NimberSearch | None:
        compiled = compiled_values(self._rules, self._budget)
        try:
            compiled.prepare(root)
        except UnsupportedError as error:
            log.debug("interpreting Grundy values: %s", error)
        else:
            log.debug("compiling Grundy values: the game has proved large")
            return compiled
        if self._depth > _DEEPEST_BOARD or not self._splits():
            return None
        log.debug("asking for Grundy values lazily: the game is large, short, and splits")
        return NimberSearch(self._rules, self._budget, self._known)

    def _splits(self) -> bool:
        latest = itertools.islice(reversed(self._values), _SAMPLE)
        moves = (itertools.islice(self._rules.normal_moves(one), _SAMPLE) for one in latest)
        return any(type(move) is Sum for move in itertools.chain.from_iterable(moves))
