"""What counting plays gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

import attrs

from cgt.core.outcome import Outcome


@attrs.frozen
class PathCounts:
    """How many complete plays there are. These are counts, not chances of winning.

    >>> cgt.count_paths(cgt.games.Bash(2), 4)
    PathCounts(first=3, second=2, draws=0)
    """

    first: int
    """Plays won by the player who moves first."""
    second: int
    """Plays won by the other player."""
    draws: int
    """Plays that end in a tie."""
    by_length: Mapping[int, int] = attrs.field(repr=False, hash=False)
    """The number of plays of each length in plies, shortest first."""

    @property
    def total(self) -> int:
        """All the plays."""
        return self.first + self.second + self.draws


@attrs.frozen
class Step:
    """One position of a depth-first sweep, as a ``visit`` function is given it.

    >>> counts = cgt.count_paths(cgt.games.Bash(1), 1, visit=print)
    Step(position=1, seat=0, depth=0, outcome=None)
    Step(position=0, seat=1, depth=1, outcome=Outcome.LOSS)
    """

    position: Any
    """The position entered."""
    seat: int
    """Who is to move there: 0 for the player who moved first, 1 for the other."""
    depth: int
    """How many plies led to it."""
    outcome: Outcome | None
    """The outcome for ``seat`` if play ends here, or else ``None``."""


class Tally:
    """Adds up plays as they end."""

    def __init__(self) -> None:
        self._wins = [0, 0]
        self._draws = 0
        self._by_length: Counter[int] = Counter()

    def add(self, outcome: Outcome, seat: int, length: int, plays: int = 1) -> None:
        self._by_length[length] += plays
        if outcome is Outcome.DRAW:
            self._draws += plays
        else:
            self._wins[seat if outcome is Outcome.WIN else 1 - seat] += plays

    def counts(self) -> PathCounts:
        first, second = self._wins
        return PathCounts(first, second, self._draws, dict(sorted(self._by_length.items())))
