"""One solve by tiers: forward to find the positions, and then back to decide them."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.errors import Disagreement, Trapped
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys, distinct
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.resources import Resources
from cgt.native.tiers import backward
from cgt.native.tiers.errors import Rekeyed
from cgt.native.tiers.folder import Folder
from cgt.native.tiers.forward import Forward
from cgt.native.tiers.layer import TieredLayer, read
from cgt.native.tiers.ledger import Arrival, Tier
from cgt.native.tiers.shards import Held, Outline
from cgt.native.tiers.site import Site
from cgt.native.tiers.workers import workers_for

_FOLDER_VERSION = 4
# Each tier costs a few milliseconds, so a game of very many small ones is better solved whole.
_MANY_TIERS, _THIN_TIER = 200, 5000


def sweep_from(
    key: Any, tier: int, compiled: CompiledRules, budget: Budget, resources: Resources
) -> TieredLayer:
    """Solve all that one position reaches."""
    while True:
        rows = compiled.encode_all([key])
        with workers_for(resources, budget) as workers, contextlib.suppress(Rekeyed):
            folder = _folder(compiled, rows[0], resources)
            site = Site(compiled, workers, folder, budget, resources.shard_size)
            tiers = Sweep(site, key, tier, insist=resources.needs_shards).solve()
            return TieredLayer(compiled.codec, tiers, resources, budget)


def _folder(compiled: CompiledRules, row: Array, resources: Resources) -> Folder | None:
    """Name a folder after the compiled rules and the start, so that no other solve has it."""
    if resources.workdir is None:
        return None
    digest, misere = compiled.translation.digest, compiled.expander.job.misere
    identity = repr((_FOLDER_VERSION, digest, misere, row.tolist()))
    return Folder(resources.workdir / hashlib.sha256(identity.encode()).hexdigest()[:20])


class Sweep:
    """Takes the steps in order, from wherever an earlier run left off.

    Wider integers, or a codec with more letters, leave every key as it was. When a codec changes
    the keys, those that are held are converted and sorted afresh. Only the present tier is redone.
    """

    def __init__(self, site: Site, root: Any, tier: int, *, insist: bool) -> None:
        self._site, self._ledger, self._compiled = site, site.ledger, site.compiled
        self._root, self._tier, self._insist = root, tier, insist
        self._forward = Forward(site)

    def solve(self) -> dict[int, Tier]:
        folder, ledger = self._site.folder, self._ledger
        idle = self._compiled.on_rekey
        try:
            if folder is not None:
                self._resume(folder)
            self._compiled.on_rekey = lambda convert: self._rekey(convert, idle)
            self._begin()
            self._explore_all()
            for number in sorted(ledger.tiers, reverse=True):
                if ledger.tiers[number].counts is None:
                    self._decide(number)
        except Disagreement:
            if folder is not None:
                folder.clear()
            raise
        finally:
            self._compiled.on_rekey = idle
        ledger.prune()
        return ledger.tiers

    def _begin(self) -> None:
        """Have the root arrive in its tier, unless that has been begun."""
        ledger, closure = self._ledger, self._ledger.closure
        if not (self._tier in ledger.tiers or (closure and closure.number == self._tier)):
            ledger.waiting[self._tier].append([self._kept(self._compiled.encode_all([self._root]))])

    def _explore_all(self) -> None:
        ledger = self._ledger
        while ledger.waiting or ledger.closure:
            found = self._forward.found
            try:
                self._explore(ledger.closure.number if ledger.closure else min(ledger.waiting))
            except Rekeyed:
                self._forward.found = found
            many = len(ledger.tiers) > max(_MANY_TIERS, self._forward.found // _THIN_TIER)
            if many and not self._insist:
                raise UnsupportedError("they are many and small")

    def _explore(self, number: int) -> None:
        self._forward.explore(number)

    def _decide(self, number: int) -> None:
        backward.decide(self._site, number)

    def _kept(self, rows: Array, tier: int | None = None) -> Held:
        """Return some rows as a run, which is written to the folder if there is one."""
        packing = Packing.of(rows)
        run = SortedKeys(packing, distinct(packing.pack(rows)))
        (out,) = self._site.kept(f"tier{self._tier if tier is None else tier}", 1)
        return Outline.of(run).held(out.put_run(run))

    def _rekey(self, convert: Callable[[Array], Array], others: Callable[..., object]) -> None:
        """Convert the keys that are held, and then have ``others`` convert theirs."""
        ledger, closure = self._ledger, self._ledger.closure
        tiers = {
            number: attrs.evolve(tier, shards=self._converted(number, [tier.shards], convert))
            for number, tier in ledger.tiers.items()
        }
        arrivals = {**ledger.waiting, **({closure.number: closure.levels} if closure else {})}
        waiting = {n: [self._converted(n, several, convert)] for n, several in arrivals.items()}
        others(convert)
        ledger.tiers, ledger.waiting, ledger.closure = tiers, defaultdict(list, waiting), None

    def _converted(
        self, number: int, several: list[Arrival], convert: Callable[[Array], Array]
    ) -> list[Held]:
        runs = []
        for shard in itertools.chain(*several):
            (old,) = self._site.workers.fetch(read, [(shard.handle,)])
            runs.append(self._kept(convert(old.packing.unpack(old.keys)), number))
        return self._site.gather(number, runs)

    def _resume(self, folder: Folder) -> None:
        """Take up the work of earlier runs, except for any of it that is damaged."""
        entries, ledger = folder.entries(), self._ledger
        # Recovering from the same traps leads to the codec that the files are in.
        for entry in (entry for entry in entries if "trap" in entry):
            self._compiled.recover(entry["trap"], np.array(entry["row"], np.uint64))
            if self._compiled.translation.digest != entry["program"]:
                folder.clear()
                raise Rekeyed
        if not ledger.resume(entries, self._site.workers):
            self._retrace(folder)
        ledger.prune()
        self._site.audit([tier.shards[0] for tier in ledger.tiers.values()])

    def _retrace(self, folder: Folder) -> None:
        """Make again the moves that lead from the tiers that are held to those that are not."""
        ledger = self._ledger
        for number, tier in ledger.tiers.items():
            if all(target in ledger.tiers for target in tier.targets):
                continue
            try:
                reached = self._forward.reach_again(number, tier)
            except Trapped:  # These moves were made once without a trap, so nothing can be trusted.
                folder.clear()
                raise Rekeyed from None
            for target, shards in reached.items():
                ledger.waiting[target].append(shards)
        ledger.note_all({})
