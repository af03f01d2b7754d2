"""Noticing that the positions of a hashed listing are filling a box."""

from __future__ import annotations

import functools
import operator

from cgt.core.budget import Budget
from cgt.native.graph.index import MOST_POSITIONS, Index
from cgt.native.runtime import arrays
from cgt.native.whole.box import Box

_FEWEST_POSITIONS = 1 << 17
# A cell takes about a thirtieth of what a position does in a hash table.
_CELLS_PER_POSITION = 8
_ROWS = 1 << 14


class Density:
    """Follows the box around the nodes from ``first`` on, unless the game has named its own."""

    def __init__(self, index: Index, first: int, budget: Budget, given: Box | None) -> None:
        self._index, self._first, self._budget = index, first, budget
        self._box, self._is_given = given, given is not None
        self._seen = self._grew_at = 0
        self._due: float = _FEWEST_POSITIONS // 4

    def filled_box(self, waiting: int) -> Box | None:
        """Return the box, once it has stopped growing and looks like being well filled."""
        count = self._index.size - self._first
        if count < self._due:
            return None
        box = self._box if self._box is not None and self._is_given else self._look(count)
        self._due = max(1.25 * count, box.cells / (8 * _CELLS_PER_POSITION))
        if box.cells > MOST_POSITIONS:
            self._due = float("inf")
        elif count >= max(_FEWEST_POSITIONS, 1.5 * self._grew_at):
            # Each position that is still waiting is taken to lead to two more.
            return box if (count + 2 * waiting) * _CELLS_PER_POSITION >= box.cells else None
        return None

    def _look(self, count: int) -> Box:
        start = self._first + self._seen
        spans = arrays.chunks(self._budget, count - self._seen, _ROWS)
        for a, b in spans:
            boxes = [Box.around(self._index.rows(start + a, start + b)), self._box]
            box = functools.reduce(operator.or_, filter(None, boxes))
            if box != self._box:
                self._box, self._grew_at = box, self._seen + b
        assert self._box is not None
        self._seen = count
        return self._box
