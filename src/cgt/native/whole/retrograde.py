"""Working back from the endings, over a log of edges.

There are two ways. A *pass* reads the whole log to decide the nodes at one distance, and leaves out
of it all that is then settled. That needs no memory, and is quick while the log shrinks fast.
*Reversing* the log lists each node's parents, after which only decided nodes cost anything. It
takes as long as several passes, and has to fit in memory. So passes come first, for as long as they
pay or nothing else fits.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator

import numpy as np

from cgt.core.budget import Budget, current_budget, poll_current_budget
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads
from cgt.native.whole import retrograde_kernels as kernels
from cgt.native.whole.edges import EdgeLog

# Costs are in edges read by a pass: of reversing, for each edge and each node; and of any pass.
_REVERSING_EDGE, _REVERSING_NODE, _ANY_PASS = 10, 8, 50_000
_PASSES_FORESEEN = 16
# A game that is deeper than this is reversed or else given up, since passes might never end.
_MOST_PASSES = 2000
_MOST_REVERSERS = 4


def decide(budget: Budget, pool: Threads, log: EdgeLog, verdicts: Array) -> Array:
    """Return the verdicts of all nodes, given those of the ones that are not in the log.

    The log is used up. The result is the same array, unless the distances need a wider one.
    """
    deepest = max(int(verdicts[a:b].max()) for a, b in arrays.chunks(budget, len(verdicts))) >> 2
    nodes, edges = log.size()
    history, distance = [nodes + _count_decided(budget, verdicts), nodes], 0
    while nodes and (distance <= deepest or history[-1] < history[-2]):
        passing = _passes_ahead(history) * (edges + _ANY_PASS)
        pays = passing > _REVERSING_EDGE * edges + _REVERSING_NODE * len(verdicts)
        if distance > _MOST_PASSES or (pays and _reversers(budget, log, verdicts)):
            return _reverse_and_finish(budget, pool, log, verdicts)
        distance += 1
        verdicts = widened(budget, pool, verdicts, distance)
        numbers = iter(range(len(log)))
        pool.map(_settle, [(log, numbers, verdicts, distance)] * min(pool.count, len(log)))
        log.drop_empty()
        nodes, edges = log.size()
        history.append(nodes)
    return verdicts


def _passes_ahead(history: list[int]) -> float:
    """Guess how often passes would yet read an edge, from how many nodes each has left.

    Wins and losses come by turns, so the pace is judged over two passes.
    """
    recent = history[-3:]
    pace = (1 - recent[-1] / recent[0]) / (len(recent) - 1)
    return min(max(_PASSES_FORESEEN, len(history)), 1 / (pace + 1e-9))


def wide_enough(verdicts: Array, distance: int) -> Array:
    """Return a type that holds these verdicts, and those of some distance."""
    return np.promote_types(verdicts.dtype, np.min_scalar_type(4 * distance + 3))


def widened(budget: Budget, pool: Threads, verdicts: Array, distance: int) -> Array:
    """Return the verdicts in an array that can hold those of some distance."""
    return _converted(budget, pool, verdicts, wide_enough(verdicts, distance))


def _converted(budget: Budget, pool: Threads, verdicts: Array, dtype: Array) -> Array:
    if verdicts.dtype == dtype:
        return verdicts
    other, spans = arrays.zeros(budget, len(verdicts), dtype), arrays.chunks(budget, len(verdicts))
    pool.map(np.copyto, [(other[a:b], verdicts[a:b], "unsafe") for a, b in spans])
    return other


def _count_decided(budget: Budget, verdicts: Array) -> int:
    spans = arrays.chunks(budget, len(verdicts))
    return sum(int(np.count_nonzero(verdicts[start:stop])) for start, stop in spans)


def _settle(log: EdgeLog, numbers: Iterator[int], verdicts: Array, distance: int) -> None:
    """Do one thread's part of a pass. The threads share the iterator."""
    for number in numbers:
        poll_current_budget()
        piece = log.read(number)
        nodes, edges = kernels.settle(piece, verdicts, distance)
        if edges < len(piece.edges):
            log.replace(number, piece.first(nodes, edges))


