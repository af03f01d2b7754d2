"""Listing every position that a new one reaches, with their moves."""

from __future__ import annotations

import threading
from collections import deque
from concurrent.futures import Future

import numpy as np

from cgt.core.budget import Budget
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.packing import Layout
from cgt.native.graph import kernels
from cgt.native.graph.index import Index
from cgt.native.graph.kernels import Graph, Unknown
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads

_EDGES_AT_ONCE = 1 << 18
_FEWEST_TO_SHARE = 1 << 15


class Exploration:
    """A breadth-first search, whose queue is the index itself.

    While the queue is long, other threads expand stretches of it and look the moves up. This one
    adds the few that they did not find, in order, so the ids are the same for any number of them.
    """

    def __init__(self, index: Index, compiled: CompiledRules, budget: Budget, first: int) -> None:
        self._index, self._compiled, self._budget = index, compiled, budget
        self._first = self._done = self._audited = first
        self._edges = 0
        self._graph = Graph(np.zeros(1, np.uint32), np.zeros(1, np.uint8), np.zeros(0, np.uint32))

    def run(self, threads: int) -> Graph:
        index, widest = self._index, _FEWEST_TO_SHARE if threads > 1 else 1 << 62
        with Threads(threads, self._budget) as pool:
            while self._done < index.size:
                if self._alone(widest) and index.size - self._done > widest:
                    self._together(pool)
        size, graph = index.size - self._first, self._graph
        return Graph(graph.degrees[:size], graph.codes[:size], graph.edges[: self._edges])

    def _alone(self, widest: int) -> bool:
        """Take one step. Tell whether it went well, or else deal with what stopped it."""
        index, expander, graph, first = (
            self._index,
            self._compiled.expander,
            self._graph,
            self._first,
        )
        room = min(index.room, first + len(graph.degrees), first + len(graph.codes))
        tables = index.layout, index.slots, index.keys, room, graph, index.fitted(expander.batch)
        stop, moves, self._done, index.size, self._edges = kernels.explore(
            expander.machine, *tables, first, self._done, index.size, self._edges, widest
        )
        self._pause()
        if stop == kernels.NEEDS_ROOM:
            self._make_room(moves, moves)
        elif stop == kernels.NEEDS_LAYOUT:
            index.repack(expander.batch.moves[:moves])
        elif stop != kernels.PAUSED:
            self._compiled.recover(stop, index.rows(self._done, self._done + 1)[0])
        return stop == kernels.PAUSED

    def _pause(self) -> None:
        self._budget.check(self._index.size - self._first)
        self._compiled.audit(self._recent_rows)

    def _recent_rows(self) -> Array:
        """Return some of the positions that have been expanded since the last audit."""
        start, self._audited = self._audited, self._done
        return self._index.sample(start, self._done)

    def _make_room(self, positions: int, edges: int) -> None:
        self._index.make_room(positions)
        used, needed = self._done - self._first, self._index.size + positions - self._first
        sizes = (used, needed), (used, needed), (self._edges, self._edges + edges)
        self._graph = Graph(
            *(
                arrays.grown(self._budget, array, *size, move=True)
                for array, size in zip(self._graph, sizes, strict=True)
            )
        )

    def _together(self, pool: Threads) -> None:
        """Share out the queue, until it runs short or a survey meets something unusual."""
        index, start, local = self._index, self._done, threading.local()
        surveys: deque[tuple[int, Future[tuple[Graph, Unknown]]]] = deque()
        while True:
            degree = 1 + self._edges // max(1, self._done - self._first)
            while len(surveys) < 2 * pool.count and index.size - start > _FEWEST_TO_SHARE // 8:
                count = min(index.size - start, 1 + _EDGES_AT_ONCE // degree)
                table = index.layout, index.slots, index.keys, index.size
                room = 2 * count * degree + len(self._compiled.expander.batch.moves)
                surveys.append((count, pool.submit(self._survey, local, table, start, count, room)))
                start += count
            if not surveys:
                return
            count, future = surveys.popleft()
            if self._admit(*pool.result(future)) < count:
                for _, later in surveys:
                    if not later.cancel():
                        pool.result(later)
                return

    def _survey(
        self,
        local: threading.local,
        table: tuple[Layout, Array, Array, int],
        start: int,
        count: int,
        room: int,
    ) -> tuple[Graph, Unknown]:
        if not hasattr(local, "expander"):
            local.expander = self._compiled.expander.twin()
        piece = Graph(np.empty(count, np.uint32), np.empty(count, np.uint8), np.empty(room, "u4"))
        keys = np.empty((room, self._index.keys.shape[1]), np.uint64)
        unknown = Unknown(keys, np.empty(room, np.uint64), np.empty(room, np.uint32))
        machine, batch = local.expander.machine, self._index.fitted(local.expander.batch)
        done, edges, missed = kernels.survey(machine, *table, batch, start, piece, unknown)
        found = Graph(piece.degrees[:done], piece.codes[:done], piece.edges[:edges])
        return found, Unknown(*(array[:missed] for array in unknown))

    def _admit(self, piece: Graph, unknown: Unknown) -> int:
        index, count = self._index, len(unknown.edges)
        self._make_room(count, len(piece.edges))
        ids = np.empty(count, np.int64)
        batch = self._compiled.expander.batch._replace(
            keys=unknown.keys, hashes=unknown.hashes, ids=ids
        )
        index.size = kernels.locate(index.slots, index.keys, index.size, batch, count, True)
        kernels.fill_in(piece.edges, unknown.edges, ids)
        starts = (self._done - self._first,) * 2 + (self._edges,)
        for whole, part, start in zip(self._graph, piece, starts, strict=True):
            whole[start : start + len(part)] = part
        self._done, self._edges = self._done + len(piece.codes), self._edges + len(piece.edges)
        self._pause()
        return len(piece.codes)
