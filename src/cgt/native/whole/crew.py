"""A game's machine code, ready to run on each of several threads."""

from __future__ import annotations

from cgt.core.budget import Budget
from cgt.native.encoding.compiled_rules import CompiledRules
from cgt.native.encoding.expander import Expander
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads

_MOST_EDGES, _FEWEST_EDGES = 1 << 18, 1 << 12
# A thread's buffers take up to about 100 bytes for each edge of a piece.
_MEMORY_PER_EDGE = 1024


class Crew:
    """The threads of one listing, each with its own buffers. They are numbered from 0."""

    def __init__(self, compiled: CompiledRules, budget: Budget, pool: Threads) -> None:
        self.compiled, self.budget, self.pool = compiled, budget, pool
        affordable = int(budget._memory_limit()) // (_MEMORY_PER_EDGE * pool.count)
        self.edges_at_once = min(_MOST_EDGES, max(_FEWEST_EDGES, affordable))
        """How many edges make a piece."""
        self._expanders: list[Expander] = []

    def expanders(self, count: int) -> list[Expander]:
        """Return those of the first threads. They are good until a trap has been dealt with."""
        first = self.compiled.expander
        if not self._expanders or self._expanders[0] is not first:
            self._expanders = [first]
        while len(self._expanders) < count:
            self._expanders.append(first.twin())
        return self._expanders[:count]

    def recover(self, expander: Expander, trap: int, row: Array) -> None:
        """Remove the cause of a thread's trap, or raise. No thread may be running."""
        if not expander.make_room(trap):
            self.compiled.recover(trap, row)