def _place_type(edges: int) -> Array:
    return np.dtype(np.uint32 if edges < 1 << 32 else np.int64)


def _reversers(budget: Budget, log: EdgeLog, verdicts: Array) -> int:
    """Return how many threads could reverse the log in the memory that is left."""
    nodes, edges = log.size()
    fixed = 4 * (edges + nodes + len(verdicts) * (verdicts.itemsize < 4))
    return max(
        0, int(0.9 * budget._room() - fixed) // (len(verdicts) * _place_type(edges).itemsize)
    )


def _reverse_and_finish(budget: Budget, pool: Threads, log: EdgeLog, verdicts: Array) -> Array:
    threads = min(pool.count, len(log), _MOST_REVERSERS, _reversers(budget, log, verdicts) or 1)
    wide, (nodes, _) = _converted(budget, pool, verdicts, np.uint32), log.size()
    ends, parents = _reverse(budget, pool, log, wide, threads)
    # The system takes a while to close large files, and another thread can wait for that.
    seeds, _ = pool.map(operator.call, [(_seeds, verdicts, ends), (log.clear,)])
    queue = arrays.zeros(budget, nodes, np.uint32)
    seeded = head = tail = 0
    while seeded < len(seeds) or head < tail:
        budget._poll()
        seeded, head, tail = kernels.work_back(
            wide, ends, parents, seeds, queue, seeded, head, tail, arrays.CHUNK
        )
    spans = arrays.chunks(budget, len(wide))
    pool.map(kernels.forget_counters, [(wide[start:stop],) for start, stop in spans])
    farthest = int(wide[queue[tail - 1]]) >> 2 if tail else 0
    del ends, parents, queue
    return _converted(budget, pool, wide, wide_enough(verdicts, farthest))


def _reverse(
    budget: Budget, pool: Threads, log: EdgeLog, verdicts: Array, threads: int
) -> tuple[Array, Array]:
    """Return where each node's parents end, and the parents. Each thread has its own pieces."""
    edges = log.size()[1]
    places = arrays.zeros(budget, (threads, len(verdicts)), _place_type(edges))

    def count(thread: int) -> None:
        for number in range(thread, len(log), threads):
            poll_current_budget()
            kernels.count_parents(log.read(number), places[thread], verdicts)

    def file(thread: int) -> None:
        for number in range(thread, len(log), threads):
            poll_current_budget()
            piece = log.read(number)
            chosen = np.empty(len(piece.edges), places.dtype)
            kernels.file_parents(piece, places[thread], chosen, parents)

    pool.map(count, [(thread,) for thread in range(threads)])
    spans = list(arrays.chunks(budget, len(verdicts)))
    totals = pool.map(np.sum, [(places[:, a:b], None, places.dtype) for a, b in spans])
    firsts = itertools.accumulate(map(int, totals), initial=0)
    pool.map(kernels.to_places, [(places, *span, next(firsts)) for span in spans])
    parents = arrays.zeros(budget, edges, np.uint32)
    pool.map(file, [(thread,) for thread in range(threads)])
    return places[-1], parents


def _seeds(verdicts: Array, ends: Array) -> Array:
    """Return the nodes that are decided and still have parents to tell, nearest first."""
    pieces = []
    for start, stop in arrays.chunks(current_budget(), len(verdicts)):
        nodes = np.flatnonzero((verdicts[start:stop] & 3).astype(bool)) + start
        pieces.append(nodes[ends[nodes] > ends[nodes - 1] * (nodes > 0)].astype(np.uint32))
    seeds = np.concatenate(pieces)
    distances = verdicts[seeds] >> 2
    return seeds if (distances == distances[:1]).all() else seeds[np.argsort(distances)]
