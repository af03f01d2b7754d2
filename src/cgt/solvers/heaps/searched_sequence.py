"""The Grundy values of any rules on one heap."""

from __future__ import annotations

from array import array

from cgt.core.budget import Budget
from cgt.core.period import Period
from cgt.core.rules import Rules
from cgt.solvers.grundy.adaptive import AdaptiveValues
from cgt.solvers.heaps.sequence import HeapSequence

_LARGEST_BATCH = 1 << 12


class SearchedSequence(HeapSequence):
    """Nothing is known of the rules, so no theorem applies."""

    fewest_to_observe = 4096
    known_period: Period | None = None

    def __init__(self, rules: Rules, budget: Budget) -> None:
        super().__init__("L")
        self._admit = rules.admit
        self._values = AdaptiveValues(rules, budget, rules.formula())

    def advance(self, stop: int, budget: Budget) -> None:
        stop = min(stop, self.size + 1 + min(self.size // 64, _LARGEST_BATCH))
        heaps = list(map(self._admit, range(self.size, stop)))
        self.values[self.size : stop] = array(self.values.typecode, self._values.of_all(heaps))
        self.size = stop

    def period(self, budget: Budget) -> Period:
        return self.known_period or super().period(budget)

    def prove(self) -> None:
        return None

    def is_beyond_proof(self, period: Period) -> bool:
        return True
