"""What one pass over the rules learns for the next."""

from __future__ import annotations

from collections.abc import Hashable

from cgt.compiler.state.scopes import Variable
from cgt.compiler.state.types import Type


class Assumptions:
    """The guesses that a pass starts from.

    A pass guesses the best: no loop changes a variable, and every call and generator can be
    inlined. Each guess that proves wrong is withdrawn, and the pass is then thrown away. A pass
    that withdraws none is sound.
    """

    def __init__(self) -> None:
        self.changed = False
        self.carried: dict[int, dict[Variable, Type]] = {}
        """For each loop, the variables that one turn hands to the next."""
        self.types: dict[Hashable, Type] = {}
        """Other types that have to be known before all their values have been seen."""
        self.unrolled: dict[int, Hashable] = {}
        """The long loops that are worth unrolling, each with the origin of the list that gains."""
        self._facts: set[tuple[str, Hashable]] = set()
        self._sites: dict[tuple[int, Hashable], int] = {}

    def site(self, parent: int, step: Hashable) -> int:
        """Number a place in the inlined program, the same in every pass."""
        return self._sites.setdefault((parent, step), len(self._sites) + 1)

    def knows(self, fact: str, subject: Hashable) -> bool:
        return (fact, subject) in self._facts

    def learn(self, fact: str, subject: Hashable, *, is_relied_on: bool = True) -> None:
        """Withdraw a guess. The pass can stand only if nothing has relied on it so far."""
        self.changed |= is_relied_on and not self.knows(fact, subject)
        self._facts.add((fact, subject))


RECURSIVE = "recursive"
"""Of a definition: it calls itself, and so has to be a real function."""
ESCAPES = "escapes"
"""Of the site of a generator: it is not simply gone through once, so it has to be a coroutine."""
SHARED = "shared"
"""Of a definition and a name: the variable has to live in a cell."""
MAYBE_UNBOUND = "maybe unbound"
"""Of a definition and a name: the variable is read where only some paths have assigned it."""
VARIES = "varies"
"""Of the site of a call of ``tuple``: the length is known only at run time."""
RESHAPED = "reshaped"
"""Of the origin of a list: it is changed, other than by assigning to an item."""
EVERY_LIST = "every list"
"""Stands for all origins."""
ON_HEAP = "on heap"
"""Of the origin of a list: it cannot be kept in registers."""
FRUGAL = "frugal"
"""Of the program: it grows too long if code is copied to keep items in registers."""
SCATTERED = "scattered"
"""Of the moves: they have to be listed before they are finished."""
