"""A game played on the ranks of its positions, as its hints number them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from cgt.compiler import PLAYING, each_move
from cgt.core.hinting import Ranking
from cgt.core.rules import Rules
from cgt.core.sums import Sum
from cgt.native.encoding.errors import Splits
from cgt.native.encoding.questions import ending_of, keeps_turn, key_of


@attrs.frozen
class RankedSuccessors:
    """Asks for the rank of each move's canonical form, noted with 1 if it keeps the turn.

    ``~rank`` asks for the moves backwards from that position.
    """

    hook: Any
    result: Any
    player: Any
    canonical: Any
    rank: Any
    unrank: Any
    unmoves: Any
    count: int
    ordered: bool = False

    @staticmethod
    def of(rules: Rules, ranking: Ranking) -> RankedSuccessors:
        hooks = rules.moves, rules.result, rules.player, rules.canonical
        return RankedSuccessors(
            *hooks, ranking.rank, ranking.unrank, ranking.unmoves, ranking.count
        )

    def ending(self, rank: int) -> int:
        if rank < 0 or self.result is None:
            return PLAYING
        return ending_of(self.unrank(rank), self.result)

    def moves(self, rank: int) -> Iterator[tuple[int, int]]:
        position = self.unrank(rank if rank >= 0 else ~rank)
        if rank >= 0:
            for move in each_move(self.hook, position):
                yield self._rank_of(move), keeps_turn(position, move, self.player)
        elif self.unmoves is not None:
            for parent in each_move(self.unmoves, position):
                yield self._rank_of(parent), keeps_turn(parent, position, self.player)

    def rows(self, rank: int, move: tuple[int, int]) -> Iterator[tuple[int, int]]:
        yield move

    def _rank_of(self, position: Any) -> int:
        if type(position) is Sum:
            raise Splits("a move makes a Sum")
        rank: int = self.rank(key_of(position, self.canonical))
        if not 0 <= rank < self.count:
            raise ValueError("rank() is out of range")
        return rank
