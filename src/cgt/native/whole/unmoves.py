"""Working back from the endings with no edges at all, by a game's moves made backwards.

An undecided node holds four times the number of its moves that are not yet known to lose. Symmetry
can make a move come up more often in one direction than in the other, so each counts only once.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cgt.core.errors import RulesError
from cgt.native.graph.kernels import AHEAD
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import bit_length, compare_and_swap, kernel, prefetch
from cgt.native.whole.crew import Crew
from cgt.native.whole.dense import Sweeps
from cgt.native.whole.dense_kernels import include
from cgt.native.whole.edges import Piece
from cgt.native.whole.retrograde import widened
from cgt.native.whole.retrograde_kernels import after_move, forget_counters

_MOST_MOVES = (1 << 14) - 1
# Each distance costs as much as this many nodes, and a look at every cell. So a game that is this
# deep, with fewer nodes than that at each distance, is quicker with its edges if they fit.
_NARROW, _DEEP = 500, 1000
_ONE, _HALF = np.uint64(1), np.uint64(32)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Unsuited(Exception):
    """A position has more moves than its counter holds, or the game is very deep and narrow."""


@kernel
def _stirred(word: Any) -> Any:
    word = (word ^ word >> _HALF) * _GOLDEN
    return (word ^ word >> _HALF) * _GOLDEN


@kernel
def _drop_repeats(piece: Piece, met: Array) -> int:
    """Keep each of a node's edges once, and return how many are left. ``met`` is a hash table."""
    edge = kept = 0
    for row in range(len(piece.nodes)):
        degree, first, stamp = piece.degrees[row], kept, np.uint64(row + 1)
        bits = np.uint64(bit_length(degree) + 1)
        for _ in range(degree):
            link, edge = piece.edges[edge], edge + 1
            entry, place = stamp << _HALF | link, link * _GOLDEN >> np.uint64(64) - bits
            while met[place] >> _HALF == stamp and met[place] != entry:
                place = place + _ONE & (_ONE << bits) - _ONE
            if met[place] != entry:
                met[place], piece.edges[kept], kept = entry, link, kept + 1
        piece.degrees[row] = kept - first
    return kept


@kernel
def _count_moves(piece: Piece, verdicts: Array) -> Any:
    """Set the counters of a piece's nodes, and return the checksum of its edges."""
    edge, checksum = 0, np.uint64(0)
    for row in range(len(piece.nodes)):
        verdicts[piece.nodes[row]] = 4 * piece.degrees[row]
        for _ in range(piece.degrees[row]):
            checksum += _stirred(np.uint64(piece.nodes[row]) << _HALF | piece.edges[edge])
            edge += 1
    return checksum


@kernel
def _tell_parents(piece: Piece, verdicts: Array, decided: Array) -> tuple[Any, int]:
    """Pass on the verdicts of a piece's nodes, whose edges lead backwards.

    Return the checksum of those edges that the game has, and how many parents have been decided.
    Threads may meet at a parent, so it is changed atomically.
    """
    edge, count, checksum = 0, 0, np.uint64(0)
    for row in range(len(piece.nodes)):
        node, child = np.uint64(piece.nodes[row]), int(np.int64(verdicts[piece.nodes[row]]))
        for _ in range(piece.degrees[row]):
            prefetch(verdicts, piece.edges[min(edge + 2 * AHEAD, len(piece.edges) - 1)] >> 1)
            parent, keeps, edge = piece.edges[edge] >> _ONE, piece.edges[edge] & _ONE, edge + 1
            before = int(np.int64(verdicts[parent]))
            if before > 3:  # Otherwise play never comes to it, or ends there.
                checksum += _stirred(parent << _HALF | node << _ONE | keeps)
            while before > 3 and before & 3 == 0 and child & 3:
                after = after_move(before, child, int(np.int64(keeps)))
                if compare_and_swap(verdicts, parent, before, after):
                    if after & 3:
                        include(decided, parent)
                        count += 1
                    break
                before = int(np.int64(verdicts[parent]))
    return checksum, count


def _distinct(piece: Piece) -> Piece:
    met = np.zeros(2 << int(piece.degrees.max(initial=0)).bit_length(), np.uint64)
    return piece.first(len(piece.nodes), _drop_repeats(piece, met))


class Unmoving:
    """Lists a game, and decides it a distance at a time.

    The edges of each direction are summed into a checksum. So moves backwards that are not exactly
    the reverse of the moves give an error, and not a wrong table.
    """

    def __init__(self, sweeps: Sweeps, crew: Crew, cells: int) -> None:
        self._sweeps, self._budget, self._threads = sweeps, crew.budget, crew.pool.count
        self._pool = crew.pool
        self._verdicts = arrays.zeros(crew.budget, cells, np.uint16)
        self._checksums = [0] * self._threads
        self._counts = [0] * self._threads
        self._edges = [0] * self._threads

    def solve(self, roots: Array) -> Array:
        """Return the verdicts. The sweeps' ``done`` is then the set of nodes that were reached."""
        sweeps = self._sweeps
        sweeps.reach(roots, self._verdicts, self._count_moves)
        sweeps.report = lambda _: self._budget._poll()
        reached, sweeps.done = sweeps.done, sweeps.new_sets(1)[0]
        self._decided = sweeps.new_sets(self._threads)
        level, count, distance = self._endings(), len(self._verdicts), 0
        while count:
            distance += 1
            self._verdicts = widened(self._budget, self._pool, self._verdicts, distance)
            before = sum(self._counts)
            sweeps.go_back(level, self._verdicts, self._tell_parents, count)
            count = sum(self._counts) - before
            np.bitwise_or.reduce(self._decided, out=level)
            if distance % _DEEP == 0 and self._is_better_reversed(distance):
                raise Unsuited
        sweeps.go_back(reached, self._verdicts, self._tell_parents, len(self._verdicts))
        if sum(self._checksums) % (1 << 64):
            raise RulesError(
                "unmoves() does not give exactly the positions that have a move to the one that it "
                "is given; cgt.check_rules may show where"
            )
        for start, stop in arrays.chunks(self._budget, len(self._verdicts)):
            forget_counters(self._verdicts[start:stop])
        return self._verdicts

    def _is_better_reversed(self, distance: int) -> bool:
        is_narrow = sum(self._counts) < distance * (_NARROW + len(self._verdicts) // 4096)
        return is_narrow and 8 * sum(self._edges) + 24 * len(self._verdicts) < self._budget._room()

    def _endings(self) -> Array:
        """Return the set of nodes that are won or lost where they stand."""
        endings = self._sweeps.new_sets(1)[0]
        for start, stop in arrays.chunks(self._budget, len(self._verdicts)):
            bits = np.packbits((self._verdicts[start:stop] & 3).astype(bool), bitorder="little")
            endings.view(np.uint8)[start // 8 :][: len(bits)] = bits
        return endings

    def _count_moves(self, thread: int, piece: Piece) -> None:
        piece = _distinct(piece)
        if piece.degrees.max(initial=0) > _MOST_MOVES:
            raise Unsuited
        self._edges[thread] += len(piece.edges)
        self._checksums[thread] += _count_moves(piece, self._verdicts)

    def _tell_parents(self, thread: int, piece: Piece) -> None:
        checksum, count = _tell_parents(_distinct(piece), self._verdicts, self._decided[thread])
        self._checksums[thread] -= checksum
        self._counts[thread] += count
