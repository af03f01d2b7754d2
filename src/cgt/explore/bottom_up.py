"""Filling a table as a hand-written loop does: each row from the rows that it moves to.

A cheap row is answered sooner this way than it can be read back from any engine. An option that
has no answer yet is put on a stack and answered first, so the rows may come in any order.

The method is for a game without cycles or sums, whose rows are most of its positions.
It raises ``Unsuited`` on seeing otherwise, or once the rows prove worth compiling for.
"""

from __future__ import annotations

import abc
import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from typing import Any, NoReturn

import attrs

from cgt.core.budget import Budget
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.core.sums import Sum
from cgt.solvers.policy import Escalation, Startup

_MOST_POSITIONS_A_ROW = 3


class Unsuited(Exception):
    """The rows have to be answered in another way."""


@attrs.frozen
class _Startup(Startup):
    """To change to machine code costs its start, and then the reading back of each row."""

    cold: float = 0.5
    warm: float = 0.25
    speed: float = 4
    reading: Callable[[], float] = float

    @property
    def seconds(self) -> float:
        return super().seconds + self.reading()


class BottomUp(abc.ABC):
    """Gives each canonical position an integer, which a subclass makes from its options' own.

    :param options: gives the canonical options of a position.
    :param prepare: translates the rules for a position, or raises ``UnsupportedError``.
    """

    seconds_to_read = 12e-6
    """What a row costs in any case if an engine answers it. This is about 30 moves."""

    def __init__(
        self,
        budget: Budget,
        options: Callable[[Any], Iterable[Any]],
        prepare: Callable[[Any], object],
    ) -> None:
        self._budget = budget
        self._options = options
        self._prepare = prepare
        self._values: dict[Any, int] = {}

    def solve(self, keys: list[Any]) -> list[int]:
        """Return the values of some canonical positions."""
        if Sum in set(map(type, keys)):
            raise Unsuited("a row is a sum")
        values, each = self._values, self.seconds_to_read
        escalation = Escalation(self._budget, startup=_Startup(reading=lambda: each * len(values)))
        ordered = keys[::-1] if self._moves_go_forward(keys) else keys
        escalation.run(
            lambda: self._fill(ordered, escalation.watch),
            _leave_to_machine_code,
            lambda: self._prepare(keys[-1]),
        )
        return list(map(self._values.__getitem__, keys))

    @abc.abstractmethod
    def _attempt(self, keys: Iterable[Any], ticks: Iterator[object]) -> Iterator[Any]:
        """Value positions in turn, and yield each that has an option with no value yet."""

    def _moves_go_forward(self, keys: list[Any]) -> bool:
        """Guess from the middle row whether the rows depend on later ones."""
        middle = len(keys) // 2
        for option in list(self._budget._metered(self._options(keys[middle])))[:1]:
            with contextlib.suppress(ValueError):
                return keys.index(option, middle) > middle
        return False

    def _fill(self, keys: list[Any], watch: Callable[[], None]) -> None:
        values, before, most = self._values, len(self._values), _MOST_POSITIONS_A_ROW * len(keys)
        stack, begun = list[Any](), set[Any]()

        def found() -> int:
            watch()
            if len(values) + len(stack) > most:
                raise Unsuited("the rows are a small part of the game")
            return len(values) - before + len(stack)

        ticks = self._budget._ticks(found, lambda: len(values) + len(begun))
        for key in self._attempt(compress(keys, ticks), ticks):
            stack += self._put_off(key, begun, ticks)
            for waiting in self._attempt(compress(_popping(stack), ticks), ticks):
                stack += self._put_off(waiting, begun, ticks)

    def _put_off(self, key: Any, begun: set[Any], ticks: Iterator[object]) -> list[Any]:
        """Return a position, and after it those of its options that have no value yet."""
        if key in begun:  # Only through a cycle can it come up again before they have one.
            raise Unsuited("the game has a cycle")
        begun.add(key)
        missing = [one for one in compress(self._options(key), ticks) if one not in self._values]
        if Sum in map(type, missing):
            raise Unsuited("the game splits into sums")
        return [key, *missing]


class Mexes(BottomUp):
    """Finds Grundy values."""

    def _attempt(self, keys: Iterable[Any], ticks: Iterator[object]) -> Iterator[Any]:
        values, find, options = self._values, self._values.get, self._options
        for key in keys:
            if key not in values:
                seen, value = set(), 0
                for option in compress(options(key), ticks):
                    seen.add(find(option))
                if None in seen:
                    yield key
                else:
                    while value in seen:
                        value += 1
                    values[key] = value


def _popping(stack: list[Any]) -> Iterator[Any]:
    while stack:
        yield stack.pop()


def _leave_to_machine_code() -> NoReturn:
    raise Unsuited("machine code will be quicker")


def canonical_options(
    rules: Rules, expand: Callable[[Any], Outcome | Iterable[Any]], endings: dict[Outcome, Any]
) -> Callable[[Any], Iterable[Any]]:
    """Return a function for ``options``. A position that has ended has one, from ``endings``."""
    if rules.player is not None:
        raise Unsuited("turns may not alternate")
    if rules.declared is None and rules.canonical is None:
        return rules.moves

    def options(key: Any) -> Iterable[Any]:
        moves = expand(key)
        if type(moves) is Outcome:
            return (endings[moves],)
        return moves if rules.canonical is None else map(rules.key, moves)  # type: ignore[arg-type, return-value]

    return options
