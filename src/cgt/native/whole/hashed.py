"""Listing every position that some new ones reach, with a hash table to number them."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cgt.native.encoding.expander import Expander
from cgt.native.graph.index import MOST_POSITIONS, Index
from cgt.native.graph.kernels import NEEDS_LAYOUT, NEEDS_ROOM, PAUSED
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.whole import hashed_kernels as kernels
from cgt.native.whole.batches import piece_for
from cgt.native.whole.crew import Crew
from cgt.native.whole.edges import EdgeLog, Piece
from cgt.native.whole.hashed_kernels import Mail, Strangers, Table, Turn

_FEWEST_TO_SHARE = 1 << 15
# Setting up for several threads takes a good part of this.
_SECONDS_ALONE = 0.1


class Nodes:
    """The positions that an engine has numbered, of which the first are solved."""

    def __init__(self, index: Index, *, has_tiers: bool = False) -> None:
        self.index = index
        self.solved = 0
        self.verdicts = np.zeros(1, np.uint32)
        self.tiers = np.zeros(int(has_tiers), np.int64)


class _Stop(NamedTuple):
    """How a thread's turn has ended."""

    cause: int
    done: int
    size: int
    nodes: int
    edges: int
    strangers: int


class HashedListing:
    """A breadth-first search, whose queue is the index itself.

    While the queue is long, each thread expands a stretch of it and looks the moves up. Those that
    are not found go to the thread that owns their hash, which numbers them.
    """

    def __init__(self, nodes: Nodes, crew: Crew, log: EdgeLog) -> None:
        self._nodes, self._index, self._crew, self._log = nodes, nodes.index, crew, log
        self._budget = crew.budget
        self.longest_turn = MOST_POSITIONS
        """How many nodes one thread may expand before the next call of ``watch``."""
        self.untouched = self._audited = nodes.solved
        """The first node that no thread has been given."""
        self._left: list[tuple[int, int]] = []
        """Ranges that a thread was given and did not finish."""
        self._stretch = _FEWEST_TO_SHARE // 8
        self._shape: tuple[int, int, int] | None = None
        self.reserve(0)

    @property
    def waiting(self) -> int:
        return self._index.size - self.untouched + sum(stop - start for start, stop in self._left)

    def run(self, watch: Callable[[HashedListing], object]) -> None:
        """List the game. ``watch`` may give nodes their verdicts, or raise."""
        # Tiers are noted for the sake of lookups that one thread makes anyway.
        can_share = self._crew.pool.count > 1 and not len(self._nodes.tiers)
        due = time.monotonic() + _SECONDS_ALONE
        while self.waiting:
            if can_share and self.waiting > _FEWEST_TO_SHARE and time.monotonic() >= due:
                self._together()
            else:
                self._alone()
            self._budget.check(self._index.size - self._nodes.solved)
            self._crew.compiled.audit(self._recent_rows)
            watch(self)

    def reserve(self, extra: int) -> None:
        """Make room for so many more nodes."""
        nodes, index = self._nodes, self._index
        index.make_room(extra, self._crew.pool, move=nodes.solved == 0)
        for name in ("verdicts", "tiers"):
            if len(old := getattr(nodes, name)):
                used, needed = min(index.size, len(old)), index.size + extra
                setattr(nodes, name, arrays.grown(self._budget, old, used, needed))

    def _recent_rows(self) -> Array:
        """Return some of the positions that have been expanded since the last audit."""
        start, self._audited = self._audited, self.untouched
        return self._index.sample(start, self.untouched)

    @property
    def _table(self) -> Table:
        index, nodes = self._index, self._nodes
        return Table(index.layout, index.slots, index.keys, nodes.verdicts, nodes.tiers)

    def _alone(self) -> None:
        index, nodes, (expander,) = self._index, self._nodes, self._crew.expanders(1)
        room = min(index.room, len(nodes.verdicts), len(nodes.tiers) or index.room)
        is_left, most = bool(self._left), self.longest_turn
        start, stop = self._left.pop() if is_left else (self.untouched, self.untouched + most)
        piece = piece_for(expander.batch, self._crew.edges_at_once)
        end = self._expand(expander, Turn(start, stop, index.size, room, 0), piece, _NOBODY)
        index.size = end.size
        if not is_left:
            self.untouched = end.done
        elif end.done < stop:
            self._left.append((end.done, stop))
        self._log.add(piece.first(end.nodes, end.edges))
        self._mend(expander, end)

    def _expand(self, expander: Expander, turn: Turn, piece: Piece, aside: Strangers) -> _Stop:
        batch, given = self._index.fitted(expander.batch), np.empty(len(piece.nodes), np.uint32)
        return _Stop(
            *kernels.expand(expander.machine, batch, given, self._table, turn, piece, aside)
        )

    def _mend(self, expander: Expander, end: _Stop) -> None:
        batch = expander.batch
        moves = batch.moves[: batch.ends[batch.finished[0] - 1]]
        if end.cause == NEEDS_ROOM:
            self.reserve(len(moves))
        elif end.cause == NEEDS_LAYOUT:
            self._index.repack(moves)
        elif end.cause != PAUSED:
            self._crew.recover(expander, end.cause, self._index.rows(end.done, end.done + 1)[0])

    def _together(self) -> None:
        pool = self._crew.pool
        expanders = self._crew.expanders(pool.count)
        self._make_buffers(expanders)
        share = min(self._stretch, -(-self.waiting // pool.count))
        turns = [Turn(*self._range(share), self._index.size, 0, n) for n in range(pool.count)]
        ends = pool.run(self._survey, list(zip(expanders, turns, strict=True)))
        firsts = self._admit()
        pool.run(self._finish, [(thread, end, firsts) for thread, end in enumerate(ends)])
        pairs = list(zip(turns, ends, strict=True))
        self._left += [(end.done, turn.stop) for turn, end in pairs if end.done < turn.stop]
        done, edges = sum(end.done - turn.start for turn, end in pairs), sum(e.edges for e in ends)
        # A stretch should nearly fill a piece, so that few are left unfinished.
        self._stretch = 1 + 7 * self._crew.edges_at_once * (done + 1) // (8 * max(edges, done + 1))
        for expander, end in zip(expanders, ends, strict=True):
            if end.cause != PAUSED:  # Mending one may change the code. Any other will come again.
                return self._mend(expander, end)

    def _range(self, most: int) -> tuple[int, int]:
        if self._left:
            return self._left.pop()
        start, self.untouched = self.untouched, min(self._index.size, self.untouched + most)
        return start, self.untouched

    def _make_buffers(self, expanders: list[Expander]) -> None:
        batch = max((one.batch for one in expanders), key=lambda batch: len(batch.moves))
        edges, words = self._crew.edges_at_once, self._index.keys.shape[1]
        shape = len(expanders), edges + len(batch.moves), words
        if shape == self._shape:
            return

        def rows(dtype: type, *more: int) -> Array:
            return arrays.zeros(self._budget, (*shape[:2], *more), dtype)

        bounds = np.zeros((len(expanders), len(expanders) + 16), np.int64)  # A cache line apart.
        self._aside, tidy = (
            Strangers(rows(np.uint64, words), rows(np.uint64), rows(np.uint32)) for _ in range(2)
        )
        self._mail = Mail(*tidy, bounds, rows(np.uint64), rows(np.int64))
        self._pieces, self._shape = [piece_for(batch, edges) for _ in expanders], shape

    def _survey(self, expander: Expander, turn: Turn) -> _Stop:
        end = self._expand(expander, turn, self._pieces[turn.thread], self._aside)
        kernels.sort_by_owner(self._aside, end.strangers, self._mail, turn.thread)
        return end

    def _admit(self) -> Array:
        """Make nodes of the strangers, and return the first of each owner's."""
        pool, index = self._crew.pool, self._index
        counts = pool.run(self._number, [(owner,) for owner in range(pool.count)])
        self.reserve(sum(counts))
        *firsts, size = itertools.accumulate(counts, initial=index.size)
        pool.run(kernels.enter_new, [(self._mail, *one, self._table) for one in enumerate(firsts)])
        index.size = size
        return np.array(firsts)

    def _number(self, owner: int) -> int:
        mail = self._mail
        count = int((mail.bounds[:, owner + 1] - mail.bounds[:, owner]).sum())
        slots = np.zeros(1 << (count + count // 2).bit_length(), np.uint64)
        keys = np.empty((count, mail.keys.shape[2]), np.uint64)
        return kernels.number_new(mail, owner, slots, keys)

    def _finish(self, thread: int, end: _Stop, firsts: Array) -> None:
        kernels.fill_in(self._mail, thread, firsts, self._pieces[thread].edges)
        self._log.add(self._pieces[thread].first(end.nodes, end.edges))


_NOBODY = Strangers(
    np.zeros((0, 0, 0), np.uint64), np.zeros((0, 0), np.uint64), np.zeros((0, 0), np.uint32)
)
