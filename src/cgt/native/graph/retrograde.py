"""Working back from the endings, over a graph in arrays."""

from __future__ import annotations

import itertools

import numpy as np

from cgt.core.budget import Budget
from cgt.native.graph import kernels
from cgt.native.graph.kernels import Graph, Share
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads

_EDGES_AT_ONCE = 1 << 20
_MOST_READERS = 8


def decide(
    budget: Budget, graph: Graph, codes: Array, distances: Array, threads: int = 1
) -> tuple[Array, Array]:
    """Return the codes and distances of new positions, given those of all the earlier ones.

    The graph is used up.
    """
    size = len(graph.degrees)
    graph, exits = _localise(graph, codes)
    found = arrays.zeros(budget, len(graph.codes), np.uint32)
    found[size:] = distances[exits]
    starts, parents = _reverse(budget, graph, threads)
    seeds = _seeds(budget, graph.codes, found, size)
    # The edges have served, and there are enough of them: each position queued has at least one.
    queue = graph.edges
    seeded = head = tail = 0
    while seeded < len(seeds) or head < tail:
        budget._poll()
        seeded, head, tail = kernels.work_back(
            graph, found, starts, parents, seeds, queue, seeded, head, tail, arrays.CHUNK
        )
    return graph.codes[:size], found[:size]


def _localise(graph: Graph, codes: Array) -> tuple[Graph, Array]:
    """Number the new positions from 0, and after them the earlier ones that they move to."""
    first, edges = len(codes), graph.edges
    if first == 0:
        return graph, np.zeros(0, np.intp)
    leaving = edges < 2 * first
    exits, places = np.unique(edges[leaving] >> 1, return_inverse=True)
    renumbered = 2 * (len(graph.degrees) + places) + (edges[leaving] & 1)
    edges -= np.uint32(2 * first)
    edges[leaving] = renumbered
    return graph._replace(codes=np.concatenate([graph.codes, codes[exits]])), exits


def _reverse(budget: Budget, graph: Graph, threads: int) -> tuple[Array, Array]:
    """Return where each position's parents start, and the parents."""
    edges, degrees = graph.edges, graph.degrees
    count = len(edges)
    ends = arrays.zeros(budget, len(graph.codes) + 1, np.uint32 if count < 1 << 32 else np.int64)
    step = max(1, _EDGES_AT_ONCE * len(degrees) // max(1, count))
    firsts = range(0, len(degrees), step)
    bounds = [0, *itertools.accumulate(int(degrees[i : i + step].sum()) for i in firsts)]
    pieces = [edges[start:stop] for start, stop in itertools.pairwise(bounds)]
    # Each thread reads every edge, and keeps to its own children. Sharing those would be slower.
    threads = 1 << min(threads, len(pieces), _MOST_READERS).bit_length() - 1
    shape = 2, max(map(len, pieces)) + 1
    shares = [Share(n, threads - 1, np.empty(shape, np.uint32)) for n in range(threads)]
    with Threads(threads, budget) as pool:
        for piece in pieces:
            pool.run(kernels.count_parents, [(piece, share, ends) for share in shares])
        for start, stop in arrays.chunks(budget, len(ends)):
            piece = ends[max(0, start - 1) : stop]
            np.cumsum(piece, out=piece, dtype=ends.dtype)
        parents = arrays.zeros(budget, count, np.uint32)
        for first, piece, stop in zip(firsts, pieces, bounds[1:], strict=True):
            nodes = degrees[first : first + step], piece, first
            pool.run(kernels.file_parents, [(*nodes, share, ends, parents) for share in shares])
            arrays.discard(edges, stop)
    return ends, parents


def _seeds(budget: Budget, codes: Array, distances: Array, size: int) -> Array:
    """Return the positions that are won or lost already, nearest first."""
    pieces = [
        (np.flatnonzero(codes[start:stop]) + start).astype(np.uint32)
        for start, stop in arrays.chunks(budget, size)
    ]
    exits = (np.flatnonzero(codes[size:]) + size).astype(np.uint32)
    return np.concatenate([*pieces, exits[np.argsort(distances[exits])]])
