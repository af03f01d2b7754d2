"""The verdicts of one game from machine code: by tiers where it has them, and else as a whole."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, UnsupportedError, quote
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.core.sums import Sum
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.errors import Disagreement, Splits
from cgt.native.encoding.questions import Successors
from cgt.native.runtime import loading
from cgt.native.runtime.resources import Resources
from cgt.storage.contents import Contents

if TYPE_CHECKING:
    from cgt.native.graph.engine import Engine
    from cgt.native.tiers.engine import TieredEngine

T = TypeVar("T")

log = logging.getLogger("cgt")


class StrongSolver:
    """Finds the outcome and distance of every position that those asked about can reach."""

    def __init__(self, rules: Rules, budget: Budget, resources: Resources) -> None:
        self._rules, self._budget, self._resources = rules, budget, resources
        self._choose(by_tiers=rules.tier is not None or resources.needs_tiers)

    def prepare(self, keys: Sequence[Any]) -> None:
        """Translate the rules for positions like these, or raise ``UnsupportedError``."""
        if self._engine is None:
            self._by_tiers_if_possible(self._prepare, keys[0])

    def verdicts(self, keys: Sequence[Any]) -> list[tuple[Outcome, int]]:
        return self._by_tiers_if_possible(self._verdicts, keys)

    def counts(self) -> dict[Outcome, int]:
        return self._running().counts()

    def contents(self, key: Any, budget: Budget) -> Contents:
        """Return a position and all that was solved with it, for a file."""
        self.verdicts([key])
        from cgt.native.encoding.export import export

        return export(key, *self._running().sorted_keys(budget), budget)

    def _choose(self, *, by_tiers: bool) -> None:
        question = Successors.of(self._rules, "tier" if by_tiers else None)
        # A workdir is named after the program, which must not then depend on earlier calls.
        reuse = self._resources.workdir is None
        self._compiled = CompiledRules(question, self._rules, self._budget, reuse=reuse)
        self._engine: Engine | TieredEngine | None = None
        self._by_tiers = by_tiers

    def _by_tiers_if_possible(self, ask: Callable[[Any], T], argument: Any) -> T:
        try:
            return ask(argument)
        except (Splits, Disagreement):
            raise
        except UnsupportedError as error:
            if not self._by_tiers or self._resources.needs_tiers:
                raise
            log.debug("compiled does not go by tiers: %s", error)
        self._choose(by_tiers=False)
        return ask(argument)

    def _prepare(self, key: Any) -> None:
        if self._by_tiers and type(key) is not Sum:
            _tier_of(self._rules, key)
        self._compiled.prepare(key)

    def _verdicts(self, keys: Sequence[Any]) -> list[tuple[Outcome, int]]:
        if self._engine is None:
            self._prepare(keys[0])
        return self._running().verdicts(keys)

    def _running(self) -> Engine | TieredEngine:
        if self._engine is None:
            self._engine = self._tiered_engine() if self._by_tiers else self._whole_engine()
        return self._engine

    def _whole_engine(self) -> Engine:
        loading.load(self._budget, "cgt.native.graph.engine")
        from cgt.native.graph.engine import Engine

        return Engine(self._compiled, self._budget, self._resources.cores)

    def _tiered_engine(self) -> TieredEngine:
        loading.load(self._budget, "cgt.native.tiers.engine")
        from cgt.native.tiers.engine import TieredEngine

        tier_of = functools.partial(_tier_of, self._rules)
        return TieredEngine(self._compiled, tier_of, self._budget, self._resources)


def _tier_of(rules: Rules, key: Any) -> int:
    if type(key) is Sum:
        raise Splits("a Sum has no tier")
    tier = None if rules.tier is None else rules.tier(key)
    if tier is None:
        raise UnsupportedError(f"{rules.name} has no tier(), which a workdir or a cluster needs")
    if not isinstance(tier, int):
        raise RulesError(f"tier({quote(key)}) returned {quote(tier)}, not an integer")
    return int(tier)
