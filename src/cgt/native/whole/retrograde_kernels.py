"""The inner loops of working back from the endings."""

from __future__ import annotations

import numpy as np

from cgt.core.outcome import LOST, WON
from cgt.native.graph.kernels import AHEAD
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch
from cgt.native.whole.edges import Piece

_ONE = np.uint64(1)
_FAR = np.uint64(4 * AHEAD)


@kernel
def settle(piece: Piece, verdicts: Array, distance: int) -> tuple[int, int]:
    """Decide the nodes of a piece that are at one distance, all nearer ones being decided.

    The piece is left with the others, less their moves to those nearer ones, which all lose.
    Return how many nodes and edges that is.
    """
    edges, last = piece.edges, np.uint64(len(piece.edges) - 1)
    nodes, edge, kept = 0, np.uint64(0), np.uint64(0)
    for row in range(len(piece.nodes)):
        first, wins = kept, False
        for _ in range(piece.degrees[row]):
            prefetch(verdicts, edges[min(edge + _FAR, last)] >> _ONE)
            link = edges[edge]
            verdict = np.int64(verdicts[link >> _ONE])
            is_nearer = (verdict & 3 != 0) & (verdict < 4 * distance)
            wins |= is_nearer & (verdict & 3 == LOST - np.int64(link & _ONE))
            edges[kept] = link
            edge, kept = edge + _ONE, kept + np.uint64(not is_nearer)
        if wins or kept == first:
            verdicts[piece.nodes[row]], kept = 4 * distance + (WON if wins else LOST), first
        else:
            piece.nodes[nodes], piece.degrees[nodes] = piece.nodes[row], kept - first
            nodes += 1
    return nodes, int(np.int64(kept))


@kernel
def count_parents(piece: Piece, counts: Array, verdicts: Array) -> None:
    """Also give each node four times its degree, in the place of a verdict."""
    edges, last = piece.edges, np.uint64(len(piece.edges) - 1)
    for edge in range(np.uint64(len(edges))):
        prefetch(counts, edges[min(edge + _FAR, last)] >> _ONE)
        counts[edges[edge] >> _ONE] += 1
    for row in range(len(piece.nodes)):
        verdicts[piece.nodes[row]] = 4 * piece.degrees[row]


@kernel
def to_places(counts: Array, start: int, stop: int, total: int) -> None:
    """Turn each thread's counts of parents into the places where it is to file them."""
    for node in range(np.uint64(start), np.uint64(stop)):
        for thread in range(np.uint64(len(counts))):
            counts[thread, node], total = total, total + counts[thread, node]


@kernel
def file_parents(piece: Piece, places: Array, chosen: Array, parents: Array) -> None:
    """Reverse the edges of a piece. ``chosen`` is scratch space, for the place of each."""
    edges, edge, last = piece.edges, np.uint64(0), np.uint64(len(piece.edges) - 1)
    for link in range(np.uint64(len(edges))):
        prefetch(places, edges[min(link + _FAR, last)] >> _ONE)
        chosen[link] = places[edges[link] >> _ONE]
        places[edges[link] >> _ONE] = chosen[link] + 1
    for row in range(len(piece.nodes)):
        parent = piece.nodes[row] << _ONE
        for _ in range(piece.degrees[row]):
            prefetch(parents, chosen[min(edge + _FAR, last)])
            parents[chosen[edge]], edge = parent | edges[edge] & _ONE, edge + _ONE


@kernel
def after_move(verdict: int, child: int, keeps: int) -> int:
    """Return what becomes of an undecided node when one of its moves is decided.

    Such a node holds four times the number of its moves that are not yet known to lose.
    """
    wins = child & 3 == LOST - keeps
    if wins or verdict == 4:
        return (child | 3) + 1 + (WON if wins else LOST)
    return verdict - 4


@kernel
def work_back(
    verdicts: Array,
    ends: Array,
    parents: Array,
    seeds: Array,
    queue: Array,
    seeded: int,
    head: int,
    tail: int,
    steps: int,
) -> tuple[int, int, int]:
    """Decide nodes in order of distance, from ``seeds`` sorted by theirs. Return the cursors."""
    while steps > 0 and (head < tail or seeded < len(seeds)):
        if head == tail or (
            seeded < len(seeds) and verdicts[seeds[seeded]] >> 2 <= verdicts[queue[head]] >> 2
        ):
            node, seeded = np.int64(seeds[seeded]), seeded + 1
        else:
            node, head = np.int64(queue[head]), head + 1
            if head + AHEAD < tail:
                prefetch(ends, queue[head + AHEAD])
                prefetch(verdicts, queue[head + AHEAD])
                prefetch(parents, np.int64(ends[queue[head + AHEAD // 2]]) - 1)
        start, stop = np.int64(ends[node - 1]) if node else np.int64(0), np.int64(ends[node])
        steps -= 1 + int(stop - start)
        for edge in range(start, stop):
            parent, keeps = parents[edge] >> 1, int(np.int64(parents[edge] & 1))
            if verdicts[parent] & 3 == 0:
                before, child = int(np.int64(verdicts[parent])), int(np.int64(verdicts[node]))
                verdicts[parent] = after_move(before, child, keeps)
                if verdicts[parent] & 3:
                    queue[tail], tail = parent, tail + 1
    return seeded, head, tail


@kernel
def forget_counters(verdicts: Array) -> None:
    for node in range(len(verdicts)):
        verdicts[node] *= verdicts[node] & 3 != 0
