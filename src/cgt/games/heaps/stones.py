"""The stone game of POJ 1740."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from cgt.core.formula import Formula
from cgt.core.game import Game
from cgt.core.outcome import Outcome
from cgt.core.recursion import leaves
from cgt.games.toolkit.checks import check_numbers

Heaps = tuple[int, ...]
_Plan = tuple[Heaps, list[int], int]
"""The heaps so far, the indices of those still to be settled, and the stones left to hand out."""


@attrs.frozen
class StoneGame(Game[Heaps]):
    """Take stones from a heap, then move any of its rest to other non-empty heaps (POJ 1740).

    A position is a tuple of heaps. They interact, so XOR says nothing: it is lost exactly when the
    non-empty heaps make equal pairs. Grundy values are searched for.

    >>> cgt.solve(StoneGame(), (1, 2, 3)).winning_moves
    ((2, 2, 0),)
    """

    def moves(self, heaps: Heaps, /) -> Iterator[Heaps]:
        for emptied, open_heaps, stones in _openings(heaps):
            yield from (move for move, _, _ in leaves((emptied, open_heaps, stones), _shares))

    def check_position(self, heaps: Heaps, /) -> None:
        check_numbers(heaps, "heap")

    def formula(self) -> Formula[Heaps]:
        return _Pairs()


def _openings(heaps: Heaps) -> Iterator[_Plan]:
    """Empty each heap in turn: all but one of its stones may go back to it or to the others."""
    occupied = [index for index, heap in enumerate(heaps) if heap]
    for index in occupied:
        emptied = _with(heaps, [index], 0)
        yield emptied, sorted(occupied, key=emptied.__getitem__), heaps[index] - 1


def _with(heaps: Heaps, indices: list[int], size: int) -> Heaps:
    return tuple(size if index in indices else heap for index, heap in enumerate(heaps))


def _shares(plan: _Plan) -> Iterator[_Plan] | None:
    heaps, rest, stones = plan
    if not rest:
        return None
    sizes = range(heaps[rest[0]], heaps[rest[0]] + stones + 1)
    return ((_with(heaps, rest[:1], size), rest[1:], sizes[-1] - size) for size in sizes)


def _cost_of_pairing(heaps: Heaps, ascending: list[int]) -> int:
    return sum(heaps[i] for i in ascending[1::2]) - sum(heaps[i] for i in ascending[::2])


def _pairings(heaps: Heaps, rest: list[int], stones: int) -> Iterator[_Plan]:
    """Raise the smallest heap and another to one size, leaving enough to pair up the others."""
    for partner in rest[1:]:
        pair, others = [rest[0], partner], [index for index in rest[1:] if index != partner]
        held = heaps[rest[0]] + heaps[partner] + stones
        for size in range(heaps[partner], (held - _cost_of_pairing(heaps, others)) // 2 + 1):
            yield _with(heaps, pair, size), others, held - 2 * size


class _Pairs(Formula[Heaps]):
    """A position is lost if its heaps pair off into equal ones."""

    def outcome(self, heaps: Heaps, /) -> Outcome:
        ordered = sorted(heap for heap in heaps if heap)
        return Outcome.LOSS if ordered[::2] == ordered[1::2] else Outcome.WIN

    def winning_moves(self, heaps: Heaps, /) -> Iterator[Heaps]:
        for emptied, open_heaps, stones in _openings(heaps):
            # With an odd number of heaps, the emptied one has to stay empty.
            root = emptied, open_heaps[len(open_heaps) % 2 :], stones
            plans = leaves(root, lambda plan: _pairings(*plan) if plan[1] else None)
            yield from (move for move, _, _ in plans)
