"""The inner loops of the whole-graph engine. They know no game, so each is compiled only once.

Machine code cannot be interrupted, so each takes a bounded share of its work and returns.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cgt.core.outcome import LOST, WON
from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack, unpack
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

AHEAD = 16
"""How many items before its use a random access is prefetched."""
PAUSED, NEEDS_ROOM, NEEDS_LAYOUT = 0, -1, -2
"""Why ``explore`` returned, if it was not for a trap, which has a positive number."""

_STRETCH = 13
_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)
_ONE = np.uint64(1)


@kernel
def locate(slots: Array, keys: Array, size: int, batch: Batch, count: int, add: bool) -> int:
    """Find the id of each key of the batch, adding it or giving -1 if new. Return the new size.

    A slot holds a 32-bit hash above the id plus one. The hash's top bits choose the slot, so a
    larger table is filled from a smaller one in order, and without the keys. Ids from ``size`` on
    are passed over, so one thread may look while another adds.
    """
    wanted, hashes, ids = batch.keys, batch.hashes, batch.ids
    capacity, words = np.uint64(len(slots)), keys.shape[1]
    last = capacity - _ONE
    for row in range(-2 * AHEAD, count):
        if row + 2 * AHEAD < count:
            prefetch(slots, hashes[row + 2 * AHEAD] * capacity >> _HALF)
        if 0 <= row + AHEAD < count:
            # The slot has come by now. Skip to the likely match, and send for its key.
            code = hashes[row + AHEAD]
            place = code * capacity >> _HALF
            while slots[place] != 0 and slots[place] >> _HALF != code:
                place = place + _ONE & last
            prefetch(keys, np.int64(slots[place] & _LOW) * words - 1)
            ids[row + AHEAD] = place
        if row < 0:
            continue
        code, place, node = hashes[row], np.uint64(ids[row]), -1
        while slots[place] != 0:
            if slots[place] >> _HALF == code and np.int64(slots[place] & _LOW) <= size:
                node = int(np.int64(slots[place] & _LOW)) - 1
                for word in range(words):
                    if keys[node, word] != wanted[row, word]:
                        node = -1
                        break
                if node >= 0:
                    break
            place = place + _ONE & last
        if node < 0 and add:
            node, size = size, size + 1
            slots[place] = code << _HALF | np.uint64(size)
            for word in range(words):
                keys[node, word] = wanted[row, word]
        ids[row] = node
    return size


@kernel
def find(layout: Layout, slots: Array, keys: Array, size: int, batch: Batch) -> int:
    """Return the id of the batch's only move, or -1."""
    count = len(batch.moves)
    if not pack(layout, batch.moves, count, batch.keys, batch.hashes):
        return -1
    locate(slots, keys, size, batch, count, count < 0)
    return int(batch.ids[0])


@kernel
def rehash(old: Array, new: Array, size: int) -> None:
    """Enter the slots of the first ``size`` ids in another table."""
    capacity = np.uint64(len(new))
    for index in range(len(old)):
        slot = old[index]
        if 0 < np.int64(slot & _LOW) <= size:
            place = (slot >> _HALF) * capacity >> _HALF
            while new[place] != 0:
                place = place + _ONE & capacity - _ONE
            new[place] = slot


class Graph(NamedTuple):
    """The positions being added, counted from the first of them, and their moves in order."""

    degrees: Array
    """How many moves each position has."""
    codes: Array
    edges: Array
    """For each move, twice the id that it leads to, plus one if it keeps the turn."""


@kernel
def _record(machine: Machine, batch: Batch, graph: Graph, node: int, edges: int) -> None:
    count = batch.finished[0]
    for move in range(batch.ends[count - 1]):
        graph.edges[edges + move] = 2 * batch.ids[move] + batch.turns[move]
    for row in range(count):
        degree = batch.ends[row] - (batch.ends[row - 1] if row else 0)
        graph.degrees[node + row] = degree
        graph.codes[node + row] = 0 if degree else machine.codes[batch.endings[row]]


@kernel
def explore(
    machine: Machine,
    layout: Layout,
    slots: Array,
    keys: Array,
    room: int,
    graph: Graph,
    batch: Batch,
    first: int,
    done: int,
    size: int,
    edges: int,
    widest: int,
) -> tuple[int, int, int, int, int]:
    """Expand positions from id ``done`` on, breadth first, until there are none or it is time.

    It also stops once more than ``widest`` are waiting. Return why it stopped, the moves in the
    batch that it stopped at, ``done``, ``size`` and ``edges``.
    """
    fuel = machine.fuel // 8
    while done < size and fuel > 0:
        count = min(size - done, len(batch.positions))
        unpack(layout, keys, done, count, batch.positions)
        trap = run_rules(machine, batch, count)
        count = batch.finished[0]
        if count == 0:
            return trap, 0, done, size, edges
        moves = batch.ends[count - 1]
        if size + moves > room or edges + moves > len(graph.edges):
            return NEEDS_ROOM, moves, done, size, edges
        if not pack(layout, batch.moves, moves, batch.keys, batch.hashes):
            return NEEDS_LAYOUT, moves, done, size, edges
        size = locate(slots, keys, size, batch, moves, moves >= 0)
        _record(machine, batch, graph, done - first, edges)
        done, edges = done + count, edges + moves
        fuel -= machine.fuel - batch.fuel_left[0] + 8 * (moves + count) + 64
        if size - done > widest:
            break
    return PAUSED, 0, done, size, edges


