"""A table of margins, filled by machine code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, cycle_error, quote
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.graph.numbering import Numbering
from cgt.native.runtime import arrays
from cgt.native.scoring import kernels
from cgt.native.scoring.kernels import COLUMNS, NODE, PARENT, UNSEEN, ZERO

_DECODED_AT_ONCE = 1 << 10


class MarginTable:
    """The margins of all the canonical positions searched so far, which later searches build on.

    An exception leaves a search half done, so the table must not be used after one.
    """

    def __init__(self, compiled: CompiledRules, budget: Budget, advice: str) -> None:
        self._numbering, self._budget = Numbering(compiled, budget), budget
        self._advice = advice
        """What the message of a ``CycleError`` ends with."""
        self._margins = np.zeros(0, np.int64)
        self._stack = np.zeros((2, COLUMNS), np.int64)

    def __len__(self) -> int:
        return self._numbering.size

    def margins(self, keys: list[Any]) -> list[int]:
        """Return the margins of some positions, searching those that are new."""
        nodes = self._numbering.add(keys)
        self._make_room(0)
        for node in nodes[self._margins[nodes] == UNSEEN].tolist():
            self._search(node)
        self._budget.check(len(self))
        found: list[int] = (self._margins[nodes] - ZERO).tolist()
        return found

    def items(self, first: int) -> Iterator[tuple[Any, int]]:
        """Yield each position and its margin, leaving out the earliest ``first``."""
        for start, stop in arrays.chunks(self._budget, len(self) - first, _DECODED_AT_ONCE):
            margins = self._margins[first + start : first + stop] - ZERO
            positions = self._numbering.positions(first + start, first + stop)
            yield from zip(positions, margins.tolist(), strict=True)

    def _search(self, root: int) -> None:
        self._stack[1, NODE], top, current = root, 2, 0
        while top > 1:
            self._make_room(top)
            tables = self._numbering.tables(), self._margins, self._stack
            stop, top, current = kernels.search(*tables, top, current)
            self._budget.check(len(self))
            node = int(self._stack[top - 1, NODE])
            if stop == kernels.CYCLE:
                raise self._cycle(current, node)
            if stop == kernels.TOO_MANY_POINTS:
                position = quote(self._numbering.position(node))
                raise UnsupportedError(f"the margin of {position} has more than 61 bits")
            self._numbering.resume(stop)

    def _make_room(self, top: int) -> None:
        budget, numbering, used = self._budget, self._numbering, min(len(self._margins), len(self))
        self._margins = arrays.grown(budget, self._margins, used, numbering.room, move=True)
        self._stack = arrays.grown(budget, self._stack, top, top + numbering.most_rows, move=True)

    def _cycle(self, row: int, again: int) -> Exception:
        """Describe the cycle that is closed by a move from a row of the stack to ``again``."""
        nodes = [int(self._stack[row, NODE])]
        while nodes[-1] != again:
            row = self._stack[row, PARENT]
            nodes.append(int(self._stack[row, NODE]))
        return cycle_error(self._numbering.positions_of(nodes[::-1]), 0, self._advice)
