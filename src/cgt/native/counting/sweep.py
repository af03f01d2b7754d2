"""A depth-first sweep that counts the endings it meets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.outcome import BY_CODE, Outcome
from cgt.native.counting import sweep_kernels as kernels
from cgt.native.counting.marks import ROWS, KeyFormat, empty_marks, members
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.packing import Packing
from cgt.native.graph.kernels import NEEDS_LAYOUT, NEEDS_ROOM, PAUSED
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array

_FLAGS = kernels.ENTERED | kernels.SECOND_SEAT
_ENDINGS_AT_ONCE = 1 << 16
_SAMPLE = 1 << 8


class Sweep:
    """Walks the states of a ``Seated`` question from one root, once.

    When a state does not fit the keys, or the codec changes, the stack and the marks are packed
    anew and the walk goes on from where it was. :meth:`plan_rekey` is for ``compiled.on_rekey``.
    """

    def __init__(self, compiled: CompiledRules, root: Any, budget: Budget) -> None:
        self._compiled, self._budget = compiled, budget
        self._has_own_marks = len(root) == 3
        self._root = compiled.encode(root).reshape(1, -1)
        self._format = self._format_for(Packing.of(self._root))
        self._stack = self._format.pack(self._root)
        self._marks = empty_marks(budget, self._format.masks, 0)
        self._cursor = kernels.Cursor(top=1, depth=0, entered=0, marked=0)
        self._conversions: list[Callable[[Array], Array]] = []
        self._next_packing = self._format.packing

    @property
    def depth(self) -> int:
        """How many plies lead to the state that is about to be entered."""
        return self._cursor.depth

    def endings(self, deepest: int, lifts_marks: bool) -> Iterator[tuple[Outcome, int, int, int]]:
        """Yield the outcome, the seat to move, the length and the number of the plays that end."""
        endings = np.empty(_ENDINGS_AT_ONCE, np.int64)
        while self._cursor.top:
            expander, layout = self._compiled.expander, self._format.layout
            keys = np.empty((len(expander.batch.moves), self._format.words), np.uint64)
            tables = expander.batch._replace(keys=keys), self._marks, self._stack, endings
            stop, moves, ended, *cursor = kernels.sweep(
                expander.machine, layout, *tables, self._cursor, deepest, lifts_marks
            )
            self._cursor = kernels.Cursor(*cursor)
            self._budget.check(self._cursor.entered)
            labels, counts = np.unique(endings[:ended], return_counts=True)
            for label, plays in zip(labels.tolist(), counts.tolist(), strict=True):
                yield BY_CODE[label & 3], label >> 2 & 1, label >> 3, plays
            self._resume(stop, moves)

    def _resume(self, stop: int, moves: int) -> None:
        """Deal with what stopped the kernel."""
        compiled, top = self._compiled, self._cursor.top
        if stop == PAUSED:
            compiled.audit(self._recent)
        elif stop == NEEDS_ROOM:
            self._make_room(moves)
        elif stop == NEEDS_LAYOUT:
            coming = Packing.of(compiled.expander.batch.moves[:moves])
            self._repack(Packing.common([self._format.packing, coming]))
        else:
            compiled.recover(stop, self._format.unpack(self._stack[top - 1 : top])[0])
        if self._conversions:
            self._repack(self._next_packing)

    def plan_rekey(self, convert: Callable[[Array], Array]) -> None:
        """Measure the new rows. They are packed later, when the new codec says where marks are."""
        pieces = (Packing.of(convert(self._converted(rows))) for rows in self._all_rows())
        self._next_packing = Packing.common(pieces)
        self._conversions.append(convert)

    def _recent(self) -> Array:
        """Return the states near the top of the stack, with those lately popped."""
        start = max(0, self._cursor.top - _SAMPLE // 2)
        keys = self._stack[start : start + _SAMPLE]
        return np.concatenate([self._format.unpack(keys[keys.any(1)]), self._root])

    def _make_room(self, moves: int) -> None:
        budget, old, (top, _, _, marked) = self._budget, self._marks, self._cursor
        self._stack = arrays.grown(budget, self._stack, top, top + moves, move=True)
        if marked == old.room:
            self._marks = empty_marks(budget, old.masks, marked)
            for marks in members(budget, old):
                kernels.mark_all(self._marks, marks)

    def _format_for(self, packing: Packing) -> KeyFormat:
        whole = slice(0, len(packing.fields))
        return KeyFormat(packing, self._compiled.codec.span(2) if self._has_own_marks else whole)

    def _repack(self, packing: Packing) -> None:
        budget, old, new = self._budget, self._format, self._format_for(packing)
        marks, top = empty_marks(budget, new.masks, self._cursor.marked), self._cursor.top
        for rows in self._marked_rows():
            kernels.mark_all(marks, new.pack(self._converted(rows)))
        self._marks, stack = marks, arrays.zeros(budget, (top + _SAMPLE, new.words), np.uint64)
        for start, stop in arrays.chunks(budget, top, ROWS):
            keys = self._stack[start:stop]
            stack[start:stop] = new.pack(self._converted(old.unpack(keys)))
            stack[start:stop, 0] |= keys[:, 0] & _FLAGS
            arrays.discard(self._stack, stop)
        self._stack, self._format, self._root = stack, new, self._converted(self._root)
        self._conversions.clear()

    def _converted(self, rows: Array) -> Array:
        for convert in self._conversions:
            rows = convert(rows)
        return rows

    def _marked_rows(self) -> Iterator[Array]:
        for marks in members(self._budget, self._marks):
            yield self._format.complete(marks, self._root[0])

    def _all_rows(self) -> Iterator[Array]:
        yield self._root
        yield from self._marked_rows()
        for start, stop in arrays.chunks(self._budget, self._cursor.top, ROWS):
            yield self._format.unpack(self._stack[start:stop])
