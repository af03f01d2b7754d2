"""A table of solved positions, kept as tiers."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, Outcome, unpack_verdict
from cgt.native.encoding.expander import Job
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.resources import Resources
from cgt.native.tiers import steps
from cgt.native.tiers.folder import Folder, Stored
from cgt.native.tiers.sweep import Sweep, Tier
from cgt.native.tiers.workers import workers_for

_FOLDER_VERSION = 1


class TieredEngine:
    """Holds one solve for each position that no earlier solve reached."""

    def __init__(self, job: Job, budget: Budget, resources: Resources) -> None:
        self._job, self._budget, self._resources = job, budget, resources
        self._solves: list[dict[int, Tier]] = []
        self._last: dict[int, Tier] = {}

    def verdict(self, row: Array, tier: int | None) -> tuple[Outcome, int]:
        assert tier is not None
        rows = row.reshape(1, -1).copy()
        for self._last in self._solves:  # noqa: B020
            if tier in self._last and (found := self._find(self._last[tier], rows)) is not None:
                return unpack_verdict(found)
        resources, packing = self._resources, Packing.of(rows)
        with workers_for(resources.cores, resources.client, self._budget) as workers:
            options = self._folder(row), self._budget
            sweep = Sweep(self._job, workers, *options, insist=resources.needs_tiers)
            self._solves.append(sweep.solve(SortedKeys(packing, packing.pack(rows)), tier))
        return self.verdict(row, tier)

    def counts(self) -> dict[Outcome, int]:
        counts = [tier.counts or [] for tier in self._last.values()]
        return {one: sum(some[BY_CODE.index(one)] for some in counts) for one in Outcome}

    def sorted_keys(self, budget: Budget) -> tuple[Packing, list[Iterator[SortedKeys]]]:
        tiers = self._last.values()
        streams = [
            (self._call(budget, steps.read, shard) for shard in tier.shards) for tier in tiers
        ]
        return Packing.common(tier.cuts.packing for tier in tiers), list(streams)

    def _find(self, tier: Tier, rows: Array) -> int | None:
        if not tier.cuts.packing.holds(Packing.of(rows)):
            return None
        key = tier.cuts.packing.pack(rows)
        shard = tier.shards[np.searchsorted(tier.cuts.splitters, key, "right").item()]
        found: int | None = self._call(self._budget, steps.look_up, shard, key)
        return found

    def _call(self, budget: Budget, step: Callable[..., Any], shard: Any, *arguments: Any) -> Any:
        if isinstance(shard, SortedKeys | Stored):
            return step(shard, *arguments)
        with workers_for(1, self._resources.client, budget) as workers:
            return workers.fetch(step, [(shard, *arguments)])[0]

    def _folder(self, row: Array) -> Folder | None:
        """Name a folder after the compiled rules and the start, so that no other solve has it."""
        if self._resources.workdir is None:
            return None
        job, program = self._job, self._job.program
        identity = repr(
            (_FOLDER_VERSION, program.text, program.constants, job.misere, row.tolist())
        )
        return Folder(self._resources.workdir / hashlib.sha256(identity.encode()).hexdigest()[:20])
