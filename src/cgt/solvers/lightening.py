"""Keeping a deep search from holding the moves of every position on its stack.

Rules that return a list make a frame as large as that list, so a long play through wide positions
would take memory for all their moves. Once a stack is seen to be that heavy, all but its top frames
let go of their moves, and make them again from the first when the search comes back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Generic, TypeVar

from cgt.core.budget import Budget

F = TypeVar("F")

_FREE_BYTES, _MOST_BYTES_A_POSITION = 1 << 23, 1500
_FRAMES_KEPT = 128


class Lightener(Generic[F]):
    """Minds the stack of one search."""

    def __init__(self, budget: Budget, stack: list[F]) -> None:
        self._budget, self._stack, self._used = budget, stack, budget._used
        self._is_heavy = False
        self._light: list[F] = []
        """The bottom of the stack, as it was when last lightened."""

    def lighten(self, positions: int, lighter: Callable[[F], F]) -> None:
        """Replace deep frames, if the search takes much memory for the positions it has met."""
        allowed = _FREE_BYTES + _MOST_BYTES_A_POSITION * positions
        self._is_heavy = self._is_heavy or self._budget._used - self._used > allowed
        stack, light, stop = self._stack, self._light, len(self._stack) - _FRAMES_KEPT
        if self._is_heavy and stop > 0:
            del light[stop:]
            while light and light[-1] is not stack[len(light) - 1]:
                light.pop()
            start = len(light)
            light += map(lighter, stack[start:stop])
            stack[start:stop] = light[start:]


def moves_later(expand: Callable[[Any], Iterable[Any]], position: Any) -> Iterator[Any]:
    """Return a position's moves, which are not made until the first is wanted."""
    return chain.from_iterable(map(expand, (position,)))
