"""Two depth-first searches for Grundy values, over numbered positions. They know no game.

``take_mexes`` values every position that it meets. ``ask_nimbers`` asks "is it n?", as
``solvers.grundy.nimber_search`` explains, and so leaves most of a board game unvisited.

Neither holds every move. The options of the positions in hand lie in a pool of fixed size, each as
the numbers of its parts and then ``END``. When the pool is full it is emptied, and a position is
expanded again when the search comes back to it.
"""

from __future__ import annotations

from typing import NamedTuple

from cgt.compiler import PLAYING
from cgt.native.encoding.kernels import Batch
from cgt.native.graph.numbering import DONE, FUEL, PAUSED, Tables, expand
from cgt.native.grundy.question import WEIGHT_SHIFT
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

NEEDS_FORMULA, CYCLE, LARGE_VALUE = -4, -5, -6
"""Why a search returned, beside the reasons of ``expand``."""
UNSEEN, ENTERED, KNOWN = range(3)
"""An entry of ``values`` is one of the first two, or else ``KNOWN`` plus the value."""
DEPTH, ROOT, FOUND, ASKED, DEEPEST, ROWS, SPLITS, POOL_START, POOL_END = range(9)
STATE_WORDS = 9
"""The state: frames in use; the root in hand; positions visited; how many positions the formula has
been asked about; the most frames used; rows made; whether a move has split; and where the pool
begins and ends in the run of all that ``ask_nimbers`` has ever put in it."""
POSITION, START, CURSOR, STOP = range(4)
"""A frame of ``take_mexes``: its options lie from ``START`` to ``STOP``, unless ``NOT_HELD``."""
GUESS = 1
"""A frame of ``ask_nimbers``: the n of "is it n?", or ``ANY`` if the value itself is wanted."""
END = ANY = NOT_HELD = -1

_PARTS = (1 << WEIGHT_SHIFT) - 1
_LARGEST_GUESS = 62


class Search(NamedTuple):
    """All that a search remembers, so that it can stop at any step and go on."""

    state: Array
    roots: Array
    values: Array
    frames: Array
    pool: Array
    seen: Array


class Doubts(NamedTuple):
    """What ``ask_nimbers`` knows of each position while its value is in doubt."""

    excluded: Array
    """The values that its options are known to have, as a bit set."""
    weights: Array
    starts: Array
    """Where its options begin, counted as ``POOL_START`` is; 0 if it was never expanded."""


@kernel
def _enter(search: Search, node: int, guess: int) -> bool:
    """Put a position on the stack, and tell whether it is there only once."""
    state, frames = search.state, search.frames
    top = state[DEPTH]
    frames[top, POSITION], frames[top, GUESS], frames[top, STOP] = node, guess, NOT_HELD
    state[DEPTH], state[DEEPEST] = top + 1, max(top + 1, state[DEEPEST])
    is_new = search.values[node] != ENTERED
    search.values[node] = ENTERED
    return bool(is_new)


@kernel
def _enter_next_root(search: Search) -> bool:
    """Begin on the first root that has no value yet, if there is one."""
    state, roots = search.state, search.roots
    while state[ROOT] < len(roots) and search.values[roots[state[ROOT]]] >= KNOWN:
        state[ROOT] += 1
    return bool(state[ROOT] < len(roots) and _enter(search, roots[state[ROOT]], ANY))


@kernel
def _hold_options(batch: Batch, search: Search, at: int) -> int:
    """Copy the options of the position just expanded to the pool, and return where they stop."""
    pool, to_come = search.pool, 0
    for row in range(batch.ends[0]):
        parts = batch.turns[row] & _PARTS
        if parts != 1:
            search.state[SPLITS] = 1
        if parts:
            prefetch(search.values, batch.ids[row])
            pool[at], at = batch.ids[row], at + 1
            to_come = (to_come if to_come else parts) - 1
        if not to_come:
            pool[at], at = END, at + 1
    search.state[ROWS] += batch.ends[0]
    return at


@kernel
def take_mexes(tables: Tables, search: Search) -> int:
    """Value the roots and all that they reach. The pool is a stack, in step with the frames."""
    state, values, frames, pool = search.state, search.values, search.frames, search.pool
    while tables.counters[FUEL] > 0 and state[DEPTH] < len(frames):
        if state[DEPTH] == 0 and not _enter_next_root(search):
            return DONE
        top = state[DEPTH] - 1
        node = frames[top, POSITION]
        if values[node] >= KNOWN:
            state[DEPTH] = top
        elif frames[top, STOP] != NOT_HELD:
            cursor, stop = frames[top, CURSOR], frames[top, STOP]
            while cursor < stop and (pool[cursor] == END or values[pool[cursor]] >= KNOWN):
                cursor += 1
            frames[top, CURSOR] = cursor
            if cursor == stop:
                values[node] = KNOWN + _mex(search, frames[top, START], stop)
                tables.counters[FUEL] -= 16 + stop - frames[top, START]
            elif not _enter(search, pool[cursor], ANY):
                return CYCLE
        elif node >= state[ASKED]:
            return NEEDS_FORMULA
        else:
            trouble = expand(tables, node)
            if trouble:
                return trouble
            _stack_options(tables.batch, search, top)
    return PAUSED


