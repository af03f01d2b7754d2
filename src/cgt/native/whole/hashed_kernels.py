"""The inner loops of a listing whose nodes are numbered by a hash table."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack, unpack_row
from cgt.native.graph.kernels import AHEAD, NEEDS_LAYOUT, NEEDS_ROOM, PAUSED, locate
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import compare_and_swap, kernel, prefetch
from cgt.native.whole.batches import effort, has_room, next_count, record
from cgt.native.whole.edges import Piece

_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)
_ONE = np.uint64(1)


class Table(NamedTuple):
    """An index's arrays, and what is kept for each of its nodes."""

    layout: Layout
    slots: Array
    keys: Array
    verdicts: Array
    """A node that has one already is not expanded."""
    tiers: Array
    """Empty, unless they are wanted."""


class Strangers(NamedTuple):
    """The moves whose keys were not in the table. Each array has a row for each thread."""

    keys: Array
    hashes: Array
    places: Array
    """Which edge of the thread's piece each is."""


class Turn(NamedTuple):
    """What one thread is to do in one call."""

    start: int
    stop: int
    size: int
    """How many nodes there are."""
    room: int
    """How many there may be. If it is 0, the table is only read, and strangers are set aside."""
    thread: int


@kernel
def _take(table: Table, start: int, stop: int, most: int, given: Array, rows: Array) -> int:
    count = 0
    while start < stop and count < most:
        if table.verdicts[start] == 0:
            unpack_row(table.layout, table.keys, start, rows, count)
            given[count], count = start, count + 1
        start += 1
    return count


@kernel
def _set_aside(
    batch: Batch, moves: int, edges: int, aside: Strangers, thread: int, count: int
) -> int:
    for move in range(moves):  # Each is copied, and only a stranger kept, to spare a branch.
        for word in range(batch.keys.shape[1]):
            aside.keys[thread, count, word] = batch.keys[move, word]
        aside.hashes[thread, count], aside.places[thread, count] = batch.hashes[move], edges + move
        count += batch.ids[move] < 0
    return count


@kernel
def expand(
    machine: Machine,
    batch: Batch,
    given: Array,
    table: Table,
    turn: Turn,
    piece: Piece,
    aside: Strangers,
) -> tuple[int, int, int, int, int, int]:
    """Expand a range of nodes into a piece, until either runs out or it is time.

    Return why it stopped, the next node, the table's size, and the counts of nodes, edges and
    strangers.
    """
    done, size, adds = turn.start, turn.size, turn.room > 0
    nodes, edges, strangers, most, fuel = 0, 0, 0, 64, machine.fuel // 8
    while done < min(size, turn.stop) and fuel > 0 and has_room(batch, piece, nodes, edges):
        stop = min(size, turn.stop)
        count = _take(table, done, stop, min(most, len(batch.positions)), given, batch.positions)
        if count == 0:
            done = stop
            break
        trap = run_rules(machine, batch, count)
        if batch.finished[0] == 0:
            return trap, int(given[0]), size, nodes, edges, strangers
        moves = batch.ends[batch.finished[0] - 1]
        if adds and size + moves > turn.room:
            return NEEDS_ROOM, done, size, nodes, edges, strangers
        if not pack(table.layout, batch.moves, moves, batch.keys, batch.hashes):
            return NEEDS_LAYOUT, done, size, nodes, edges, strangers
        size = locate(table.slots, table.keys, size, batch, moves, adds)
        for move in range(moves):
            piece.edges[edges + move] = 2 * batch.ids[move] + (batch.turns[move] & 1)
        if not adds:
            strangers = _set_aside(batch, moves, edges, aside, turn.thread, strangers)
        for move in range(moves if len(table.tiers) else 0):
            table.tiers[batch.ids[move]] = batch.turns[move] >> 1
        nodes = record(machine, batch, given, table.verdicts, piece, nodes)
        done, edges = int(given[batch.finished[0] - 1]) + 1, edges + moves
        most, fuel = next_count(batch, count), fuel - effort(machine, batch, moves)
    return PAUSED, done, size, nodes, edges, strangers


class Mail(NamedTuple):
    """The strangers of each thread, in the order of the threads that own their hashes."""

    keys: Array
    hashes: Array
    places: Array
    bounds: Array
    """Where each owner's begin, and then where the last one's end."""
    within: Array
    """Each hash, stretched so that one owner's range fills a table."""
    ids: Array
    """Each key's number among its owner's new ones."""


class _Wanted(NamedTuple):
    keys: Array
    hashes: Array
    ids: Array


@kernel
def sort_by_owner(aside: Strangers, count: int, mail: Mail, thread: int) -> None:
    bounds = mail.bounds[thread]
    owners = np.uint64(len(mail.bounds))
    for owner in range(len(bounds)):
        bounds[owner] = 0
    for row in range(count):
        bounds[aside.hashes[thread, row] * owners >> _HALF] += 1
    for owner in range(len(mail.bounds)):
        bounds[owner + 1] += bounds[owner]
    for row in range(count):
        code = aside.hashes[thread, row]
        place = bounds[code * owners >> _HALF] - 1
        bounds[code * owners >> _HALF] = place
        for word in range(mail.keys.shape[2]):
            mail.keys[thread, place, word] = aside.keys[thread, row, word]
        mail.hashes[thread, place], mail.within[thread, place] = code, code * owners & _LOW
        mail.places[thread, place] = aside.places[thread, row]


@kernel
def number_new(mail: Mail, owner: int, slots: Array, keys: Array) -> int:
    """Number an owner's distinct strangers from 0, by a table of their own. Return how many."""
    size = 0
    for thread in range(len(mail.bounds)):
        a, b = mail.bounds[thread, owner], mail.bounds[thread, owner + 1]
        wanted = _Wanted(mail.keys[thread][a:b], mail.within[thread][a:b], mail.ids[thread][a:b])
        size = locate(slots, keys, size, wanted, b - a, b >= a)
    return size


@kernel
def enter_new(mail: Mail, owner: int, first: int, table: Table) -> None:
    """Add an owner's strangers to the table, as the nodes from ``first`` on.

    Their slots are the owner's alone, except where a run of full ones crosses into the next
    owner's. That is why each is written atomically.
    """
    slots, capacity, entered = table.slots, np.uint64(len(table.slots)), 0
    for thread in range(len(mail.bounds)):
        hashes, stop = mail.hashes[thread], mail.bounds[thread, owner + 1]
        for row in range(mail.bounds[thread, owner], stop):
            if row + AHEAD < stop:
                prefetch(slots, hashes[row + AHEAD] * capacity >> _HALF)
            if mail.ids[thread, row] == entered:
                node, entered = first + entered, entered + 1
                for word in range(table.keys.shape[1]):
                    table.keys[node, word] = mail.keys[thread, row, word]
                slot = hashes[row] << _HALF | np.uint64(node + 1)
                place = hashes[row] * capacity >> _HALF
                while slots[place] != 0 or not compare_and_swap(slots, place, 0, slot):
                    place = place + _ONE & capacity - _ONE


@kernel
def fill_in(mail: Mail, thread: int, firsts: Array, edges: Array) -> None:
    """Point a thread's edges at the nodes that its strangers have become."""
    for owner in range(len(mail.bounds)):
        for row in range(mail.bounds[thread, owner], mail.bounds[thread, owner + 1]):
            place = mail.places[thread, row]
            edges[place] = 2 * (firsts[owner] + mail.ids[thread, row]) + (edges[place] & 1)
