"""A table of solved positions, filled by holding the whole graph of the game."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, Outcome
from cgt.native.encoding.expander import Expander, Job
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.graph import retrograde
from cgt.native.graph.exploration import Exploration
from cgt.native.graph.index import Index
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array

# After a search this large, the hash table makes way for the reversed edges.
_LARGE = 1 << 19


class Engine:
    def __init__(self, job: Job, budget: Budget, threads: int) -> None:
        self._budget = budget
        self._threads = threads
        self._expander = Expander(job, budget)
        self._index = Index(job.lanes, budget)
        self._codes = np.zeros(0, np.uint8)
        self._distances = np.zeros(0, np.uint32)
        self._solved = 0

    def verdict(self, row: Array, tier: int | None) -> tuple[Outcome, int]:
        node = self._index.find(row, self._expander.batch)
        if node < 0:
            node = self._solved
            try:
                self._extend(row)
            except BaseException:
                self._index.truncate(self._solved)
                raise
        return BY_CODE[self._codes[node]], int(self._distances[node])

    def counts(self) -> dict[Outcome, int]:
        codes = self._codes[: self._solved]
        return {one: int(np.count_nonzero(codes == BY_CODE.index(one))) for one in Outcome}

    def sorted_keys(self, budget: Budget) -> tuple[Packing, list[Iterator[SortedKeys]]]:
        """Return a packing that holds every position, and the positions as sorted streams."""
        runs = []
        for start, stop in arrays.chunks(budget, self._solved):
            budget._reserve(64 * (stop - start))
            rows = self._index.rows(start, stop)
            packing = Packing.of(rows)
            order = np.argsort(keys := packing.pack(rows))
            verdicts = self._distances[start:stop] << 2 | self._codes[start:stop]
            runs.append(SortedKeys(packing, keys[order], verdicts[order]))
        return Packing.common(run.packing for run in runs), [iter([run]) for run in runs]

    def _extend(self, root: Array) -> None:
        first, budget, index = self._solved, self._budget, self._index
        index.find(root, self._expander.batch, add=True)
        graph = Exploration(index, self._expander, budget, first).run(self._threads)
        size = index.size
        if size - first > max(_LARGE, first):
            index.drop_slots()
        earlier = self._codes[:first], self._distances[:first]
        codes, distances = retrograde.decide(budget, graph, *earlier, self._threads)
        if first == 0:
            self._codes, self._distances = codes, distances
        else:
            self._codes = arrays.grown(budget, self._codes, first, size)
            self._distances = arrays.grown(budget, self._distances, first, size)
            self._codes[first:size], self._distances[first:size] = codes, distances
        self._solved = size
