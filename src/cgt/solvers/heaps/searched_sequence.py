"""The Grundy values of any rules on one heap."""

from __future__ import annotations

from cgt.core.budget import Budget
from cgt.core.period import Period
from cgt.core.rules import Rules
from cgt.solvers.grundy.adaptive import AdaptiveValues
from cgt.solvers.heaps.sequence import HeapSequence


class SearchedSequence(HeapSequence):
    """Nothing is known of the rules, so no theorem applies."""

    fewest_to_observe = 4096
    known_period: Period | None = None

    def __init__(self, rules: Rules, budget: Budget) -> None:
        super().__init__("L")
        self._admit = rules.admit
        self._values = AdaptiveValues(rules, budget, rules.formula())

    def advance(self, stop: int, budget: Budget) -> None:
        self.values[self.size] = self._values.of(self._admit(self.size))
        self.size += 1

    def period(self, budget: Budget) -> Period:
        return self.known_period or super().period(budget)

    def prove(self) -> None:
        return None

    def is_beyond_proof(self, period: Period) -> bool:
        return True
