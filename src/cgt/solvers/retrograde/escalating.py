"""Retrograde analysis in the interpreter until a game proves large, then in machine code."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from cgt.core.analysis import Analysis
from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.solvers import policy
from cgt.solvers.policy import log
from cgt.solvers.retrograde.compiled_table import CompiledTable
from cgt.solvers.retrograde.minimax import DictTable
from cgt.solvers.retrograde.tabulated import Tabulated

if TYPE_CHECKING:
    from cgt.storage.contents import Contents


class EscalatingTable:
    """A table that is a dict until the search has gone on long enough to pay for compiling."""

    def __init__(self, rules: Rules, budget: Budget, *, stop_at_sums: bool = False) -> None:
        self._budget = budget
        self._interpreted = DictTable(rules, budget)
        self._interpreted.stop_at_sums = stop_at_sums
        self._compiled = CompiledTable(rules, budget)
        self._last: DictTable | CompiledTable = self._interpreted
        self._declined = False

    @property
    def name(self) -> str:
        return self._last.name

    def counts(self) -> dict[Outcome, int]:
        return self._last.counts()

    def contents(self, key: Any, budget: Budget) -> Contents:
        self.verdict(key)
        return self._last.contents(key, budget)

    def verdict(self, key: Any) -> tuple[Outcome, int]:
        if self._last is self._interpreted:
            try:
                return self._interpret(key)
            except policy.ProvedLarge:
                log.debug("using compiled: the game has proved large")
        try:
            self._last = self._compiled
            return self._compiled.verdict(key)
        except UnsupportedError as error:
            self._decline(str(error))
        return self._interpret(key)

    def _interpret(self, key: Any) -> tuple[Outcome, int]:
        self._last = self._interpreted
        began = self._budget._moves, self._budget._seconds()
        self._interpreted.watch = functools.partial(self._watch, key, *began)
        return self._interpreted.verdict(key)

    def _watch(self, key: Any, moves: int, seconds: float) -> None:
        # Each search is judged alone, since the interpreter is the quicker at many small ones.
        budget = self._budget
        large = (
            budget._moves - moves > policy.MANY_MOVES
            or budget._seconds() - seconds > policy.MANY_SECONDS
        )
        if large and not self._declined:
            refusal = self._compiled.refusal(key)
            if refusal is None:
                raise policy.ProvedLarge
            self._decline(refusal)

    def _decline(self, reason: str) -> None:
        log.debug("using minimax: compiled declines: %s", reason)
        self._declined = True


class OutcomeOnlyAnalysis(Analysis):
    """An analysis that finds winners only, and so leaves distances and counts to a full search."""

    @functools.cached_property
    def _measured(self) -> Tabulated:
        return Tabulated(self.rules, self.budget, EscalatingTable)

    def distance(self, position: Any) -> int | None:
        return self._measured.distance(position)

    def counts(self, position: Any) -> dict[Outcome, int]:
        return self._measured.counts(position)
