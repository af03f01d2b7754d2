"""Positions on their way between the interpreter and machine code."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator
from typing import Any

from cgt.core.budget import Budget
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.native.compiler.types import TupleType, Type

_A_FEW_MOVES = 64


def nesting(shape: Type) -> Hashable:
    """Return a shape without its classes, since a named tuple equals the plain one."""
    return tuple(nesting(item) for item in shape.items) if isinstance(shape, TupleType) else None


def numbers(position: Any) -> Iterator[int]:
    if isinstance(position, tuple):
        for item in position:
            yield from numbers(item)
    else:
        yield int(position)


def build(shape: Type, numbers: Iterator[int]) -> Any:
    if isinstance(shape, TupleType):
        return tuple.__new__(shape.kind, [build(item, numbers) for item in shape.items])
    return next(numbers)


def replay(rules: Rules, budget: Budget, position: Any, *, briefly: bool = False) -> None:
    """Expand a position as the interpreter does, for the sake of any error."""
    move = None
    try:
        moves = rules.expand(position)
        if not isinstance(moves, Outcome):
            for move in itertools.islice(budget._metered(moves), _A_FEW_MOVES if briefly else None):
                rules.keeps_turn(position, move)
                move = rules.key(move)
                hash(move)
    except Exception as error:
        rules.explain(error, position, move)
        raise
