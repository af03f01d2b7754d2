"""The verdicts of one game from machine code: by tiers where it has them, and else as a whole."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, UnsupportedError, quote
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.native.compiler.expansion import Expansion, ExpansionWithTiers
from cgt.native.encoding.builds import Build, Builds
from cgt.native.runtime.resources import Resources
from cgt.native.tiers.errors import LowersTier, ThinTiers
from cgt.storage.contents import Contents

if TYPE_CHECKING:
    from cgt.native.encoding.expander import Job

_KERNELS = ("cgt.native.graph.engine",)
log = logging.getLogger("cgt")


class StrongSolver:
    def __init__(self, rules: Rules, budget: Budget, resources: Resources) -> None:
        self._rules, self._budget, self._resources = rules, budget, resources
        self._by_tiers = rules.tier is not None or resources.needs_tiers
        self._whole = Builds(rules, budget, Expansion, _KERNELS, self._whole_engine)
        kernels = (*_KERNELS, "cgt.native.tiers.engine")
        self._tiered = Builds(rules, budget, ExpansionWithTiers, kernels, self._tiered_engine)
        self._last: Any = None

    def prepare(self, keys: Sequence[Any]) -> None:
        self._prepare(keys[0])

    def verdicts(self, keys: Sequence[Any]) -> list[tuple[Outcome, int]]:
        return [self.verdict(key) for key in keys]

    def _prepare(self, key: Any) -> Build[Any]:
        """Translate the rules for positions like this one, or raise ``UnsupportedError``."""
        if self._by_tiers:
            try:
                self._tier(key)
                return self._tiered.prepare(key)
            except UnsupportedError as error:
                self._give_up_tiers(error)
        return self._whole.prepare(key)

    def verdict(self, key: Any) -> tuple[Outcome, int]:
        if self._by_tiers:
            try:
                return self._verdict_by_tiers(key)
            except UnsupportedError as error:
                self._give_up_tiers(error)
        return self._ask(self._whole, key, None)

    def counts(self) -> dict[Outcome, int]:
        counts: dict[Outcome, int] = self._last.counts()
        return counts

    def contents(self, key: Any, budget: Budget) -> Contents:
        """Return a position and all that was solved with it, for a file."""
        self.verdict(key)
        from cgt.native.encoding.export import export

        packing, streams = self._last.sorted_keys(budget)
        return export(key, self._prepare(key), packing, streams, budget)

    def _ask(self, builds: Builds[Any], key: Any, tier: int | None) -> tuple[Outcome, int]:
        self._last, verdict = builds.run(key, lambda one, row: (one, one.verdict(row, tier)))
        return verdict  # type: ignore[no-any-return]

    def _verdict_by_tiers(self, key: Any) -> tuple[Outcome, int]:
        try:
            return self._ask(self._tiered, key, self._tier(key))
        except ThinTiers:
            raise UnsupportedError("they are many and small") from None
        except LowersTier as error:
            position = quote(self._tiered.prepare(key).position(error.args[0]))
            raise RulesError(f"a move from {position} lowers tier(), which none may") from None

    def _tier(self, key: Any) -> int:
        tier = None if self._rules.tier is None else self._rules.tier(key)
        if tier is None:
            raise UnsupportedError(
                f"{self._rules.name} has no tier(), which a workdir or a cluster needs"
            )
        if not isinstance(tier, int):
            raise RulesError(f"tier({quote(key)}) returned {quote(tier)}, not an integer")
        return int(tier)

    def _give_up_tiers(self, error: UnsupportedError) -> None:
        if self._resources.needs_tiers:
            raise error
        log.debug("compiled does not go by tiers: %s", error)
        self._by_tiers = False

    def _whole_engine(self, job: Job) -> Any:
        from cgt.native.graph.engine import Engine

        return Engine(job, self._budget, self._resources.cores)

    def _tiered_engine(self, job: Job) -> Any:
        from cgt.native.runtime import jit
        from cgt.native.tiers.engine import TieredEngine

        jit.load((job.program.text,))  # Here, so that the threads do not each compile it.
        return TieredEngine(job, self._budget, self._resources)
