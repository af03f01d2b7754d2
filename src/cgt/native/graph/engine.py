"""A table of solved positions, filled by holding the whole graph of the game."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from cgt.compiler import Codec
from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, Outcome
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.graph import retrograde
from cgt.native.graph.exploration import Exploration
from cgt.native.graph.index import Index
from cgt.native.runtime import arrays

# After a search this large, the hash table makes way for the reversed edges.
_LARGE = 1 << 19


class Engine:
    """Solves positions by listing all that they reach. Later questions add to the same table."""

    def __init__(self, compiled: CompiledRules, budget: Budget, threads: int) -> None:
        self._compiled, self._budget, self._threads = compiled, budget, threads
        self._index = Index(compiled.codec.lanes, budget)
        self._codes = np.zeros(0, np.uint8)
        self._distances = np.zeros(0, np.uint32)
        self._solved = 0
        self._find: Callable[[list[int]], int] | None = None
        # Edges and verdicts go by id, so a new codec touches nothing but the index.
        compiled.on_rekey = self._index.rekey

    def verdicts(self, keys: Sequence[Any]) -> list[tuple[Outcome, int]]:
        if len(keys) == 1 and (node := self._find_quickly(keys[0])) >= 0:
            return [(BY_CODE[self._codes[node]], int(self._distances[node]))]
        self._find = None
        rows = self._compiled.encode_all(keys)
        nodes = self._index.find_all(rows)
        if nodes.min() < 0:
            try:
                nodes = self._index.add_all(rows)
                self._extend()
            except BaseException:
                self._index.truncate(self._solved)
                raise
        outcomes = map(BY_CODE.__getitem__, self._codes[nodes].tolist())
        return list(zip(outcomes, self._distances[nodes].tolist(), strict=True))

    def _find_quickly(self, key: Any) -> int:
        """Return the id of a solved position. If it is -1, the position may yet be solved."""
        if self._find is None and self._solved:
            self._find = self._index.finder()
        if self._find is None or (lanes := self._compiled.codec.encode(key)) is None:
            return -1
        return self._find(lanes)

    def counts(self) -> dict[Outcome, int]:
        codes = self._codes[: self._solved]
        return {one: int(np.count_nonzero(codes == BY_CODE.index(one))) for one in Outcome}

    def sorted_keys(self, budget: Budget) -> tuple[Codec, Packing, list[Iterator[SortedKeys]]]:
        """Return the codec and a packing of every position, and the positions as sorted streams."""
        runs = []
        for start, stop in arrays.chunks(budget, self._solved):
            budget._reserve(64 * (stop - start))
            rows = self._index.rows(start, stop)
            packing = Packing.of(rows)
            order = np.argsort(keys := packing.pack(rows))
            verdicts = self._distances[start:stop] << 2 | self._codes[start:stop]
            runs.append(SortedKeys(packing, keys[order], verdicts[order]))
        packing = Packing.common(run.packing for run in runs)
        return self._compiled.codec, packing, [iter([run]) for run in runs]

    def _extend(self) -> None:
        """Solve the positions just added to the index, and all that they reach."""
        first, budget, index = self._solved, self._budget, self._index
        graph = Exploration(index, self._compiled, budget, first).run(self._threads)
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
