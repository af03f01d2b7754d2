"""Lines of best play: one that is worked out as it is read, and one that is known."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from cgt.core.errors import cycle_error
from cgt.core.rules import MISSING
from cgt.core.scoring import Score
from cgt.solvers.scoring.options import ENDLESS_PLAY

Follower: TypeAlias = Callable[[Any, Score], tuple[Any, Score]]
"""Gives the first move that keeps a position's score, or ``MISSING``; and the score after it."""


class Line:
    """The moves from a position whose score is known. It is pickled as a tuple of them all."""

    def __init__(self, follow: Follower, position: Any, score: Score) -> None:
        self._follow: Follower | None = follow
        self._plays = [(position, score)]
        self._plies = {position: 0}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Any]:
        for ply in itertools.count(1):
            with self._lock:
                if ply == len(self._plays) and not self._extend():
                    return
            yield self._plays[ply][0]

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)

    def _extend(self) -> bool:
        """Add a move, unless play is over. The search is then let go."""
        if self._follow is None:
            return False
        move, score = self._follow(*self._plays[-1])
        if move is MISSING:
            self._follow = None
            return False
        if (first := self._plies.setdefault(move, len(self._plays))) < len(self._plays):
            raise cycle_error([position for position, _ in self._plays], first, ENDLESS_PLAY)
        self._plays.append((move, score))
        return True


class KnownLine:
    """A move and the line after it, which other lines may share. It is pickled as a tuple."""

    __slots__ = ("move", "rest")

    def __init__(self, move: Any, rest: KnownLine | None) -> None:
        self.move, self.rest = move, rest

    def __iter__(self) -> Iterator[Any]:
        line: KnownLine | None = self
        while line is not None:
            yield line.move
            line = line.rest

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)
