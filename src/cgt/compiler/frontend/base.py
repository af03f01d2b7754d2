"""What the parts of the front end ask of one another."""

from __future__ import annotations

import abc
import ast
from collections.abc import Callable, Hashable
from typing import Any

from cgt.compiler.ir.builder import Word
from cgt.compiler.state.context import Body, Context
from cgt.compiler.state.values import Value


class Frontend(Context):
    """A context that can translate syntax."""

    functions: Any
    """The real functions of this pass: see ``outlining``."""
    is_called: bool
    """Whether this is one of them, so that a caller may catch what it raises."""

    @abc.abstractmethod
    def execute(self, body: list[ast.stmt]) -> None: ...

    @abc.abstractmethod
    def for_each(self, node: ast.expr, body: Body) -> None:
        """Go through what an expression gives, for a body that changes nothing of the rules'."""

    @abc.abstractmethod
    def write_function(
        self, name: str, key: Hashable, arity: int, body: Callable[[Frontend, list[Word]], Value]
    ) -> None:
        """Add a function of boxed words to the module."""

    @abc.abstractmethod
    def sibling(self, key: Hashable) -> Frontend:
        """Return a context for another function of the same pass."""
