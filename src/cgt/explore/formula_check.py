"""Testing a guessed formula against search."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any, TypeVar

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import quote
from cgt.core.game import GameLike
from cgt.core.limits import Limits
from cgt.core.outcome import Outcome
from cgt.core.progress import ProgressOption
from cgt.core.rules import Rules, rules_of
from cgt.core.solution import Solution
from cgt.solvers.grundy.adaptive import AdaptiveValues
from cgt.solvers.grundy.sprague_grundy import GrundyAnalysis
from cgt.solvers.selection import Search

P = TypeVar("P")
M = TypeVar("M")


@attrs.frozen
class Counterexample:
    """A position at which a formula, or a solution, is wrong.

    >>> wrong = cgt.check(cgt.games.Bash(2), range(9), grundy=lambda n: n % 2)
    >>> wrong.position, wrong.claimed, wrong.actual
    (2, 0, 2)
    """

    position: Any
    """The position."""
    claimed: Any
    """What the formula said: a Grundy value, or as a bool whether the position is lost."""
    actual: Any
    """What search found, in the same terms."""
    move: Any
    """A move that refutes the claim: one that does not lose, or that reaches the claimed value. It
    is ``None`` if what refutes the claim is that some move is missing."""


def check(
    game: GameLike[P, M],
    positions: Iterable[P],
    *,
    losing: Callable[[P], object] | None = None,
    grundy: Callable[[P], int] | None = None,
    limits: Limits | None = None,
    progress: ProgressOption = None,
) -> Counterexample | None:
    """Return the first position at which a formula disagrees with search, or ``None``.

    Give exactly one of ``losing`` and ``grundy``. The game's own formula is not used.

    >>> cgt.check(cgt.games.Subtraction([1, 3, 4]), range(100), losing=lambda n: n % 2 == 0)
    Counterexample(position=4, claimed=True, actual=False, move=0)

    :param losing: tells whether the player to move loses. A drawn position is not lost.
    :param grundy: gives the Grundy value.
    """
    claim = losing if grundy is None else grundy
    if not callable(claim) or (losing is not None and grundy is not None):
        raise TypeError("give exactly one of losing= and grundy=, as a function of a position")
    rules, budget = rules_of(game), Budget(limits, progress)
    done = 0

    def checked() -> int:
        return done

    with budget:
        judge = (_judge_losing if grundy is None else _judge_grundy)(rules, budget)
        for position in compress(positions, budget._ticks(checked)):
            admitted = rules.admit(position)
            try:
                claimed = claim(position)
            except Exception as error:
                rules.explain(error, position)
                raise
            if (found := judge(admitted, claimed)) is not None:
                return attrs.evolve(found, position=position)
            done += 1
        budget.check(done)
    return None


_Judge = Callable[[Any, Any], Counterexample | None]


def _judge_losing(rules: Rules, budget: Budget) -> _Judge:
    search = Search(rules, budget, None)

    def judge(position: Any, claimed: Any) -> Counterexample | None:
        if claimed is None or isinstance(claimed, Outcome):
            raise TypeError(f"losing({quote(position)}) returned {claimed!r}, not True or False")
        solution: Solution[Any, Any] = Solution(search.analyse, position)
        lost = solution.outcome is Outcome.LOSS
        if bool(claimed) == lost:
            return None
        return Counterexample(position, not lost, lost, None if lost else solution.best_move)

    return judge


def _judge_grundy(rules: Rules, budget: Budget) -> _Judge:
    values = AdaptiveValues(rules, budget, None)
    analysis = GrundyAnalysis(rules, budget, values)

    def judge(position: Any, claimed: Any) -> Counterexample | None:
        if not isinstance(claimed, numbers.Integral):
            raise TypeError(f"grundy({quote(position)}) returned {quote(claimed)}, not an integer")
        actual = values.of(position)
        if int(claimed) == actual:
            return None
        moves = (move for move in analysis.legal_moves(position) if values.of(move) == claimed)
        return Counterexample(position, int(claimed), actual, next(moves, None))

    return judge
