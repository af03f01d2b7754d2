"""Grundy values by whichever method suits a game, once it has proved large."""

from __future__ import annotations

import functools
import itertools
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

import attrs

from cgt.core.budget import Budget
from cgt.core.formula import Formula
from cgt.core.mex import nim_sum
from cgt.core.rules import Rules
from cgt.core.sums import Sum, parts_of
from cgt.native.grundy.traits import (
    DEEPEST_BOARD,
    MOVES_BEFORE_GUESSING,
    IsBoard,
    is_on_heaps,
    weight,
)
from cgt.native.runtime import loading
from cgt.solvers.grundy.depth_first import GrundyValues, value_by
from cgt.solvers.grundy.nimber_search import NimberSearch
from cgt.solvers.policy import Engine, Escalation, Startup, log

if TYPE_CHECKING:
    from cgt.native.grundy.engine import CompiledValues

_SECONDS_IF_REMEMBERED = 0.02
_SAMPLE = 200


@attrs.frozen
class _Startup(Startup):
    """Most of the cost of starting is translation, which an earlier call may have done."""

    cold: float = 0.5
    warm: float = 0.25
    per_question: float = 5e-5
    is_remembered: Callable[[], bool] = bool

    @property
    def seconds(self) -> float:
        usual = super().seconds
        return min(usual, _SECONDS_IF_REMEMBERED) if self.is_remembered() else usual


