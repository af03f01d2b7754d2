"""One solve by tiers: forward to find the positions, and then back to decide them."""

from __future__ import annotations

import contextlib
import math
import os
from collections import defaultdict
from typing import Any

import attrs
import numpy as np

from cgt.core.budget import Budget
from cgt.native.encoding.expander import Job
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.tiers import steps
from cgt.native.tiers.errors import ThinTiers
from cgt.native.tiers.folder import File, Folder, Stored, store
from cgt.native.tiers.steps import Cuts, Outline
from cgt.native.tiers.workers import Workers

Held = tuple[Outline, Any]
"""A run's outline, and its handle."""

# A tier smaller than this is not worth dividing among workers.
_SMALLEST_SHARD = 1 << 13
# Each tier costs a few milliseconds, so a game of very many small ones is better solved whole.
_MANY_TIERS, _THIN_TIER = 200, 5000


@attrs.define
class Tier:
    cuts: Cuts
    shards: list[Any]
    targets: list[int]
    """The tiers that it moves to."""
    counts: list[int] | None = None
    """How many positions have each code, once it is decided."""


class Sweep:
    def __init__(
        self, job: Job, workers: Workers, folder: Folder | None, budget: Budget, *, insist: bool
    ) -> None:
        self._job, self._workers, self._folder, self._budget = job, workers, folder, budget
        self._insist = insist
        self._tiers: dict[int, Tier] = {}
        self._waiting: defaultdict[int, list[Held]] = defaultdict(list)
        self._found = 0

    def solve(self, root: SortedKeys, tier: int) -> dict[int, Tier]:
        self._waiting[tier].append((steps.outline(root), root))
        if self._folder is not None:
            self._resume(self._folder)
        while self._waiting:
            self._explore(min(self._waiting))
            many = len(self._tiers) > max(_MANY_TIERS, self._found // _THIN_TIER)
            if many and not self._insist:
                raise ThinTiers
        for number in sorted(self._tiers, reverse=True):
            if self._tiers[number].counts is None:
                self._decide(number)
        return self._tiers

    def _resume(self, folder: Folder) -> None:
        waiting: defaultdict[int, list[Any]] = defaultdict(list)
        for entry in folder.entries():
            number, shards = entry["tier"], entry["shards"]
            if "counts" in entry:
                self._tiers[number].shards, self._tiers[number].counts = shards, entry["counts"]
                continue
            self._waiting.clear()
            waiting.pop(number, None)
            for target, run in entry["reached"]:
                waiting[target].append(run)
            self._tiers[number] = Tier(_cuts_of([]), shards, entry["targets"])
        groups = [*waiting.values(), *(tier.shards for tier in self._tiers.values())]
        files = [file for group in groups for shard in group for file in shard.files]
        self._workers.fetch(File.check, [(file,) for file in files])
        for target, runs in waiting.items():
            self._waiting[target] = [(steps.outline(run.open()), run) for run in runs]
        for tier in self._tiers.values():
            tier.cuts = _cuts_of([steps.outline(shard.open()) for shard in tier.shards])

    def _runs(self, step: Any, calls: list[tuple[Any, ...]]) -> list[tuple[Any, Held]]:
        """Run a step that makes runs, and return them with their names."""
        return [
            (name, (outline, self._workers.part(result, name)))
            for outlines, result in self._workers.run(step, calls)
            for name, outline in outlines.items()
        ]

    def _merge(self, groups: list[list[Any]], without: list[Any]) -> list[Held]:
        calls = [(group, without) for group in groups]
        return [held for _, held in self._runs(steps.merge, calls)]

    def _reach(self, shards: list[Held], number: int) -> list[tuple[int, Held]]:
        self._found += sum(outline.size for outline, _ in shards)
        self._budget.check(self._found)
        return self._runs(steps.reach, [(self._job, handle, number) for _, handle in shards])

    def _explore(self, number: int) -> None:
        arrivals = self._waiting.pop(number)
        spent = [handle for _, handle in arrivals if isinstance(handle, Stored)]
        shards = self._divide(arrivals)
        del arrivals
        reached = self._reach(shards, number)
        if any(target == number for target, _ in reached):
            shards = self._close(number, shards, reached)
        outlines, targets = [outline for outline, _ in shards], sorted({t for t, _ in reached})
        reached = [(target, held) for target, held in reached if target != number]
        handles = self._keep(f"tier{number}", [handle for _, handle in shards])
        later = self._keep(f"from{number}", [handle for _, (_, handle) in reached])
        for (target, (outline, _)), handle in zip(reached, later, strict=True):
            self._waiting[target].append((outline, handle))
        self._tiers[number] = Tier(_cuts_of(outlines), handles, targets)
        runs = [(target, run) for (target, _), run in zip(reached, later, strict=True)]
        self._note(tier=number, shards=handles, targets=targets, reached=runs)
        for run in spent:
            with contextlib.suppress(OSError):
                os.remove(run.files[0].path)

    def _divide(self, arrivals: list[Held]) -> list[Held]:
        """Merge the runs that have arrived in a tier into shards of about one size."""
        workers, total = self._workers, sum(outline.size for outline, _ in arrivals)
        count = math.ceil(total / workers.shard_size / workers.count) * workers.count
        cuts = _even_cuts([one for one, _ in arrivals], min(count, 1 + total // _SMALLEST_SHARD))
        if not len(cuts.splitters):
            return self._merge([[handle for _, handle in arrivals]], [])
        pieces: defaultdict[int, list[Any]] = defaultdict(list)
        for names, result in workers.run(steps.cut, [(handle, cuts) for _, handle in arrivals]):
            for name in names:
                pieces[name].append(workers.part(result, name))
        return self._merge([pieces[name] for name in sorted(pieces)], [])

    def _close(self, number: int, known: list[Held], reached: list[tuple[int, Held]]) -> list[Held]:
        """Follow the moves within a tier, adding to ``reached``. Return the tier as one shard."""
        latest = reached
        while inside := [handle for target, (_, handle) in latest if target == number]:
            fresh = self._merge([inside], [handle for _, handle in known])
            latest, known = self._reach(fresh, number), known + fresh
            reached += [(target, held) for target, held in latest if target != number]
            # Keeping the runs in falling sizes keeps them few, at little cost in merging.
            while len(known) > 1 and known[-2][0].size < 4 * known[-1][0].size:
                known[-2:] = self._merge([[handle for _, handle in known[-2:]]], [])
        return self._merge([[handle for _, handle in known]], [])

    def _decide(self, number: int) -> None:
        tier, wave = self._tiers[number], self._workers.count
        decided, counts = [], np.zeros(3, np.int64)
        # Only one wave's edges exist at a time.
        for first in range(0, len(tier.shards), wave):
            shards = tier.shards[first : first + wave]
            results = self._workers.run(steps.decide, self._inquire(number, shards))
            counts += np.sum([summary for summary, _ in results], axis=0)
            handles = [self._workers.part(result, None) for _, result in results]
            decided += self._keep(f"tier{number}", handles, first, shards)
        tier.shards, tier.counts = decided, counts.tolist()
        self._note(tier=number, shards=decided, counts=tier.counts)

    def _inquire(self, number: int, shards: list[Any]) -> list[tuple[Any, ...]]:
        """Return each shard with its moves, and with what the later shards say of those."""
        workers, tiers = self._workers, self._tiers
        cuts = {target: tiers[target].cuts for target in tiers[number].targets}
        asked = workers.run(steps.ask, [(self._job, shard, number, cuts) for shard in shards])
        questions: defaultdict[tuple[int, int], dict[int, Any]] = defaultdict(dict)
        for asker, (names, result) in enumerate(asked):
            for name in names:
                questions[name][asker] = workers.part(result, name)
        calls = [(tiers[target].shards[index], keys) for (target, index), keys in questions.items()]
        answers = dict(zip(questions, workers.run(steps.answer, calls), strict=True))
        return [
            (shard, workers.part(result, None), [workers.part(answers[n][1], asker) for n in names])
            for asker, (shard, (names, result)) in enumerate(zip(shards, asked, strict=True))
        ]

    def _keep(
        self, name: str, handles: list[Any], first: int = 0, earlier: list[Any] | None = None
    ) -> list[Any]:
        """Move runs to the folder, if there is one."""
        if self._folder is None:
            return handles
        stems = [self._folder.path / f"{name}_{first + index}" for index in range(len(handles))]
        calls = zip(handles, stems, earlier or [None] * len(handles), strict=True)
        return self._workers.fetch(store, list(calls))

    def _note(self, **entry: Any) -> None:
        if self._folder is not None:
            self._folder.append(entry)


def _cuts_of(shards: list[Outline]) -> Cuts:
    packing = Packing.common(outline.sample.packing for outline in shards)
    firsts = [outline.sample.keys[:1] for outline in shards[1:]]
    return Cuts(packing, np.concatenate([np.zeros(0, packing.dtype), *firsts]))


def _even_cuts(runs: list[Outline], count: int) -> Cuts:
    """Choose where to cut the union of some runs, from their samples."""
    packing = Packing.common(sample.packing for _, sample in runs)
    keys = np.concatenate([packing.convert(sample.keys, sample.packing) for _, sample in runs])
    weights = np.concatenate([np.full(len(s.keys), size / len(s.keys)) for size, s in runs])
    order = np.argsort(keys)
    below = np.cumsum(weights[order])
    places = np.searchsorted(below, below[-1] * np.arange(1, count) / count)
    return Cuts(packing, np.unique(keys[order[places]]))
