"""What the search for canonical forms asks of the rules. It is compiled together with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from cgt.compiler import PLAYING, each_move
from cgt.core.sums import Sum, parts_of
from cgt.native.encoding.questions import key_of

LEFT, RIGHT, FOLDING = range(3)
"""Where a row comes from. Its note is this, plus four times the number of parts of its move."""


@attrs.frozen
class Steps:
    """Takes a key, which is a position and whether that is canonical, one step on.

    The rows of a canonical position are the parts of each side's moves. Those of any other are the
    parts of what ``canonical`` makes of it. So that is asked once about each position, however many
    moves lead there. The empty sum has one row, whose key means nothing.
    """

    hook: Callable[[Any], Any]
    """Left's moves."""
    right_moves: Callable[[Any], Any]
    canonical: Callable[[Any], Any] | None
    ordered: bool = False

    def ending(self, key: tuple[Any, bool]) -> int:
        return PLAYING

    def moves(self, key: tuple[Any, bool]) -> Iterator[tuple[Any, int]]:
        position, is_canonical = key
        if is_canonical:
            for move in each_move(self.hook, position):
                yield move, LEFT
            for move in each_move(self.right_moves, position):
                yield move, RIGHT
        else:
            yield key_of(position, self.canonical), FOLDING

    def rows(self, key: tuple[Any, bool], step: tuple[Any, int]) -> Iterator[tuple[Any, int]]:
        position, (move, source) = key[0], step
        if type(move) is not Sum:
            yield (move, self.canonical is None or source == FOLDING), source + 4
            return
        parts = parts_of(move)
        if not parts:
            yield key, source
        for part in parts:
            is_itself = source == FOLDING and part == position
            if is_itself and len(parts) > 1:
                raise ValueError("canonical() gives a sum of the position itself")
            yield (part, self.canonical is None or is_itself), source + 4 * len(parts)
