"""Listing a game whose rows fill much of a box, with a few bits for each cell and no keys."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

import attrs
import numpy as np

from cgt.native.encoding.expander import Expander
from cgt.native.graph.kernels import NEEDS_LAYOUT, PAUSED
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.whole import dense_kernels as kernels
from cgt.native.whole.batches import piece_for
from cgt.native.whole.box import Box
from cgt.native.whole.crew import Crew
from cgt.native.whole.dense_kernels import Queue
from cgt.native.whole.edges import Piece

Consumer = Callable[[int, Piece], object]
"""Takes a thread's number and a piece, which lasts only for the call."""

_QUEUE = 1 << 16
_FEWEST_TO_SHARE = 1 << 12
_STRETCHES_PER_THREAD = 32
_SECONDS_PER_TURN = 0.03
_SAMPLE = 64


class Outside(Exception):
    """The box is too small. The argument is a larger one, or ``None`` if the rows have changed."""


@attrs.define
class _Sweeper:
    """One thread's place in a sweep."""

    thread: int
    nodes: Array = attrs.Factory(lambda: np.zeros(_QUEUE, np.uint32))
    head: int = 0
    tail: int = 0
    word: int = 0
    last_word: int = 0
    claimed: int = 0
    expanded: int = 0


@attrs.frozen
class _Sweep:
    """What the threads of one sweep share."""

    wanted: Array
    consume: Consumer
    verdicts: Array
    queue: Queue
    stretches: Iterator[tuple[int, int]]


class Sweeps:
    """Goes through a box, and expands the nodes of a set that have not been expanded before.

    The threads take stretches of the box in turn, so no two write to one word of ``done``.
    """

    def __init__(self, box: Box, crew: Crew, report: Callable[[int], object]) -> None:
        self._box, self._crew = box, crew
        self.done = self.new_sets(1)[0]
        self._sweepers = [_Sweeper(thread) for thread in range(crew.pool.count)]
        self._codec = crew.compiled.codec
        self.report = report
        """Is told, between turns, how many nodes have been expanded."""

    def new_sets(self, count: int) -> Array:
        return arrays.zeros(self._crew.budget, (count, -(-self._box.cells // 64)), np.uint64)

    def reach(self, roots: Array, verdicts: Array, consume: Consumer) -> None:
        """Expand all that some nodes reach. Those that have no moves get their verdicts.

        Each thread notes what it reaches in a set of its own. Any order will do, so a sweep takes
        up what is reached ahead of it. If few are waiting, one thread follows their moves at once.
        """
        reached = self.new_sets(self._crew.pool.count)
        kernels.include_children(reached[0], (2 * roots).astype(np.uint32))

        def note(thread: int, piece: Piece) -> None:
            kernels.include_children(reached[thread], piece.edges)
            consume(thread, piece)

        claimed = 1
        while claimed:
            follows = claimed < max(_FEWEST_TO_SHARE, len(self.done) // 16)
            queue = Queue(roots, np.uint64(0), self.done if follows else self.done[:0])
            claimed = self._sweep(reached, note, verdicts, queue, is_shared=not follows)

    def go_back(self, wanted: Array, verdicts: Array, consume: Consumer, about: int) -> None:
        """Make the moves backwards from a set of about so many nodes."""
        queue = Queue(None, ~np.uint64(0), self.done[:0])
        self._sweep(wanted[None], consume, verdicts[:0], queue, is_shared=about > _FEWEST_TO_SHARE)

    def _sweep(
        self, wanted: Array, consume: Consumer, verdicts: Array, queue: Queue, *, is_shared: bool
    ) -> int:
        """Return how many nodes were found waiting."""
        crew, words = self._crew, len(self.done)
        sweepers = self._sweepers if is_shared else self._sweepers[:1]
        step = 1 + words // (_STRETCHES_PER_THREAD * len(sweepers)) if is_shared else arrays.CHUNK
        stretches = iter([(word, min(words, word + step)) for word in range(0, words, step)])
        sweep = _Sweep(wanted, consume, verdicts, queue, stretches)
        before = sum(one.claimed for one in sweepers)
        ends: list[int | None] = [PAUSED]
        while any(end is not None for end in ends):
            pairs = list(zip(sweepers, crew.expanders(len(sweepers)), strict=True))
            deadline = time.monotonic() + _SECONDS_PER_TURN
            ends = crew.pool.run(self._turn, [(*pair, sweep, deadline) for pair in pairs])
            for pair, end in zip(pairs, ends, strict=True):
                if end:  # Mending one may change the code. Any other will come again.
                    self._mend(*pair, end, queue.flip)
                    break
            self.report(sum(one.expanded for one in self._sweepers))
            crew.compiled.audit(lambda: self._recent_rows(queue.flip))
        return sum(one.claimed for one in sweepers) - before

    def _turn(self, me: _Sweeper, expander: Expander, sweep: _Sweep, deadline: float) -> int | None:
        """Work until the deadline or a trap, and return which. ``None`` means no work is left."""
        piece = piece_for(expander.batch, self._crew.edges_at_once)
        given = expander.machine, expander.batch, self._box.axes
        queue, cause = sweep.queue._replace(nodes=me.nodes), PAUSED
        while cause == PAUSED:
            if me.head == me.tail and not self._refill(me, sweep):
                return None
            head = me.head
            cause, me.head, me.tail, nodes, edges = kernels.expand(
                *given, queue, me.head, me.tail, sweep.verdicts, piece
            )
            me.expanded += me.head - head
            sweep.consume(me.thread, piece.first(nodes, edges))
            if time.monotonic() > deadline:
                break
        return cause

    def _refill(self, me: _Sweeper, sweep: _Sweep) -> bool:
        while me.head == me.tail:
            if me.word == me.last_word:
                me.word, me.last_word = next(sweep.stretches, (0, 0))
                if me.last_word == 0:
                    return False
            me.word, count = kernels.claim(sweep.wanted, self.done, me.word, me.last_word, me.nodes)
            if count:
                me.head, me.tail, me.claimed = 0, count, me.claimed + count
        return True

    def _mend(self, me: _Sweeper, expander: Expander, cause: int, flip: Array) -> None:
        batch = expander.batch
        if cause == NEEDS_LAYOUT:
            raise Outside(self._box | Box.around(batch.moves[: batch.ends[batch.finished[0] - 1]]))
        self._crew.recover(expander, cause, self._box.rows_of(me.nodes[me.head :][:1])[0] ^ flip)
        if not self._crew.compiled.codec.keeps_keys_of(self._codec):
            raise Outside(None)

    def _recent_rows(self, flip: Array) -> Array:
        me = self._sweepers[0]
        return self._box.rows_of(me.nodes[: me.head : 1 + me.head // _SAMPLE]) ^ flip