class AdaptiveValues(GrundyValues):
    """Takes plain mexes at first; then guesses, on a board that splits; then runs machine code."""

    def __init__(
        self,
        rules: Rules,
        budget: Budget,
        formula: Formula[Any, Any] | None,
        solver: Engine = None,
        threads: int | None = None,
    ) -> None:
        super().__init__(rules, budget, formula)
        # A cycle of references would keep the tables in memory after their last use.
        this = weakref.proxy(self)
        startup = _Startup(is_remembered=lambda: this._is_remembered())
        self._escalation = Escalation(budget, solver, startup, lambda: this._discard())
        self._root: Any = None
        """A key of the present question."""
        self._remembered: bool | None = None
        self._threads = threads
        self._compiled: CompiledValues | None = None
        self._from_machine: dict[Any, int] = {}
        """The answers of machine code, kept apart so that they can be thrown away."""
        self._ahead: dict[Any, int] = {}
        """The values of the positions last given to :meth:`solve_all`."""
        self._refuted: set[tuple[Any, int]] = set()
        """Keys, each with a value that it has been found not to have."""
        self._is_board = False
        self._guessing: NimberSearch | None = None
        self._moves_to_choice: int | None = MOVES_BEFORE_GUESSING
        self._depth = 0

    def of(self, position: Any) -> int:
        if self._ahead and position in self._ahead:
            return self._ahead[position]
        total, unknown = self._look_up(position)
        if not unknown:
            return total
        looked_in = self._from_machine
        total ^= nim_sum(self._search_all(unknown))
        return total if looked_in is self._from_machine else self.of(position)

    def has_value(self, position: Any, value: int) -> bool:
        if self._ahead and position in self._ahead:
            return self._ahead[position] == value
        total, unknown = self._look_up(position)
        if not unknown:
            return total == value
        looked_in = self._from_machine
        *others, heaviest = sorted(unknown, key=weight)
        needed = value ^ total ^ nim_sum(self._search_all(others))
        if (heaviest, needed) in self._refuted:
            is_right = False
        elif not (is_right := self._guess_all([heaviest], needed)[0] == needed):
            self._refuted.add((heaviest, needed))
        return is_right if looked_in is self._from_machine else self.has_value(position, value)

    def solve_all(self, positions: Iterable[Any]) -> None:
        """Value many positions as one question, for :meth:`of`. Machine code takes them at once."""
        if not (self._values or self._from_machine):  # So far the formula has given every value.
            return
        listed = list(positions)
        self._ahead = dict(zip(listed, self.of_all(listed), strict=True))

    def of_all(self, positions: list[Any]) -> list[int]:
        """Return the values of many positions, which count as one question."""
        looked_in = self._from_machine
        is_plain = self.formula is None and self._rules.canonical is None
        if is_plain and Sum not in set(map(type, positions)):
            totals = self._search_all(positions)
        else:
            found = list(map(self._look_up, positions))
            values = iter(self._search_all([key for _, unknown in found for key in unknown]))
            totals = []
            for total, unknown in found:
                for _ in unknown:
                    total ^= next(values)
                totals.append(total)
        return totals if looked_in is self._from_machine else self.of_all(positions)

    def prepare(self, position: Any) -> None:
        """Translate the rules for positions like this one, or raise ``UnsupportedError``."""
        for key in parts_of(self._rules.key(position)):
            self._engine().prepare(key)

    def _look_up(self, position: Any) -> tuple[int, list[Any]]:
        """Return the sum of the parts whose values need no search, and the keys of the others."""
        total, unknown, part = 0, [], position
        try:
            for part in parts_of(position):
                for key in parts_of(self._rules.key(part)):
                    value = self._from_machine.get(key)
                    if value is None and (value := self._known(key)) is None:
                        unknown.append(key)
                    else:
                        total ^= value
        except Exception as error:
            self._rules.explain(error, part)
            raise
        return total, unknown

    def _known(self, key: Any) -> int | None:
        value = self._values.get(key)
        return value_by(self.formula, key) if value is None else value

    def _search_all(self, keys: list[Any]) -> list[int]:
        return cast("list[int]", self._guess_all(keys, None)) if keys else []

    def _guess_all(self, keys: list[Any], guess: int | None) -> Sequence[int | None]:
        """Return the values of some keys. With a guess, ``None`` may stand for any other value."""
        self._root = keys[0]
        return self._escalation.run(
            lambda: [self._interpret(key, guess) for key in keys],
            lambda: self._run_compiled(keys, guess),
            lambda: self._engine().prepare(keys[0]),
        )

    def _is_remembered(self) -> bool:
        if self._remembered is None and self._budget._seconds() > _SECONDS_IF_REMEMBERED:
            is_loaded = loading.is_loaded("cgt.native.grundy.engine")
            self._remembered = is_loaded and self._engine().is_remembered(self._root)
        return bool(self._remembered)

    def _engine(self) -> CompiledValues:
        if self._compiled is None:
            from cgt.native.grundy.engine import CompiledValues

            by_formula = functools.partial(value_by, self.formula)
            self._compiled = CompiledValues(
                self._rules, self._budget, self.formula, by_formula, self._threads
            )
        if self._is_board:
            self._compiled.begin_guessing()
        return self._compiled

    def _run_compiled(self, keys: list[Any], guess: int | None) -> Sequence[int | None]:
        self._guessing = None  # Its memory is of more use to machine code.
        values = self._engine().values(keys, guess)
        found = zip(keys, values, strict=True)
        self._from_machine.update((key, value) for key, value in found if value is not None)
        return values

    def _discard(self) -> None:
        self._compiled, self._from_machine, self._ahead = None, {}, {}
        self._refuted = set()

    def _interpret(self, key: Any, guess: int | None) -> int | None:
        if key in self._values:
            return self._values[key]
        if not self._is_board:
            self._began = self._budget._moves
            try:
                return self._search(key)
            except IsBoard:
                log.debug("guessing Grundy values: the game is large, short, and splits")
                self._is_board = True
            finally:
                if self._moves_to_choice is not None:
                    self._moves_to_choice -= self._budget._moves - self._began
        if self._guessing is None:
            watch = self._escalation.watch
            self._guessing = NimberSearch(self._rules, self._budget, self._known, watch)
        value = self._guessing.value(key, guess)
        if value is not None:
            self._values[key] = value
        return value

    def _watch(self, root: Any, depth: int) -> None:
        self._escalation.watch()
        self._depth, to_go = max(self._depth, depth), self._moves_to_choice
        if to_go is not None and self._budget._moves - self._began > to_go:
            self._moves_to_choice = None
            is_short = self._depth <= DEEPEST_BOARD
            if is_short and self._splits() and not is_on_heaps(self._rules, root):
                raise IsBoard

    def _splits(self) -> bool:
        latest = itertools.islice(reversed(self._values), _SAMPLE)
        moves = (itertools.islice(self._rules.normal_moves(one), _SAMPLE) for one in latest)
        return any(type(move) is Sum for move in itertools.chain.from_iterable(moves))
