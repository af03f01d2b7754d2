"""Running the kernel that lists options, and giving it room."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.graph.numbering import DONE, Numbering
from cgt.native.partizan import kernels
from cgt.native.partizan.kernels import END, HEADER, POOL_END, POSITION, SIDE, WRITTEN, Records
from cgt.native.partizan.question import RIGHT
from cgt.native.runtime import arrays

# No word of an option is negative, so its bytes can never be mistaken for these.
_END = np.int32(END).tobytes()


class NumberedOptions:
    """The options of one game's positions, each as the bytes that ``kernels`` describes."""

    def __init__(self, compiled: CompiledRules, budget: Budget) -> None:
        self._budget = budget
        self._numbering = Numbering(compiled, budget)
        state, words = np.zeros(4, np.int64), (np.zeros(1 << 12, np.int32) for _ in range(3))
        state[POOL_END] = 1
        self._records = Records(state, np.zeros(0, np.int64), *words)
        self._state = state.data

    def number(self, canonical: Sequence[Any]) -> list[int]:
        """Return the numbers of some canonical positions."""
        numbers: list[int] = self._numbering.add([(key, True) for key in canonical]).tolist()
        self._bind()
        return numbers

    def fold(self, positions: Sequence[Any]) -> list[bytes]:
        """Return some positions, none of which is a sum, as options are given."""
        numbers = self._numbering.add([(position, False) for position in positions]).tolist()
        self._bind()
        # The one move of a position that is not canonical lies where Right's would.
        return [self.options(number, RIGHT)[0] for number in numbers]

    def position(self, number: int) -> Any:
        return self._numbering.position(number)[0]

    def options(self, number: int, side: int) -> list[bytes]:
        """Return one side's options of a canonical position."""
        state = self._state
        state[POSITION], state[SIDE] = number, side
        while (stop := self._list_options()) != DONE:
            self._resume(stop)
        options: list[bytes] = self._output[: state[WRITTEN]].tobytes().split(_END)
        del options[-1]
        return options

    def audit(self) -> None:
        """Have the interpreter redo some of the latest positions, if there is time for it."""
        self._numbering.resume(DONE)

    def _resume(self, stop: int) -> None:
        self._budget._poll()
        self._numbering.resume(stop)
        if stop == kernels.NEEDS_OUTPUT:
            size = 2 * len(self._records.output)
            self._budget._check_run(size // 16)
            output, stack = (arrays.zeros(self._budget, size, np.int32) for _ in range(2))
            self._records = self._records._replace(output=output, stack=stack)
        self._bind()

    def _bind(self) -> None:
        """Make room for the next calls of the kernel, and fix their arguments."""
        budget, numbering, records = self._budget, self._numbering, self._records
        used, longest = self._state[POOL_END], HEADER + 2 * numbering.most_rows
        known = min(numbering.size, len(records.starts))
        self._records = records = records._replace(
            starts=arrays.grown(budget, records.starts, known, numbering.room, move=True),
            pool=arrays.grown(budget, records.pool, used, used + longest, move=True),
        )
        self._output = records.output.data
        self._list_options = kernels.list_options.bind(numbering.tables(), records)