class Unknown(NamedTuple):
    """The moves that a survey did not find in the table."""

    keys: Array
    hashes: Array
    edges: Array
    """Which of the survey's edges each is."""


@kernel
def survey(
    machine: Machine,
    layout: Layout,
    slots: Array,
    keys: Array,
    size: int,
    batch: Batch,
    start: int,
    piece: Graph,
    unknown: Unknown,
) -> tuple[int, int, int]:
    """Expand positions into a graph of their own, without changing the table.

    It stops short at anything that :func:`explore` would stop for. Return how many positions,
    edges and unknown moves there are.
    """
    done = edges = missed = 0
    fuel = machine.fuel
    while done < len(piece.degrees) and fuel > 0:
        count = min(len(piece.degrees) - done, len(batch.positions))
        unpack(layout, keys, start + done, count, batch.positions)
        run_rules(machine, batch, count)
        count = batch.finished[0]
        moves = batch.ends[count - 1] if count else 0
        if count == 0 or edges + moves > len(piece.edges):
            break
        if not pack(layout, batch.moves, moves, batch.keys, batch.hashes):
            break
        locate(slots, keys, size, batch, moves, moves < 0)
        for move in range(moves):  # Each is copied, and only the unknown kept, to spare a branch.
            for word in range(keys.shape[1]):
                unknown.keys[missed, word] = batch.keys[move, word]
            unknown.hashes[missed], unknown.edges[missed] = batch.hashes[move], edges + move
            missed += batch.ids[move] < 0
        _record(machine, batch, piece, done, edges)
        done, edges = done + count, edges + moves
        fuel -= machine.fuel - batch.fuel_left[0]
    return done, edges, missed


@kernel
def fill_in(edges: Array, places: Array, ids: Array) -> None:
    for row in range(len(places)):
        edges[places[row]] = 2 * ids[row] + (edges[places[row]] & 1)


class Share(NamedTuple):
    """One thread's part of the nodes, which go in turn to each thread in long stretches."""

    number: int
    count_less_one: int
    """The number of threads is a power of two."""
    scratch: Array


@kernel
def _is_ours(share: Share, edge: int) -> bool:
    return bool(edge >> _STRETCH & share.count_less_one == share.number)


@kernel
def count_parents(edges: Array, share: Share, totals: Array) -> None:
    children, count = share.scratch[0], np.uint64(0)
    for edge in edges:  # Each is copied, and only ours kept, to spare a branch.
        children[count] = edge >> 1
        count += np.uint64(_is_ours(share, edge))
    for index in range(np.int64(count)):
        if index + 2 * AHEAD < np.int64(count):
            prefetch(totals, children[index + 2 * AHEAD])
        totals[children[index]] += 1


@kernel
def file_parents(
    degrees: Array, edges: Array, first: int, share: Share, ends: Array, parents: Array
) -> None:
    """Reverse the edges of the nodes from ``first`` on.

    Each node's parents are filled in from the back, which turns ``ends`` into their starts.
    """
    children, links = share.scratch[0], share.scratch[1]
    edge = count = np.uint64(0)
    for node in range(len(degrees)):
        for _ in range(degrees[node]):
            children[count], links[count] = edges[edge] >> 1, 2 * (first + node) + (edges[edge] & 1)
            count, edge = count + np.uint64(_is_ours(share, edges[edge])), edge + _ONE
    for index in range(np.int64(count)):
        if index + 2 * AHEAD < np.int64(count):
            prefetch(ends, children[index + 2 * AHEAD])
            prefetch(parents, ends[children[index + AHEAD]] - 1)
        ends[children[index]] -= 1
        parents[ends[children[index]]] = links[index]


@kernel
def work_back(
    graph: Graph,
    distances: Array,
    starts: Array,
    parents: Array,
    seeds: Array,
    queue: Array,
    seeded: int,
    head: int,
    tail: int,
    steps: int,
) -> tuple[int, int, int]:
    """Decide positions in order of distance, from ``seeds`` sorted by theirs. Return the cursors.

    A position's degree counts down the moves not yet known to lose, and is 0 once it is decided.
    """
    undecided, codes = graph.degrees, graph.codes
    while steps > 0 and (head < tail or seeded < len(seeds)):
        if head == tail or (
            seeded < len(seeds) and distances[seeds[seeded]] <= distances[queue[head]]
        ):
            node, seeded = np.int64(seeds[seeded]), seeded + 1
        else:
            node, head = np.int64(queue[head]), head + 1
            if head + AHEAD < tail:
                prefetch(starts, queue[head + AHEAD])
                prefetch(parents, starts[queue[head + AHEAD // 2]])
        won = codes[node] == WON
        steps -= 1 + int(np.int64(starts[node + 1] - starts[node]))
        for edge in range(starts[node], starts[node + 1]):
            parent = parents[edge] >> 1
            if undecided[parent]:
                wins = parents[edge] & 1 == won
                undecided[parent] = 0 if wins else undecided[parent] - 1
                if undecided[parent] == 0:
                    codes[parent] = WON if wins else LOST
                    distances[parent] = distances[node] + 1
                    queue[tail], tail = parent, tail + 1
    return seeded, head, tail