@kernel
def _stack_options(batch: Batch, search: Search, top: int) -> None:
    frames = search.frames
    if frames[top, START] < 0:  # It has not been expanded before.
        search.state[FOUND] += 1
    if batch.endings[0] != PLAYING:
        search.values[frames[top, POSITION]] = KNOWN + batch.endings[0]
        return
    start = max(0, frames[top - 1, STOP]) if top else 0
    if start + 2 * batch.ends[0] > len(search.pool):
        start, below = 0, top - 1
        while below >= 0 and frames[below, STOP] != NOT_HELD:
            frames[below, STOP], below = NOT_HELD, below - 1
    frames[top, START] = frames[top, CURSOR] = start
    frames[top, STOP] = _hold_options(batch, search, start)


@kernel
def _mex(search: Search, start: int, stop: int) -> int:
    seen, most = search.seen, stop - start
    for value in range(most + 1):
        seen[value] = 0
    total = 0
    for at in range(start, stop):
        part = search.pool[at]
        if part == END:
            seen[min(total, most)], total = 1, 0
        else:
            total ^= search.values[part] - KNOWN
    value = 0
    while value < most and seen[value]:
        value += 1
    return value


@kernel
def ask_nimbers(tables: Tables, search: Search, doubts: Doubts) -> int:
    """Value the roots. A frame is done once its value is known, or is known not to be its guess."""
    state, values, frames = search.state, search.values, search.frames
    while tables.counters[FUEL] > 0 and state[DEPTH] < len(frames):
        if state[DEPTH] == 0 and not _enter_next_root(search):
            return DONE
        top = state[DEPTH] - 1
        node, guess = frames[top, POSITION], frames[top, GUESS]
        if values[node] >= KNOWN:
            state[DEPTH] = top
        elif guess != ANY and doubts.excluded[node] >> guess & 1:
            state[DEPTH], values[node] = top, UNSEEN
        elif doubts.starts[node] > state[POOL_START]:
            trouble = _test_guess(tables.counters, search, doubts, top)
            if trouble:
                return trouble
        elif node >= state[ASKED]:
            return NEEDS_FORMULA
        else:
            trouble = expand(tables, node)
            if trouble:
                return trouble
            _pool_options(tables.batch, search, doubts, node)
    return PAUSED


@kernel
def _pool_options(batch: Batch, search: Search, doubts: Doubts, node: int) -> None:
    """Add a position's options to the pool, after a word that says where they stop."""
    state = search.state
    if doubts.starts[node] == 0:
        state[FOUND] += 1
    if batch.endings[0] != PLAYING:
        search.values[node] = KNOWN + batch.endings[0]
        return
    if state[POOL_END] - state[POOL_START] + 2 * batch.ends[0] >= len(search.pool):
        state[POOL_START] = state[POOL_END]
    at = state[POOL_END] - state[POOL_START]
    search.pool[at] = _hold_options(batch, search, at + 1)
    doubts.starts[node] = state[POOL_END] + 1
    state[POOL_END] = state[POOL_START] + search.pool[at]
    for row in range(batch.ends[0]):
        if batch.turns[row] & _PARTS:
            doubts.weights[batch.ids[row]] = batch.turns[row] >> WEIGHT_SHIFT


@kernel
def _test_guess(counters: Array, search: Search, doubts: Doubts, top: int) -> int:
    """Take one step towards knowing whether an option of the top frame has the value guessed."""
    node, guess = search.frames[top, POSITION], search.frames[top, GUESS]
    if guess == ANY:
        guess = _first_gap(doubts.excluded[node])
    if guess > _LARGEST_GUESS:
        return LARGE_VALUE
    start = doubts.starts[node] - search.state[POOL_START]
    counters[FUEL] -= 16 + 2 * (search.pool[start - 1] - start)
    part, wanted = _next_question(search, doubts, node, start, guess)
    if doubts.excluded[node] >> guess & 1:
        return DONE
    if part != END:
        return DONE if _enter(search, part, wanted) else CYCLE
    # No option has that value, so the mex is that at most, and it is the first that none has.
    if guess == _first_gap(doubts.excluded[node]):
        search.values[node] = KNOWN + guess
    search.frames[top, GUESS] = ANY
    return DONE


@kernel
def _next_question(
    search: Search, doubts: Doubts, node: int, start: int, guess: int
) -> tuple[int, int]:
    """Note the values of the options that have one, and choose the lightest that may be ``guess``.

    Return a part of that option and the guess to try on it, or ``END`` if no option is left. Only
    an option's heaviest part is guessed at: the others are valued first.
    """
    chosen, wanted, least = END, ANY, 1 << 62
    total, unknown, lightest, heaviest = 0, 0, END, 0
    for at in range(start, search.pool[start - 1]):
        part = search.pool[at]
        if part != END and search.values[part] >= KNOWN:
            total ^= search.values[part] - KNOWN
        elif part != END:
            if not unknown or doubts.weights[part] < doubts.weights[lightest]:
                lightest = part
            unknown, heaviest = unknown + 1, max(heaviest, doubts.weights[part])
        else:
            if not unknown and total <= _LARGEST_GUESS:
                doubts.excluded[node] |= 1 << total
            elif unknown and heaviest < least:
                needed = guess ^ total if unknown == 1 and guess ^ total <= _LARGEST_GUESS else ANY
                if needed == ANY or not doubts.excluded[lightest] >> needed & 1:
                    chosen, wanted, least = lightest, needed, heaviest
            total, unknown, heaviest = 0, 0, 0
    return chosen, wanted


@kernel
def _first_gap(bits: int) -> int:
    value = 0
    while bits >> value & 1:
        value += 1
    return value
