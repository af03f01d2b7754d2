"""The inner loops of a listing whose nodes are the cells of a box. A set of them is a bit array."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.graph.kernels import NEEDS_LAYOUT, PAUSED
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import bit_length, kernel
from cgt.native.whole.batches import effort, has_room, next_count, record
from cgt.native.whole.box import Axes
from cgt.native.whole.edges import Piece

_ONE, _SIX, _LAST_BIT = np.uint64(1), np.uint64(6), np.uint64(63)
_LOW = np.uint64(0xFFFFFFFF)
# A short loop is slow, so short rows are ranked a lane at a time.
_FEW_LANES = 6


@kernel
def include(bits: Array, node: Any) -> None:
    bits[np.uint64(node) >> _SIX] |= _ONE << (np.uint64(node) & _LAST_BIT)


@kernel
def _has(bits: Array, node: Any) -> bool:
    return bool(bits[np.uint64(node) >> _SIX] >> (np.uint64(node) & _LAST_BIT) & _ONE)


@kernel
def include_children(bits: Array, edges: Array) -> None:
    for index in range(len(edges)):
        include(bits, edges[index] >> 1)


@kernel
def claim(wanted: Array, done: Array, word: int, stop: int, queue: Array) -> tuple[int, int]:
    """Queue the nodes that are in some row of ``wanted`` and not done, which they then are.

    Return the first word that has not been looked at, and the length of the queue.
    """
    count = 0
    while word < stop and count + 64 <= len(queue):
        bits = np.uint64(0)
        for row in range(len(wanted)):
            bits |= wanted[row, word]
        bits &= ~done[word]
        if bits:
            done[word] |= bits
        while bits:
            rest = bits & bits - _ONE
            queue[count], count, bits = 64 * word + bit_length(bits ^ rest) - 1, count + 1, rest
        word += 1
    return word, count


@kernel
def _unrank(axes: Axes, nodes: Array, count: int, flip: Any, rows: Array) -> None:
    for row in range(count):
        rest = nodes[row]
        for lane in range(rows.shape[1] - 1, 0, -1):
            size = np.uint32(axes.size[lane])
            higher = np.uint32(rest // size)
            rows[row, lane], rest = np.uint64(rest - higher * size) + axes.low[lane], higher
        rows[row, 0] = np.uint64(rest) + axes.low[0] ^ flip


@kernel
def _rank(axes: Axes, batch: Batch, count: int, edges: Array) -> bool:
    """Write the edges of a batch, and tell whether they all stay in the box."""
    rows, outside = batch.moves, False
    if rows.shape[1] > _FEW_LANES:
        for move in range(count):
            cell = np.uint64(0)
            for lane in range(rows.shape[1]):
                offset = rows[move, lane] - axes.low[lane]
                outside |= offset >= axes.size[lane]
                cell += (offset & _LOW) * (axes.stride[lane] & _LOW)
            edges[move] = cell << _ONE | np.uint64(batch.turns[move] & 1)
        return not outside
    for move in range(count):
        edges[move] = batch.turns[move] & 1
    for lane in range(rows.shape[1]):
        low, size, stride = axes.low[lane], axes.size[lane], axes.stride[lane] << _ONE
        for move in range(count):
            offset = rows[move, lane] - low
            outside |= offset >= size
            edges[move] += offset * stride
    return not outside


class Queue(NamedTuple):
    """The nodes that one thread has claimed, and how it is to expand them."""

    nodes: Array
    flip: Any
    """All ones to make moves backwards, which a question takes a negative number to mean."""
    done: Array
    """Empty, unless the moves to nodes that are not in it are to be followed at once."""


@kernel
def expand(
    machine: Machine,
    batch: Batch,
    axes: Axes,
    queue: Queue,
    head: int,
    tail: int,
    verdicts: Array,
    piece: Piece,
) -> tuple[int, int, int, int, int]:
    """Expand queued nodes into a piece, until either runs out or it is time.

    Return why it stopped, the queue's head and tail, and the counts of nodes and edges.
    """
    nodes, edges, most, fuel = 0, 0, 256, machine.fuel // 8
    while head < tail and fuel > 0 and has_room(batch, piece, nodes, edges):
        count = min(most, tail - head, len(batch.positions))
        _unrank(axes, queue.nodes[head:], count, queue.flip, batch.positions)
        trap = run_rules(machine, batch, count)
        if batch.finished[0] == 0:
            return trap, head, tail, nodes, edges
        moves = batch.ends[batch.finished[0] - 1]
        if not _rank(axes, batch, moves, piece.edges[edges:]):
            return NEEDS_LAYOUT, head, tail, nodes, edges
        nodes = record(machine, batch, queue.nodes[head:], verdicts, piece, nodes)
        for edge in range(edges, edges + moves if len(queue.done) else 0):
            child = piece.edges[edge] >> 1
            if tail < len(queue.nodes) and not _has(queue.done, child):
                include(queue.done, child)
                queue.nodes[tail], tail = child, tail + 1
        head, edges = head + batch.finished[0], edges + moves
        most, fuel = min(1024, next_count(batch, count)), fuel - effort(machine, batch, moves)
    return PAUSED, head, tail, nodes, edges
