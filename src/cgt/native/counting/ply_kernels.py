"""The inner loops that pass counts of plays along a graph's edges, one ply at a time.

A *state* is twice a position's id, plus the seat to move. A count is a row of 64-bit words, lowest
first. All have the same number of words, and when one overflows, the ply is begun again with more.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cgt.native.graph.kernels import AHEAD, NEEDS_ROOM, PAUSED
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

NEEDS_WORDS = -3
KINDS = 8
"""An ending's kind is ``4 * seat + code``."""


class Frontier(NamedTuple):
    """The states that plays of one length reach, and how many plays reach each."""

    states: Array
    counts: Array


class Endings(NamedTuple):
    """The plays that have ended and are not yet added up."""

    labels: Array
    """``KINDS * length + kind``."""
    counts: Array
    sums: Array
    """For each kind, the plays that have ended at the present ply."""


class Cursor(NamedTuple):
    """How far the count has come."""

    length: int
    """The present ply. Its parity says which of the two frontiers is being read."""
    done: int
    size: int
    """The number of states in the frontier being read."""
    onward: int
    """The number so far in the one being written."""


@kernel
def _add(totals: Array, place: int, counts: Array, row: int) -> bool:
    """Add one count to another, and tell whether it overflowed."""
    carry = False
    for word in range(counts.shape[1]):
        partial = totals[place, word] + counts[row, word]
        total = partial + np.uint64(carry)
        carry = (partial < counts[row, word]) | (total < partial)
        totals[place, word] = total
    return carry


@kernel
def _report(endings: Endings, ended: int, length: int) -> int:
    """Move the sums of a finished ply that are not zero to the list. Return its new length."""
    for kind in range(KINDS):
        bits = np.uint64(0)
        for word in range(endings.sums.shape[1]):
            bits |= endings.sums[kind, word]
            endings.counts[ended, word], endings.sums[kind, word] = endings.sums[kind, word], 0
        endings.labels[ended] = KINDS * length + kind
        ended += bits != 0
    return ended


@kernel
def advance(
    spans: Array,
    edges: Array,
    places: Array,
    even: Frontier,
    odd: Frontier,
    endings: Endings,
    cursor: Cursor,
    max_length: int,
    steps: int,
) -> tuple[int, ...]:
    """Go on until the frontier is empty or the steps are used up.

    ``places`` gives each state's row in the frontier being written. It is never cleared: an entry
    is believed only if that row holds the state. Return why it stopped, the number of endings, and
    the fields of the new cursor.
    """
    length, done, size, onward = cursor
    stop, ended, words = PAUSED, 0, even.counts.shape[1]
    while size > 0 and steps > 0 and stop == PAUSED and ended + KINDS <= len(endings.labels):
        source, target = (odd, even) if length & 1 else (even, odd)
        while done < size and steps > 0:
            if done + AHEAD < size:
                prefetch(spans, source.states[done + AHEAD] & ~1)
                prefetch(edges, spans[source.states[done + AHEAD // 2] >> 1, 0])
            node, seat = source.states[done] >> 1, source.states[done] & 1
            start, end, overflows = spans[node, 0], spans[node, 1], False
            if start == end:
                overflows = _add(endings.sums, 4 * seat + start, source.counts, done)
            elif length == max_length:
                end = start
            elif onward + end - start > len(target.states):
                stop = NEEDS_ROOM
                break
            for edge in range(start, end):
                state = edges[edge] ^ seat ^ 1  # The seat changes, unless the move keeps the turn.
                place = int(np.int64(places[state]))
                if place < onward and target.states[place] == state:
                    overflows |= _add(target.counts, place, source.counts, done)
                    continue
                places[state], target.states[onward] = onward, state
                for word in range(words):
                    target.counts[onward, word] = source.counts[done, word]
                onward += 1
            if overflows:
                return NEEDS_WORDS, ended, length, 0, size, 0
            done, steps = done + 1, steps - (1 + end - start) * (4 + words)
        if done == size:
            ended = _report(endings, ended, length)
            length, done, size, onward = length + 1, 0, onward, 0
    return stop, ended, length, done, size, onward
