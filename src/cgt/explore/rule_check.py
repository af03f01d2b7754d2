"""Looking for mistakes in the rules themselves."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import CycleError, LimitError, RulesError, UnsupportedError, quote
from cgt.core.game import GameLike
from cgt.core.limits import Limits
from cgt.core.outcome import Outcome
from cgt.core.progress import ProgressOption
from cgt.core.rules import MISSING, Missing, Rules, RulesGame, rules_of
from cgt.core.solution import Solution
from cgt.core.sums import parts_of
from cgt.solvers.compiled import Compiled
from cgt.solvers.grundy.depth_first import GrundyValues
from cgt.solvers.retrograde.minimax import DictTable
from cgt.solvers.retrograde.tabulated import Tabulated

P = TypeVar("P")
M = TypeVar("M")

_PLAYS, _LONGEST_PLAY, _MOST_MOVES = 40, 200, 2000
_SEARCH = Limits(positions=5000)
_MOST_TOO_LARGE = 3


@attrs.frozen
class RuleProblem:
    """Something wrong with a game's rules. It prints as its message.

    >>> [problem.kind for problem in cgt.check_rules(lambda n: None, 0)]
    ['contract']
    """

    kind: str
    """One of ``"contract"``, ``"unstable"``, ``"symmetry"``, ``"tier"``, ``"formula"`` and
    ``"compiled"``."""
    position: Any
    """Where it shows."""
    message: str
    """What is wrong."""

    def __str__(self) -> str:
        return self.message


def check_rules(
    game: GameLike[P, M],
    position: P | Missing = MISSING,
    *,
    seed: int = 0,
    limits: Limits | None = None,
    progress: ProgressOption = None,
) -> list[RuleProblem]:
    """Play some random games, and return the first problem of each kind that shows in them.

    It looks for a hook that breaks its contract, moves that change between calls, a false symmetry,
    a move that lowers ``tier``, a formula that disagrees with search, and compiled rules that
    disagree with their source. The last two are tried where at most 5,000 positions remain. It is a
    sample and no proof. In a test, write ``assert not cgt.check_rules(game, position)``.

    >>> class Wrong(cgt.Game):
    ...     def moves(self, n):
    ...         return range(n)
    ...     def tier(self, n):
    ...         return n
    >>> print(*cgt.check_rules(Wrong(), 1))
    the move from 1 to 0 lowers tier from 1 to 0
    """
    rules, budget = rules_of(game), Budget(limits, progress)
    start, found = rules.admit(position), dict[str, RuleProblem]()
    with budget:
        for problem in _Inspection(rules, budget, random.Random(seed)).problems(start):
            found.setdefault(problem.kind, problem)
    return list(found.values())


class _Inspection:
    """One walk over a game's positions, which tests what each hook returns."""

    def __init__(self, rules: Rules, budget: Budget, rng: random.Random) -> None:
        self._rules = rules
        self._budget = budget
        self._rng = rng
        self._seen: dict[Any, Outcome | list[Any]] = {}
        self._depths: dict[Any, int] = {}
        self._position: Any = None

    def problems(self, start: Any) -> Iterator[RuleProblem]:
        try:
            faults = list(self._play(start))
            yield from faults
            # What search finds means nothing if the rules are unstable or folded wrongly.
            if not any(fault.kind in ("unstable", "symmetry") for fault in faults):
                yield from self._against_search(compile_too=not faults)
        except RulesError as error:
            yield RuleProblem("contract", self._position, str(error))
        except Exception as error:
            self._rules.explain(error, self._position)
            raise

    def _problem(self, kind: str, message: str) -> RuleProblem:
        return RuleProblem(kind, self._position, message)

    def _options(self, position: Any) -> Outcome | list[Any]:
        moves = self._rules.expand(position)
        if isinstance(moves, Outcome):
            return moves
        listed = list(islice(moves, _MOST_MOVES))
        for move in listed:
            self._rules.require_hashable(position, move)
        return listed

    def _play(self, start: Any) -> Iterator[RuleProblem]:
        for _ in range(_PLAYS):
            parts = parts_of(start)
            for depth in range(_LONGEST_PLAY):
                if not parts:
                    break
                position = self._position = self._rng.choice(parts)
                options = self._options(position)
                if position not in self._seen:
                    self._seen[position], self._depths[position] = options, depth
                    yield from self._symmetry(position, options)
                    yield from self._tiers(position, options)
                    options = self._options(position)
                if options != self._seen[position]:
                    answers = f"{quote(self._seen[position])}, and then {quote(options)}"
                    yield self._problem("unstable", f"{quote(position)} gave {answers}")
                self._budget.check(len(self._seen))
                ended = isinstance(options, Outcome) or not options
                parts = () if ended else parts_of(self._rng.choice(options))  # type: ignore[arg-type]

    def _symmetry(self, position: Any, options: Outcome | list[Any]) -> Iterator[RuleProblem]:
        rules, key = self._rules, self._rules.key(position)
        if key == position or (isinstance(options, list) and len(options) == _MOST_MOVES):
            return

        def future(origin: Any, moves: Outcome | list[Any]) -> object:
            if isinstance(moves, Outcome):
                return moves
            return {(rules.key(m), rules.keeps_turn(origin, m)) for m in moves} or rules.stuck

        claim = f"canonical({quote(position)}) is {quote(key)}"
        if rules.key(key) != key:
            yield self._problem("symmetry", f"{claim}, which is not its own canonical form")
        elif future(position, options) != future(key, self._options(key)):
            yield self._problem("symmetry", f"{claim}, but their moves or results differ")

    def _tiers(self, position: Any, options: Outcome | list[Any]) -> Iterator[RuleProblem]:
        tier = self._rules.tier
        if tier is None or (here := tier(position)) is None:
            return
        if tier(self._rules.key(position)) != here:
            yield self._problem("tier", f"canonical({quote(position)}) changes its tier")
        for move in () if isinstance(options, Outcome) else options:
            if (there := min(map(tier, parts_of(move)), default=here)) < here:
                step = f"the move from {quote(position)} to {quote(move)}"
                yield self._problem("tier", f"{step} lowers tier from {here} to {there}")

    def _against_search(self, *, compile_too: bool) -> Iterator[RuleProblem]:
        rules, formula = self._rules, self._rules.formula()
        solved = []
        for solution in self._small_solutions(rules):
            solved.append(solution)
            yield from self._formula(rules, solution)
        if formula is not None and not rules.misere and (other := rules.swapped()).formula():
            for solution in self._small_solutions(other):
                yield from self._formula(other, solution)
        if formula is not None and not rules.misere:
            yield from self._grundy_values([solution.position for solution in solved])
        if solved and compile_too:
            yield from self._compiled(solved[::-1])

    def _small_solutions(self, rules: Rules) -> Iterator[Solution[Any, Any]]:
        """Solve the sampled positions from the end of play back, until they grow too large."""
        budget, failures = Budget(_SEARCH), 0
        analysis = Tabulated(rules, budget, DictTable)
        for position in sorted(self._depths, key=self._depths.__getitem__, reverse=True):
            self._position = position
            self._budget._poll()
            try:
                with budget:
                    solution: Solution[Any, Any] = Solution(lambda _: analysis, self._position)
            except LimitError:
                if (failures := failures + 1) == _MOST_TOO_LARGE:
                    return
            else:
                yield solution

    def _formula(self, rules: Rules, solution: Solution[Any, Any]) -> Iterator[RuleProblem]:
        formula, position = rules.formula(), solution.position
        if formula is None:
            return
        name = f"the {'misère ' * rules.misere}formula"
        if (outcome := formula.outcome(position)) not in (None, solution.outcome):
            claim = f"{name} gives {outcome} at {quote(position)}"
            yield self._problem("formula", f"{claim}, but search gives {solution.outcome}")
        moves = formula.winning_moves(position) if solution.winning_moves else None
        if moves is not None and (listed := set(moves)) != set(solution.winning_moves):
            claim = f"{name} wins {quote(position)} by {quote(listed)}"
            yield self._problem(
                "formula", f"{claim}, but search by {quote(solution.winning_moves)}"
            )

    def _grundy_values(self, positions: list[Any]) -> Iterator[RuleProblem]:
        claims = GrundyValues(self._rules, Budget(), self._rules.formula())
        values = GrundyValues(self._rules, Budget(), None)
        for self._position in positions:
            if (claimed := claims.by_formula(self._position)) is not None:
                with contextlib.suppress(CycleError):
                    if claimed != (actual := values.of(self._position)):
                        claim = (
                            f"the formula gives Grundy value {claimed} at {quote(self._position)}"
                        )
                        yield self._problem("formula", f"{claim}, but search gives {actual}")

    def _compiled(self, solved: list[Solution[Any, Any]]) -> Iterator[RuleProblem]:
        with contextlib.suppress(UnsupportedError):
            first = Compiled().solve(RulesGame(self._rules), solved[0].position, self._budget)
            for solution in solved:
                self._position, compiled = solution.position, first.at(solution.position)
                if (compiled.outcome, compiled.distance) != (solution.outcome, solution.distance):
                    answers = [f"{one.outcome} in {one.distance}" for one in (compiled, solution)]
                    message = "compiled rules give {} plies, but their source {}".format(*answers)
                    yield self._problem("compiled", f"at {quote(self._position)}, {message}")
