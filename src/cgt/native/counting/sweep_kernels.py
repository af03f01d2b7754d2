"""The inner loops of a depth-first sweep, and of its set of marks.

The stack holds packed keys and nothing else. A position is expanded once, when it is entered, and
its unmarked moves are pushed above it, first move on top. It stays below them, flagged as entered,
until they are done with. A move's mark is tested again when its turn comes.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack_row, unpack_row
from cgt.native.graph.kernels import NEEDS_LAYOUT, NEEDS_ROOM, PAUSED
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

# The lowest bits of a key are flags. The mark comes next, and then the rest of the position.
ENTERED, SECOND_SEAT = np.uint64(1), np.uint64(2)
FLAG_BITS = 2

_NONE, _ONE = np.uint64(0), np.uint64(1)
_HALF = np.uint64(32)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 8


class Marks(NamedTuple):
    """A set of marks: a bitmap that a mark indexes, or a hash table with linear probing."""

    masks: Array
    """Which bits of a key's first words are the mark."""
    table: Array
    """One word of the bitmap a row, or one mark a row, with ``ENTERED`` set if the row is used."""
    is_bitmap: bool
    room: int


class Cursor(NamedTuple):
    """How far a sweep has come."""

    top: int
    depth: int
    entered: int
    marked: int


@kernel
def _home(marks: Marks, keys: Array, row: int) -> Any:
    """Return a mark's bit in the bitmap, or the first row of the hash table where it may be."""
    if marks.is_bitmap:
        return (keys[row, 0] & marks.masks[0]) >> np.uint64(FLAG_BITS)
    mixed = _NONE
    for word in range(len(marks.masks)):
        mixed = (mixed ^ keys[row, word] & marks.masks[word]) * _GOLDEN
        mixed ^= mixed >> _HALF
    mixed *= _GOLDEN
    return (mixed >> _HALF | mixed << _HALF) & np.uint64(len(marks.table) - 1)


@kernel
def _prefetch_mark(marks: Marks, keys: Array, row: int) -> None:
    home = np.int64(_home(marks, keys, row))
    prefetch(marks.table, home >> 6 if marks.is_bitmap else home * len(marks.masks))


@kernel
def _find(marks: Marks, keys: Array, row: int) -> tuple[Any, bool]:
    """Return where a key's mark is or would be put, and whether it is there."""
    place, table = _home(marks, keys, row), marks.table
    if marks.is_bitmap:
        return place, table[place >> np.uint64(6), 0] >> (place & np.uint64(63)) & _ONE != 0
    while table[place, 0] != 0:
        differs = _NONE
        for word in range(len(marks.masks)):
            differs |= (table[place, word] ^ keys[row, word]) & marks.masks[word]
        if differs == 0:
            return place, True
        place = place + _ONE & np.uint64(len(table) - 1)
    return place, False


@kernel
def _put(marks: Marks, place: Any, keys: Array, row: int) -> None:
    if marks.is_bitmap:
        marks.table[place >> np.uint64(6), 0] |= _ONE << (place & np.uint64(63))
        return
    for word in range(len(marks.masks)):
        marks.table[place, word] = keys[row, word] & marks.masks[word]
    marks.table[place, 0] |= ENTERED


@kernel
def _lift(marks: Marks, keys: Array, row: int) -> None:
    hole, table = _find(marks, keys, row)[0], marks.table
    if marks.is_bitmap:
        table[hole >> np.uint64(6), 0] ^= _ONE << (hole & np.uint64(63))
        return
    # Move back each later mark whose probing would otherwise stop short at the hole.
    last = np.uint64(len(table) - 1)
    place = hole + _ONE & last
    while table[place, 0] != 0:
        if place - _home(marks, table, int(np.int64(place))) & last >= place - hole & last:
            for word in range(len(marks.masks)):
                table[hole, word] = table[place, word]
            hole = place
        place = place + _ONE & last
    table[hole, 0] = 0


@kernel
def mark_all(marks: Marks, keys: Array) -> None:
    for row in range(len(keys)):
        if row + _AHEAD < len(keys):
            _prefetch_mark(marks, keys, row + _AHEAD)
        _put(marks, _find(marks, keys, row)[0], keys, row)


@kernel
def _pack_moves(layout: Layout, marks: Marks, batch: Batch) -> bool:
    """Pack the batch's moves and send for their marks. Tell whether they all fit."""
    fits = True
    for move in range(batch.ends[0]):
        fits &= pack_row(layout, batch.moves, move, batch.keys)
        _prefetch_mark(marks, batch.keys, move)
    return fits


@kernel
def _push_moves(marks: Marks, batch: Batch, stack: Array, top: int) -> int:
    """Push the batch's moves that are not marked, last first. Return the new top."""
    keys, moves = batch.keys, batch.ends[0]
    seat = stack[top - 1, 0] & SECOND_SEAT
    for move in range(moves - 1, -1, -1):  # Each is copied, and only some kept, to spare a branch.
        stack[top, 0] = keys[move, 0] | (seat if batch.turns[move] & 1 else seat ^ SECOND_SEAT)
        for word in range(1, keys.shape[1]):
            stack[top, word] = keys[move, word]
        top += not _find(marks, keys, move)[1]
    return top


@kernel
def sweep(
    machine: Machine,
    layout: Layout,
    batch: Batch,
    marks: Marks,
    stack: Array,
    endings: Array,
    cursor: Cursor,
    max_length: int,
    lifts_marks: bool,
) -> tuple[int, ...]:
    """Walk on until the stack is empty, ``endings`` is full, or it is time.

    Each ending met is written as ``8 * depth + 4 * seat + code``. Return why it stopped, the moves
    in the batch that it stopped at, the number of endings, and the fields of the new cursor.
    """
    top, depth, entered, marked = cursor
    fuel, stop, moves, ended = machine.fuel // 8, PAUSED, 0, 0
    while top > 0 and fuel > 0 and ended < len(endings):
        row, fuel = top - 1, fuel - 8
        if stack[row, 0] & ENTERED:
            top, depth = row, depth - 1
            if lifts_marks:
                _lift(marks, stack, row)
                marked -= 1
            continue
        place, is_marked = _find(marks, stack, row)
        if is_marked:
            _prefetch_mark(marks, stack, max(0, row - _AHEAD))
            top = row
            continue
        unpack_row(layout, stack, row, batch.positions, 0)
        trap = run_rules(machine, batch, 1)
        if batch.finished[0] == 0:
            stop = trap
            break
        moves = batch.ends[0]
        if moves == 0:
            seat = 4 if stack[row, 0] & SECOND_SEAT else 0
            endings[ended] = 8 * depth + seat + machine.codes[batch.endings[0]]
            top, ended = row, ended + 1
        elif depth == max_length:
            top = row
        elif top + moves > len(stack) or marked == marks.room:
            stop = NEEDS_ROOM
            break
        elif not _pack_moves(layout, marks, batch):
            stop = NEEDS_LAYOUT
            break
        else:
            _put(marks, place, stack, row)
            stack[row, 0] |= ENTERED
            top, depth, marked = _push_moves(marks, batch, stack, top), depth + 1, marked + 1
        entered += 1
        fuel -= machine.fuel - batch.fuel_left[0] + 8 * moves + 16
    return stop, moves, ended, top, depth, entered, marked
