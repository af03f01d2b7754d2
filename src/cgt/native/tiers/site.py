"""What the steps of a sweep share: the rules, the workers, the folder, and how much fits where."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, quote
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.errors import Trapped
from cgt.native.encoding.packing import Packing
from cgt.native.runtime.arrays import Array
from cgt.native.tiers import shards
from cgt.native.tiers.errors import LowersTier, Rekeyed
from cgt.native.tiers.folder import Folder
from cgt.native.tiers.ledger import Ledger
from cgt.native.tiers.shards import Cuts, Held, handles_of, size_of
from cgt.native.tiers.tasks import Output, Result, Span
from cgt.native.tiers.workers import Calls, Workers

# A tier smaller than this is not worth dividing among workers.
_SMALLEST_SHARD = 1 << 13
# Shards of this size sort fastest. They grow when a tier would have too many for each worker.
_BEST_SHARD, _SHARDS_PER_WORKER = 1 << 19, 48
# What a task takes for each move, and for each word of a key; and the share of memory for that.
_BYTES_PER_MOVE, _TASKS_SHARE = 64, 0.25
# A task cannot be stopped while it sorts, and this many moves take a fraction of a second.
_MOST_MOVES = 1 << 25


class Site:
    """Runs tasks, decides where their results go, and sizes the shards."""

    def __init__(
        self,
        compiled: CompiledRules,
        workers: Workers,
        folder: Folder | None,
        budget: Budget,
        shard_size: int | None,
    ) -> None:
        self.compiled, self.workers, self.folder, self.budget = compiled, workers, folder, budget
        self.ledger = Ledger(folder)
        self._given_size = shard_size
        self.degree = 8.0
        """How many moves a position has had lately."""

    def kept(self, name: str, count: int) -> list[Output]:
        """Return the outputs of some tasks whose results the journal is to name."""
        return self._outputs(name, count, is_scratch=False)

    def scratch(self, count: int, *, on_disk: bool) -> list[Output]:
        """Return the outputs of some tasks whose results last only for one step."""
        return self._outputs("scratch", count, is_scratch=True) if on_disk else [Output()] * count

    def _outputs(self, name: str, count: int, *, is_scratch: bool) -> list[Output]:
        if self.folder is None:
            return [Output()] * count
        # A task of a run that was stopped may still be writing, so no name is used twice.
        stem = self.folder.path / f"{name}_{os.urandom(4).hex()}"
        return [Output(stem.with_name(f"{stem.name}_{n}"), is_scratch) for n in range(count)]

    def waves_for(self, size: float) -> float:
        """Return into how many parts so many bytes of scratch must be cut to stay off the disk."""
        if self.folder is None:
            return 1
        return (
            math.inf if self.workers.is_remote else math.ceil(2 * size / (1 + self.budget._room()))
        )

    def most_moves(self, packing: Packing) -> int:
        """Return how many moves one task has the memory for."""
        return int(_TASKS_SHARE * self.workers.memory / (_BYTES_PER_MOVE * packing.words))

    def largest_shard(self, packing: Packing) -> int:
        affordable = int(min(self.most_moves(packing), _MOST_MOVES) / (1 + self.degree))
        return self._given_size or max(_SMALLEST_SHARD, affordable)

    def expand(self, task: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        """Run a task that calls the machine code, again after each trap that can be mended."""
        compiled = self.compiled
        while True:
            try:
                return self.workers.run(task, [(compiled.expander.job, *one) for one in calls])
            except LowersTier as error:
                position = quote(compiled.decode(error.args[0]))
                raise RulesError(f"a move from {position} lowers tier(), which none may") from None
            except Trapped as trapped:
                trap, row = trapped.args
            codec = compiled.codec
            compiled.recover(trap, row)
            entry = {"trap": trap, "row": row.tolist(), "program": compiled.translation.digest}
            if not compiled.codec.keeps_keys_of(codec):
                self.ledger.note_all(entry)
                raise Rekeyed
            self.ledger.note_trap(entry)

    def audit(self, runs: Sequence[Held]) -> None:
        def rows() -> Array:
            samples = [run.sample for run in runs[:: 1 + len(runs) // 4]]
            return np.concatenate([sample.packing.unpack(sample.keys) for sample in samples])

        if runs:
            self.compiled.audit(rows)

    def runs_of(self, results: list[tuple[Any, Any]]) -> list[tuple[Any, Held]]:
        """Return the runs that some tasks have made, with their names."""
        return [
            (name, outline.held(self.workers.part(result, name)))
            for outlines, result in results
            for name, outline in outlines.items()
        ]

    def gather(
        self, tier: int, runs: list[Held], without: Sequence[Held] = (), count: int | None = None
    ) -> list[Held]:
        """Merge some runs into shards of about one size, less the positions of some others."""
        packing = Packing.common(run.sample.packing for run in (*runs, *without))
        cuts = Cuts.even(runs, count or self._count(size_of(runs), size_of(without), packing))
        pairs = zip(self._spans(runs, cuts), self._spans(without, cuts), strict=True)
        calls = [(spans, known, packing) for spans, known in pairs if spans]
        outputs = self.kept(f"tier{tier}", len(calls))
        calls = [(*call, out) for call, out in zip(calls, outputs, strict=True)]  # type: ignore[misc]
        return [shard for _, shard in self.runs_of(self.workers.run(shards.merge, calls))]

    def _count(self, size: int, known: int, packing: Packing) -> int:
        if self._given_size is not None:
            return -(-size // self._given_size)
        if size + known // 64 < _SMALLEST_SHARD:
            return 1
        workers = self.workers.count
        best = max(_BEST_SHARD, size // (_SHARDS_PER_WORKER * workers))
        count = math.ceil(size / min(best, self.largest_shard(packing)) / workers) * workers
        return min(count, 1 + (size + known // 64) // _SMALLEST_SHARD)

    def _spans(self, runs: Sequence[Held], cuts: Cuts) -> list[list[Span]]:
        if cuts.count_of_shards == 1:
            bounds = [[0, run.size] for run in runs]
        else:
            bounds = self.workers.fetch(shards.bounds_in, [(run.handle, cuts) for run in runs])
        return self.workers.exchange(handles_of(runs), bounds, cuts.count_of_shards)
