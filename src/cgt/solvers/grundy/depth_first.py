"""Grundy values by depth-first search, on a stack of our own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any, TypeAlias

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, grundy_cycle, quote
from cgt.core.formula import Formula
from cgt.core.mex import mex
from cgt.core.rules import Rules
from cgt.core.sums import Sum, parts_of
from cgt.solvers.lightening import Lightener, moves_later

MISERE = "Grundy values do not decide misère play"
_Frame: TypeAlias = tuple[Any, Iterable[Any], Any]
"""A position, the moves that are still to be looked at, and the values of the others."""


def value_by(formula: Formula[Any, Any] | None, part: Any) -> int | None:
    """Return a position's value if a formula gives it."""
    value = None if formula is None else formula.grundy(part)
    if value is not None and not (isinstance(value, int) and value >= 0):
        raise RulesError(
            f"the formula's grundy({quote(part)}) returned {quote(value)}; it must return an "
            "integer, 0 or more, or None"
        )
    return value


class _NimSum:
    """Gathers the values of a sum's parts, in the place where a set gathers those of moves."""

    __slots__ = ("value",)

    def __init__(self) -> None:
        self.value = 0

    def add(self, value: int) -> None:
        self.value ^= value


class GrundyValues:
    """The values of a game's positions, taken from ``formula`` wherever that knows them."""

    def __init__(self, rules: Rules, budget: Budget, formula: Formula[Any, Any] | None) -> None:
        if rules.misere:
            raise RulesError(MISERE)
        self._rules = rules
        self._budget = budget
        self.formula = formula
        self._values: dict[Any, int] = {}

    def of(self, position: Any) -> int:
        """Return the Grundy value of a position, which may be a sum."""
        total = 0
        for part in parts_of(position):
            try:
                key = self._rules.key(part)
                value = self._values.get(key)
                if value is None:
                    value = self._search(key)
            except Exception as error:
                self._rules.explain(error, part)
                raise
            total ^= value
        return total

    def has_value(self, position: Any, value: int) -> bool:
        """Tell whether a position has this value, which may take less work than finding its own."""
        return self.of(position) == value

    def by_formula(self, part: Any) -> int | None:
        return value_by(self.formula, part)

    def _search(self, root: Any) -> int:
        rules, values, formula = self._rules, self._values, self.formula
        find, before = values.get, len(values)
        moves_of = rules.normal_moves if rules.canonical is None else self._canonical_moves
        # The root is entered as the one part of a sum, so that it needs no code of its own.
        position: Any = Sum(root)
        moves: Iterable[Any] = iter((root,))
        seen: Any = _NimSum()
        stack: list[_Frame] = []
        entered: set[Any] = set()
        lightener = Lightener(self._budget, stack)

        def lighter(frame: _Frame) -> _Frame:
            if type(at := frame[0]) is Sum:
                return frame
            return at, compress(moves_later(moves_of, at), ticks), set()

        def found() -> int:
            self._watch(root, len(entered))
            count = len(values) - before + len(entered)
            lightener.lighten(count, lighter)
            return count

        ticks = self._budget._ticks(found, lambda: 2 * len(values) + len(entered))
        move = None
        try:
            while True:
                for move in moves:
                    if type(move) is Sum:
                        try:
                            value = 0
                            for part in move._parts:
                                value ^= values[part]
                        except KeyError:
                            stack.append((position, moves, seen))
                            position, moves, seen = move, iter(move._parts), _NimSum()
                            break
                    elif (value := find(move)) is None and (  # type: ignore[assignment]
                        formula is None or (value := value_by(formula, move)) is None  # type: ignore[assignment]
                    ):
                        stack.append((position, moves, seen))
                        if move in entered:
                            path = [at for at, _, _ in stack if type(at) is not Sum]
                            raise grundy_cycle(path, move)
                        entered.add(move)
                        position, seen = move, set()
                        moves = compress(moves_of(move), ticks)
                        break
                    seen.add(value)
                else:
                    if type(seen) is set:
                        value = values[position] = mex(seen)
                        entered.remove(position)
                    else:
                        value = seen.value
                    if not stack:
                        break
                    position, moves, seen = stack.pop()
                    seen.add(value)
        except Exception as error:
            rules.explain(error, position, move)
            raise
        finally:
            ticks = iter(())  # It refers to itself, which would keep the values in memory.
        self._budget.check(len(values) - before)
        return value

    def _watch(self, root: Any, depth: int) -> None:
        """Look in on a search now and then. A subclass may stop it by raising."""

    def _canonical_moves(self, position: Any) -> Iterator[Any]:
        key = self._rules.key
        for move in self._rules.normal_moves(position):
            # Most sums have one part, which is quicker to value alone.
            yield key(move._parts[0] if type(move) is Sum and len(move._parts) == 1 else move)
