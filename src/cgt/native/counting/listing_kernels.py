"""The inner loops that list a game's graph, to a given depth or until a cycle shows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cgt.native.graph.numbering import DONE, FUEL, PAUSED, SIZE, Tables, expand_many
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel

NEEDS_EDGES, CYCLE = -10, -11
"""More reasons to return. At a cycle, the last position on the stack is also an earlier one."""

# A position's status, in the order that it passes through them.
NEW, EXPANDED, ON_PATH, FINISHED = range(4)
# The words of state that outlast a call: how many edges there are; the height of the depth-first
# stack; and the next position, its depth and the first that is deeper, going breadth first.
EDGES, TOP, NEXT, DEPTH, LEVEL_END, WORDS = range(6)
_LOOKAHEAD = 64


class Links(NamedTuple):
    """The moves of the positions that have been expanded."""

    status: Array
    spans: Array
    """Where each position's edges start and stop. For an ending, both are its outcome's code."""
    edges: Array
    """For each move, twice the id that it leads to, plus one if it keeps the turn."""


@kernel
def _expand(tables: Tables, links: Links, state: Array, first: int, count: int) -> int:
    """Expand at least one of ``count`` positions and keep their moves, or else return why not."""
    batch, edges = tables.batch, state[EDGES]
    if edges + len(batch.moves) > len(links.edges):
        return NEEDS_EDGES
    stop = expand_many(tables, first, min(count, len(batch.positions)))
    if stop != DONE:
        return stop
    moves = batch.ends[batch.finished[0] - 1]
    for move in range(moves):
        links.edges[edges + move] = 2 * batch.ids[move] + (batch.turns[move] & 1)
    for row in range(batch.finished[0]):
        start, end = edges + (batch.ends[row - 1] if row else 0), edges + batch.ends[row]
        if start == end:
            start = end = tables.machine.codes[batch.endings[row]]
        links.spans[first + row, 0], links.spans[first + row, 1] = start, end
        links.status[first + row] = EXPANDED
    state[EDGES] += moves
    return DONE


@kernel
def list_to_depth(tables: Tables, links: Links, state: Array, deepest: int) -> int:
    """Expand positions breadth first, until those at depth ``deepest`` are done or it is time."""
    while state[NEXT] < state[LEVEL_END]:
        if tables.counters[FUEL] <= 0:
            return PAUSED
        stop = _expand(tables, links, state, state[NEXT], state[LEVEL_END] - state[NEXT])
        if stop != DONE:
            return stop
        state[NEXT] += tables.batch.finished[0]
        if state[NEXT] == state[LEVEL_END] and state[DEPTH] < deepest:
            state[DEPTH], state[LEVEL_END] = state[DEPTH] + 1, tables.counters[SIZE]
    return DONE


@kernel
def list_acyclic(tables: Tables, links: Links, state: Array, stack: Array) -> int:
    """Expand positions depth first, until the stack is empty, a cycle shows, or it is time.

    A row of the stack is a position and how many of its moves have been followed. The new
    positions numbered just after the one that is needed are expanded with it, to make a batch.
    """
    counters, status = tables.counters, links.status
    while state[TOP] > 0:
        if counters[FUEL] <= 0:
            return PAUSED
        top = state[TOP]
        node = int(np.int64(stack[top - 1, 0]))
        if status[node] == NEW:
            count = 1
            while count < min(_LOOKAHEAD, counters[SIZE] - node) and status[node + count] == NEW:
                count += 1
            stop = _expand(tables, links, state, node, count)
            if stop != DONE:
                return stop
        status[node] = ON_PATH
        start, end = links.spans[node, 0], links.spans[node, 1]
        edge = start + stack[top - 1, 1]
        while edge < end and status[links.edges[edge] >> 1] == FINISHED:
            edge += 1
        counters[FUEL] -= 8 + edge - start - stack[top - 1, 1]
        if edge == end:
            status[node], state[TOP] = FINISHED, top - 1
            continue
        # The path repeats no position but its last, so the stack needs one row more than the table.
        child = links.edges[edge] >> 1
        stack[top - 1, 1], stack[top, 0], stack[top, 1] = edge + 1 - start, child, 0
        state[TOP] = top + 1
        if status[child] == ON_PATH:
            return CYCLE
    return DONE
