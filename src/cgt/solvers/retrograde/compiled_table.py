"""Outcomes and distances from machine code, behind the interface of a table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules

if TYPE_CHECKING:
    from cgt.native.strong_solver import StrongSolver
    from cgt.storage.contents import Contents


class CompiledTable:
    """A table in arrays. Nothing of the compiler is imported until the table is first used."""

    name = "compiled"

    def __init__(self, rules: Rules, budget: Budget, **resources: Any) -> None:
        self._resources = resources
        self._rules = rules
        self._budget = budget
        self._solver: StrongSolver | None = None

    def refusal(self, key: Any) -> str | None:
        try:
            self._open().prepare(key)
        except UnsupportedError as error:
            return str(error)
        return None

    def splits(self, key: Any) -> bool:
        """Tell whether what keeps the rules from compiling is a sum."""
        from cgt.native.compiler.program import Splits

        try:
            self._open().prepare(key)
        except UnsupportedError as error:
            return isinstance(error, Splits)
        return False

    def verdict(self, key: Any) -> tuple[Outcome, int]:
        return self._open().verdict(key)

    def counts(self) -> dict[Outcome, int]:
        return self._open().counts()

    def contents(self, key: Any, budget: Budget) -> Contents:
        return self._open().contents(key, budget)

    def _open(self) -> StrongSolver:
        if self._solver is None:
            from cgt.native.runtime.resources import Resources
            from cgt.native.strong_solver import StrongSolver

            self._solver = StrongSolver(self._rules, self._budget, Resources(**self._resources))
        return self._solver
