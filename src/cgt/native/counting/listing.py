"""The graph of a game, in arrays, as far as its plays are to be counted."""

from __future__ import annotations

from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.native.counting import listing_kernels as kernels
from cgt.native.counting.listing_kernels import EDGES, LEVEL_END, NEXT, TOP, Links
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.graph.numbering import Numbering, Tables
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array


class CompiledListing:
    """Numbers the positions that one root leads to, and keeps their moves. The root is 0."""

    def __init__(self, compiled: CompiledRules, root: Any, budget: Budget) -> None:
        self._numbering, self._budget = Numbering(compiled, budget), budget
        self._numbering.add([root])
        self._links = Links(np.zeros(1, np.uint8), np.zeros((1, 2), np.int64), np.zeros(0, "u4"))
        self._state = np.zeros(kernels.WORDS, np.int64)
        self._state[[TOP, LEVEL_END]] = 1

    def graph(self) -> tuple[Array, Array]:
        """Return the spans and the edges, as ``Links`` describes them."""
        return self._links.spans[: self._numbering.size], self._links.edges[: self._state[EDGES]]

    def list_to_depth(self, deepest: int) -> None:
        """Expand every position that is at most ``deepest`` plies from the root."""
        while self._state[NEXT] < self._state[LEVEL_END]:
            self._resume(kernels.list_to_depth(*self._arguments(), deepest))

    def list_acyclic(self) -> list[Any]:
        """Expand every position and return nothing, or return a cycle, without its closing step."""
        stack = np.zeros((1, 2), np.uint32)
        while top := int(self._state[TOP]):
            stack = arrays.grown(self._budget, stack, top, self._numbering.room + 1, move=True)
            stop = kernels.list_acyclic(*self._arguments(), stack)
            if stop == kernels.CYCLE:
                *path, again = stack[: self._state[TOP], 0].tolist()
                return self._numbering.positions_of(path[path.index(again) :])
            self._resume(stop)
        return []

    def _arguments(self) -> tuple[Tables, Links, Array]:
        """Make room for all that the next kernel may add, and return its first arguments."""
        budget, numbering, edges = self._budget, self._numbering, int(self._state[EDGES])
        nodes = numbering.size, numbering.room
        self._links = Links(
            arrays.grown(budget, self._links.status, *nodes, move=True),
            arrays.grown(budget, self._links.spans, *nodes, move=True),
            arrays.grown(budget, self._links.edges, edges, edges + numbering.most_rows, move=True),
        )
        return numbering.tables(), self._links, self._state

    def _resume(self, stop: int) -> None:
        self._budget.check(self._numbering.size)
        self._numbering.resume(stop)
