"""The outcomes, distances and moves of many rows, found bottom up.

A loss in ``d`` plies scores ``d - _MATE``, a win in ``d`` plies ``_MATE - d``, and a draw 0. So the
best move is the one to the lowest score.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

from cgt.core.budget import Budget
from cgt.core.order import in_order
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.explore.bottom_up import BottomUp, canonical_options
from cgt.solvers.retrograde.escalating import strong_solver

_MATE = 1 << 29
# A position that has ended is given one imaginary option, a ply beyond the end.
_BEYOND = {Outcome.WIN: -_MATE - 1, Outcome.LOSS: _MATE + 1, Outcome.DRAW: 0}
_NO_OPTION, _UNKNOWN = _MATE + 2, -_MATE - 2


class RowScores(BottomUp):
    """Scores the rows when it is made, or raises ``Unsuited``. Its methods give the columns.

    With ``notes_moves``, it keeps the best moves as it goes, if its options are the rules' own.
    """

    def __init__(
        self, rules: Rules, budget: Budget, rows: list[Any], keys: list[Any], *, notes_moves: bool
    ) -> None:
        endings = {outcome: object() for outcome in Outcome}
        options = canonical_options(rules, rules.expand, endings)
        super().__init__(budget, options, lambda key: strong_solver(rules, budget).prepare([key]))
        self._values.update((endings[outcome], _BEYOND[outcome]) for outcome in Outcome)
        self._rules, self._rows = rules, rows
        self._choices: dict[Any, Any] | None = (
            {} if notes_moves and options is rules.moves else None
        )
        self._scores, find = self.solve(keys), self._values.__getitem__
        self._score_of = find if rules.canonical is None else lambda move: find(rules.key(move))

    def outcome(self) -> list[Outcome]:
        win, loss, draw = Outcome.WIN, Outcome.LOSS, Outcome.DRAW
        return [win if score > 0 else loss if score else draw for score in self._scores]

    def distance(self) -> list[int | None]:
        return [_MATE - abs(score) if score else None for score in self._scores]

    def best_move(self) -> list[Any]:
        if self._choices is not None:
            return list(map(self._choices.get, self._rows))
        score_of, best = self._score_of, list[Any]()
        for score, moves in zip(self._scores, self._moves(), strict=True):
            wanted = -1 - score if score > 0 else 1 - score if score else 0
            for move in moves:
                if score_of(move) == wanted:
                    best.append(move)
                    break
            else:
                best.append(None)
        return best

    def winning_moves(self) -> list[tuple[Any, ...]]:
        score_of = self._score_of
        winning = ({move: None for move in moves if score_of(move) < 0} for moves in self._moves())
        return [tuple(in_order(moves) if len(moves) > 1 else moves) for moves in winning]

    def _moves(self) -> Iterator[Any]:
        """Yield the moves of each row."""
        rows = compress(self._rows, self._budget._ticks(self._rows.__len__))
        if self._rules.declared is None:
            return map(self._rules.moves, rows)
        return (() if type(moves) is Outcome else moves for moves in map(self._rules.expand, rows))

    def _attempt(self, keys: Iterable[Any], ticks: Iterator[object]) -> Iterator[Any]:
        scores, find, options = self._values, self._values.get, self._options
        stuck, choices = _MATE if self._rules.misere else -_MATE, self._choices
        no_option, unknown = _NO_OPTION, _UNKNOWN
        for key in keys:
            if key not in scores:
                least, best = no_option, None
                for option in compress(options(key), ticks):
                    if (score := find(option, unknown)) < least:
                        least, best = score, option
                if least == unknown:
                    yield key
                    continue
                if choices is not None:
                    choices[key] = best
                if least > 0:
                    scores[key] = stuck if least == no_option else 1 - least
                else:
                    scores[key] = -1 - least if least else 0
