"""Listing one side's options of a numbered position, each as the sum of its canonical parts.

A position is expanded once, and leaves a record in the pool: a header, and then its moves, each as
the numbers of its parts followed by ``END``. Left's come first. A position that is not canonical
has one move, which is to what ``canonical`` makes of it.

An option is written out as three words for each part, and then ``END``. They are the part's number
and how many moves Left and Right have in it.
"""

from __future__ import annotations

from typing import NamedTuple

from cgt.native.encoding.kernels import Batch
from cgt.native.graph.numbering import DONE, FUEL, NEEDS_ROOM, PAUSED, Tables, expand
from cgt.native.partizan.question import FOLDING, LEFT, RIGHT
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel

NEEDS_OUTPUT = -4
"""Why ``list_options`` returned, beside the reasons of ``expand``."""
POSITION, SIDE, WRITTEN, POOL_END = range(4)
"""The state: whose options are wanted, the words of output, and the words of the pool in use."""
END = -1
HEADER = 5

# A header has the count of Left's moves, of Right's and of foldings, and then the length of the
# record up to the end of Left's moves, and in all.
_MIDDLE, _LENGTH = 3, 4


class Records(NamedTuple):
    """The positions expanded so far, and the room in which options are listed."""

    state: Array
    starts: Array
    """Where each position's record begins, or 0 if it has none."""
    pool: Array
    output: Array
    stack: Array
    """The parts that are still to be followed to canonical ones. It is as long as ``output``."""


@kernel
def list_options(tables: Tables, records: Records) -> int:
    """Write out the options wanted. If it stops short, it begins again at the next call."""
    state, pool, output, stack = records.state, records.pool, records.output, records.stack
    stack[0], depth, first, written = state[POSITION], 1, 0, 0
    # Each step writes three words at most. An endless chain of foldings runs out of steps.
    for step in range(len(output) // 3):
        if depth == 0:
            state[WRITTEN] = written
            return DONE
        depth, node = depth - 1, stack[depth - 1]
        if node == END:
            output[written], first, written = END, written + 1, written + 1
            continue
        if records.starts[node] == 0:
            trouble = expand(tables, node) if tables.counters[FUEL] > 0 else PAUSED
            if trouble:
                return trouble
            if not _record(tables.batch, records, node):
                return NEEDS_ROOM
        start = records.starts[node]
        if step and not pool[start + FOLDING]:
            _insert(output, first, written, node, pool[start + LEFT], pool[start + RIGHT])
            written += 3
        elif depth + pool[start + _LENGTH] > len(stack):
            break
        else:
            depth = _push_parts(records, start, depth, step == 0)
    return NEEDS_OUTPUT


@kernel
def _record(batch: Batch, records: Records, node: int) -> bool:
    """Add the record of the position just expanded to the pool, if there is room."""
    pool, start = records.pool, records.state[POOL_END]
    if start + HEADER + 2 * batch.ends[0] > len(pool):
        return False
    length, to_come = HEADER, 0
    pool[start + _MIDDLE] = HEADER
    for row in range(batch.ends[0]):
        parts, source = batch.turns[row] >> 2, batch.turns[row] & 3
        if parts:
            pool[start + length], length = batch.ids[row], length + 1
            to_come = (to_come if to_come else parts) - 1
        if not to_come:
            pool[start + length], length = END, length + 1
            pool[start + source] += 1
        if source == LEFT:
            pool[start + _MIDDLE] = length
    pool[start + _LENGTH] = length
    records.starts[node], records.state[POOL_END] = start, start + length
    return True


@kernel
def _push_parts(records: Records, start: int, depth: int, is_root: bool) -> int:
    """Stack the root's moves for one side; or else a folding's parts, which join their option."""
    middle, length = records.pool[start + _MIDDLE], records.pool[start + _LENGTH]
    if not is_root:
        low, high = HEADER, length - 1
    elif records.state[SIDE] == LEFT:
        low, high = HEADER, middle
    else:
        low, high = middle, length
    for at in range(start + high - 1, start + low - 1, -1):
        records.stack[depth], depth = records.pool[at], depth + 1
    return depth


@kernel
def _insert(output: Array, first: int, at: int, part: int, lefts: int, rights: int) -> None:
    """Add a part to the option that begins at ``first``, keeping its parts in order of number."""
    while at > first and output[at - 3] > part:
        for word in range(3):
            output[at + word] = output[at + word - 3]
        at -= 3
    output[at], output[at + 1], output[at + 2] = part, lefts, rights
