"""Perfect play, for a game that has a winner and for one that has points."""

from __future__ import annotations

from typing import Any

from cgt.cli.output import plies
from cgt.core.budget import Budget
from cgt.core.outcome import OPPOSITE, Outcome
from cgt.core.rules import Rules
from cgt.core.solution import Solution
from cgt.solvers.scoring.margins import Scores

_ENDINGS = {Outcome.WIN: "You win.", Outcome.LOSS: "You lose.", Outcome.DRAW: "It is a draw."}


class ForTheWin:
    """The computer's side of a game that is won, lost or drawn."""

    def __init__(self, solution: Solution[Any, Any]) -> None:
        self._solution = solution

    def choose(self, position: Any) -> Any:
        return next(self._solution.at(position).line())

    def gain(self, position: Any, move: Any) -> int:
        return 0

    def hint(self, position: Any, move: Any) -> str:
        there = self._solution.at(move)
        distance = there._distance_if_cheap()
        with there._analysis.budget:
            worth = there._analysis.worth(position, move)
        return worth.value if distance is None else f"{worth.value} in {plies(distance + 1)}"

    def ending(self, position: Any, yours: bool, lead: int) -> str:
        outcome = self._solution.at(position).outcome
        return _ENDINGS[outcome if yours else OPPOSITE[outcome]]


class ForPoints:
    """The computer's side of a game that is played for points."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules, self._budget, self._scores = rules, budget, Scores(rules, budget)
        self.gain = rules.gain

    def choose(self, position: Any) -> Any:
        with self._budget:
            return self._scores.margin(position).best_move

    def hint(self, position: Any, move: Any) -> str:
        sign = 1 if self._rules.keeps_turn(position, move) else -1
        with self._budget:
            return f"{self.gain(position, move) + sign * self._scores.margin(move):+} from here"

    def ending(self, position: Any, yours: bool, lead: int) -> str:
        return f"You {'win' if lead > 0 else 'lose'} by {abs(lead)}." if lead else "It is a draw."
