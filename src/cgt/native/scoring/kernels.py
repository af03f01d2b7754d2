"""Negamax over every reachable position, depth first, with each margin remembered.

No edges are kept, so memory does not grow with the number of moves. A position is expanded once.
The moves whose margins are known are scored at once, and the others wait on the stack, first move
on top. Positions are thus entered in the interpreter's order, and the same cycle is met first.
"""

from __future__ import annotations

from cgt.native.encoding.kernels import Batch
from cgt.native.graph.numbering import DONE, FUEL, PAUSED, Tables, expand
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch
from cgt.native.scoring.question import MOST_POINTS

NEEDS_STACK, CYCLE, TOO_MANY_POINTS = -10, -11, -12
"""More reasons for ``search`` to return. They concern the position on top of the stack."""

# An entry of ``margins`` is UNSEEN, ON_PATH, or ZERO plus the margin.
UNSEEN, ON_PATH, ZERO = 0, 1, 1 << 62
# The columns of the stack. NOTE describes the move to the position: twice its gain, plus one if it
# keeps the turn. BEST and PARENT, a row of the stack, are set when the position is entered.
NODE, NOTE, BEST, PARENT, COLUMNS = range(5)
_NO_MOVE_YET = -(1 << 63)


@kernel
def _points(note: int, entry: int) -> int:
    """Return what a move is worth to the player who makes it."""
    return (note >> 1) + (entry - ZERO if note & 1 else ZERO - entry)


@kernel
def _enter(batch: Batch, margins: Array, stack: Array, top: int) -> int:
    """Score or push each move of the position on top of the stack. Return the new top."""
    row, moves = top - 1, batch.ends[0]
    margins[stack[row, NODE]] = ON_PATH
    for move in range(moves):
        prefetch(margins, batch.ids[move])
    best = _NO_MOVE_YET if moves else 0
    for move in range(moves - 1, -1, -1):
        entry = margins[batch.ids[move]]
        if entry > ON_PATH:
            best = max(best, _points(batch.turns[move], entry))
        else:
            stack[top, NODE], stack[top, NOTE] = batch.ids[move], batch.turns[move]
            top += 1
    stack[row, BEST] = best
    return top


@kernel
def search(
    tables: Tables, margins: Array, stack: Array, top: int, current: int
) -> tuple[int, int, int]:
    """Work until only row 0 is left on the stack, which stands for the caller, or it is time.

    ``current`` is the row of the last position entered and not finished. Return why it stopped,
    ``top`` and ``current``.
    """
    while top > 1:
        row = top - 1
        node = stack[row, NODE]
        if tables.counters[FUEL] <= 0:
            return PAUSED, top, current
        if row == current:
            if abs(stack[row, BEST]) >= MOST_POINTS:
                return TOO_MANY_POINTS, top, current
            margins[node], current = ZERO + stack[row, BEST], stack[row, PARENT]
        if margins[node] == ON_PATH:
            return CYCLE, top, current
        if margins[node] != UNSEEN:
            points = _points(stack[row, NOTE], margins[node])
            stack[current, BEST], top = max(stack[current, BEST], points), row
            tables.counters[FUEL] -= 8
            continue
        if top + len(tables.batch.moves) > len(stack):
            return NEEDS_STACK, top, current
        stop = expand(tables, node)
        if stop != DONE:
            return stop, top, current
        stack[row, PARENT], current = current, row
        top = _enter(tables.batch, margins, stack, top)
    return DONE, top, current
