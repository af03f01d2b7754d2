"""Finding the hints that a game gives, and checking their answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from cgt.core.errors import RulesError, quote
from cgt.core.hooks import Hook, find_hint
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.core.sums import Sum


@attrs.frozen
class GivenHints:
    """The methods of :class:`cgt.Hints` that a game has written. Each of the others is ``None``."""

    priority: Hook | None = None
    verdict: Hook | None = None
    bounds: Hook | None = None

    def __bool__(self) -> bool:
        return not (self.priority is None and self.verdict is None and self.bounds is None)

    def priority_of(self, position: Any, move: Any) -> int:
        if self.priority is None or type(position) is Sum or type(move) is Sum:
            return 0
        priority = self.priority(position, move)
        if not isinstance(priority, int):
            raise RulesError(
                f"priority({quote(position)}, {quote(move)}) returned {quote(priority)}, "
                "not an integer"
            )
        return priority

    def verdict_of(self, position: Any) -> Outcome | None:
        if self.verdict is None or type(position) is Sum:
            return None
        verdict = self.verdict(position)
        if not (verdict is None or isinstance(verdict, Outcome)):
            raise RulesError(
                f"verdict({quote(position)}) returned {quote(verdict)}; it must return an Outcome "
                "(WIN, LOSS or DRAW), or None"
            )
        return verdict

    def bounds_of(self, position: Any) -> tuple[int, int] | None:
        if self.bounds is None or type(position) is Sum:
            return None
        match bounds := self.bounds(position):
            case None:
                return None
            case (int() as least, int() as most) if least <= most:
                return least, most
        raise RulesError(
            f"bounds({quote(position)}) returned {quote(bounds)}; it must return two integers, "
            "the lesser first, or None"
        )


def hints_of(game: object) -> GivenHints:
    """Return the hints of a game as its author wrote it, partizan or not."""
    return GivenHints(*(find_hint(game, name) for name in ("priority", "verdict", "bounds")))


def hints_for(rules: Rules) -> GivenHints:
    """Return the hints that hold under some rules. They were not written for misère play."""
    return GivenHints() if rules.misere else hints_of(rules.game)


@attrs.frozen
class Ranking:
    """The hints by which a game numbers its positions, and perhaps makes its moves backwards."""

    rank: Hook
    unrank: Hook
    count: int
    unmoves: Hook | None

    def rank_of(self, position: Any) -> int:
        """Return the rank of a canonical position, having checked that it leads back there."""
        rank = self.rank(position)
        if not (isinstance(rank, int) and 0 <= rank < self.count):
            raise RulesError(
                f"rank({quote(position)}) returned {quote(rank)}; it must return an integer from 0 "
                f"to rank_count() - 1, which is {self.count - 1:,}"
            )
        if (back := self.unrank(rank)) != position:
            raise RulesError(
                f"rank({quote(position)}) is {rank}, but unrank({rank}) is {quote(back)}"
            )
        return int(rank)

    def parents_of(self, position: Any) -> Iterator[Any]:
        parents = () if self.unmoves is None else self.unmoves(position)
        if not hasattr(parents, "__iter__"):
            raise RulesError(
                f"unmoves({quote(position)}) returned {quote(parents)}; it must yield positions "
                "or return a list of them, empty if there are none"
            )
        return iter(parents)


def ranking_for(rules: Rules) -> Ranking | None:
    """Return a game's ranking, if it has one. It holds in misère play too."""
    hooks = {
        name: find_hint(rules.game, name) for name in ("rank", "unrank", "rank_count", "unmoves")
    }
    rank, unrank, rank_count, unmoves = hooks.values()
    if not (unrank or rank_count or unmoves):  # A lone rank() may be a row of a chessboard.
        return None
    if rank is None or unrank is None or rank_count is None:
        given = next(name for name, hook in hooks.items() if hook)
        missing = next(name for name, hook in hooks.items() if not hook)
        raise RulesError(
            f"{rules.name} has the hint {given}() but not {missing}(); a ranking is rank(), "
            "unrank() and rank_count(), and unmoves() needs one"
        )
    if not (isinstance(count := rank_count(), int) and count > 0):
        raise RulesError(f"rank_count() returned {quote(count)}, not an integer of 1 or more")
    return Ranking(rank, unrank, int(count), unmoves)
