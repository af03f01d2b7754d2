"""What a game may tell a solver, to save it work."""

from __future__ import annotations

import abc
from collections.abc import Iterable
from typing import Any

from cgt.core.outcome import Outcome


class Hints(abc.ABC):  # noqa: B024
    """A mixin for a game that knows something which saves a search work. Write any of its methods.

    Put it beside :class:`Game`, :class:`ScoringGame` or :class:`PartizanGame` in the bases. Without
    it, methods of these names mean nothing. A search trusts :meth:`verdict` and :meth:`bounds`, so
    test them with :func:`check_rules`. A subclass that changes the rules does not inherit those
    two, and misère play uses none of the first three. :doc:`The manual <searching>` has more.

    The other four let a whole game be listed in :ref:`about two bytes a position <ranking>`. They
    too are trusted, tested by :func:`check_rules`, and lost by a subclass that changes the rules.

    >>> class TakeThree(Hints, cgt.Game[int]):
    ...     def moves(self, n):
    ...         return range(max(n - 3, 0), n)
    ...     def verdict(self, n):
    ...         return cgt.Outcome.LOSS if n % 4 == 0 else None
    >>> cgt.solve(TakeThree(), 41).outcome
    Outcome.WIN
    """

    # A ready game registers with this class and does not inherit from it, so that a subclass of the
    # game may name the two bases in either order.
    __slots__ = ()

    def priority(self, position: Any, move: Any, /) -> int:
        """Return how promising a move is for its maker. The highest is tried first.

        It changes how long a search takes, and never the answer.
        """
        return 0

    def verdict(self, position: Any, /) -> Outcome | None:
        """Return the outcome of best play for the player to move, or ``None`` if it is not plain.

        Unlike :meth:`Game.result` it does not end play, so distances and counts stay as they are.
        """
        return None

    def bounds(self, position: Any, /) -> tuple[int, int] | None:
        """Return the least and the most that the score of best play can be, or ``None``.

        In a :class:`ScoringGame` the score is the :func:`margin`, and in a :class:`PartizanGame` it
        is the :func:`value`. In any other game it is 1 for a win, 0 for a draw and -1 for a loss,
        so ``(-1, 0)`` says that the player to move cannot win.
        """
        return None

    def rank(self, position: Any, /) -> int:
        """Return a position's own number, from 0 to ``rank_count() - 1``.

        It is asked only about what :meth:`Game.canonical` returns. Numbers may go unused.
        """
        raise NotImplementedError

    def unrank(self, rank: int, /) -> Any:
        """Return the position that has this :meth:`rank`. It is never given an unused number."""
        raise NotImplementedError

    def rank_count(self) -> int:
        """Return how many numbers :meth:`rank` has to choose from."""
        raise NotImplementedError

    def unmoves(self, position: Any, /) -> Iterable[Any]:
        """Return or yield the positions that have a move to this one. It needs a :meth:`rank`.

        It may also give positions that play never comes to, or where play has ended, as long as
        they have ranks of their own.
        """
        raise NotImplementedError
