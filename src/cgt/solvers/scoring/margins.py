"""The margin of a position, and the line of play that gets it."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from cgt.core.bindings import Bindings
from cgt.core.budget import Budget
from cgt.core.errors import RulesError, quote
from cgt.core.game import ScoringGame
from cgt.core.hinting import GivenHints, hints_for
from cgt.core.limits import Limits
from cgt.core.outcome import Outcome
from cgt.core.progress import ProgressOption
from cgt.core.rules import MISSING, Missing, Rules, rules_of
from cgt.core.scoring import SIGN, Score
from cgt.solvers.policy import Engine, Escalation
from cgt.solvers.scoring.compiled import CompiledNegamax, CompiledNullWindow
from cgt.solvers.scoring.line import KnownLine, Line
from cgt.solvers.scoring.negamax import Negamax
from cgt.solvers.scoring.null_window import NullWindow
from cgt.solvers.scoring.options import Options, Outgrown, require_whole
from cgt.solvers.scoring.race import Race

P = TypeVar("P")
T = TypeVar("T")

# An int should not hold on to a large table. So of all the answers whose lines are still to be
# found, only the latest keeps its work. The others search again if they are asked.
_LATEST: weakref.WeakSet[Scores] = weakref.WeakSet()
_LATEST_LOCK = threading.Lock()


class Margin(int):
    """The ``int`` that :func:`margin` returns, which also knows how it is reached.

    >>> lead = cgt.margin(cgt.games.Kalah(1, 3))
    >>> lead + 1, len(list(lead.line()))
    (7, 1)
    """

    _line: Iterable[Any] = ()
    _result: Outcome | None = None

    @property
    def result(self) -> Outcome | None:
        """The win or loss that :meth:`Game.result` declares for this player at the end of the line.

        It beats any points. It is ``None`` where the points decide.
        """
        return self._result

    @property
    def _score(self) -> Score:
        return SIGN[self._result or Outcome.DRAW], int(self)

    @property
    def best_move(self) -> Any:
        """The first of the rules' moves that keeps the margin, or ``None`` if play is over.

        In a large game it is found on first use, by a search that gets the same limits afresh.
        """
        return next(self.line(), None)

    def line(self) -> Iterator[Any]:
        """Yield the moves of best play to the end, beginning with :attr:`best_move`."""
        return iter(self._line)


def margin(
    game: ScoringGame[P],
    position: P | Missing = MISSING,
    *,
    solver: Engine = None,
    limits: Limits | None = None,
    progress: ProgressOption = None,
) -> Margin:
    """Return the mover's points less the opponent's, from here on and with best play.

    Each side plays first for a win that :meth:`~Game.result` declares, or to avoid such a loss, and
    then for points. :attr:`Margin.result` says whether one of them gets it. A large game is
    searched with pruning, which :class:`Hints` can help.

    >>> class Ends(cgt.ScoringGame):  # Take a coin from either end of a row.
    ...     def moves(self, row):
    ...         return [row[1:], row[:-1]] if row else []
    ...     def gain(self, row, rest):
    ...         return sum(row) - sum(rest)
    >>> lead = cgt.margin(Ends(), (3, 9, 1, 2))
    >>> lead, list(lead.line())
    (7, [(3, 9, 1), (9, 1), (1,), ()])

    :param game: a :class:`ScoringGame`, or any object with ``moves`` and ``gain``.
    :param position: where play begins; by default, the game's ``start()``.
    :param solver: ``"compiled"`` or ``"interpreted"``, to force an engine. By default the rules
        are compiled if the game proves large. The answer and its line are the same either way.
    :param limits: bounds on the work.
    :param progress: ``True`` for a bar, or a function that takes a :class:`Progress`.
    :raises CycleError: if the search meets play that can go on for ever.
    :raises RulesError: if the game has no ``gain``, is a :func:`misere` one, or makes a
        :class:`Sum`.
    :raises UnsupportedError: if ``"compiled"`` is forced, and the rules do not compile or a margin
        has more than 59 bits.
    """
    rules, budget = rules_of(game), Budget(limits, progress)
    scores = Scores(rules, budget, solver)
    with _LATEST_LOCK:
        for earlier in _LATEST:
            earlier.discard()
    try:
        with budget:
            lead = scores.margin(rules.admit(position))
    except BaseException:
        scores.discard()
        raise
    if isinstance(lead._line, Line):
        with _LATEST_LOCK:
            _LATEST.add(scores)
    return lead


class Scores:
    """Gives the margins of one game's positions, from work that they all share.

    With ``use_hints`` false, the game's :class:`cgt.Hints` are ignored, so they can be tested. With
    ``prunes`` false, every reachable position is scored.
    """

    def __init__(
        self,
        rules: Rules,
        budget: Budget,
        solver: Engine = None,
        *,
        use_hints: bool = True,
        prunes: bool = True,
    ) -> None:
        if not rules.has_points:
            raise RulesError(f"{rules.name} has no gain(); see cgt.ScoringGame")
        if rules.misere:
            raise RulesError(
                f"the misère form of {rules.name} has no margin; to play for the fewest points, "
                "negate gain()"
            )
        given = hints_for(rules) if use_hints and prunes else GivenHints()
        hints = GivenHints(priority=given.priority, bounds=given.bounds)
        self._rules, self._budget, self._lock = rules, budget, threading.RLock()
        self._solver, self._bindings = solver, Bindings(rules)
        self._was_interpreted = False
        self._former: Scores | None = None
        """Follows lines by the rules as they were, once their user has changed them."""
        self._lines: dict[Any, tuple[Score, KnownLine | None]] = {}
        """The score and the line from each position on the census's lines, which often join."""
        options = Options(rules, budget)
        census, prover = CompiledNegamax(options), CompiledNullWindow(options, hints)
        self._prepare = prover.prepare if hints else census.prepare
        compiled = self._compiled = Race(census, prover, budget, hinted=bool(hints), prunes=prunes)
        lines = self._lines
        self._escalation = Escalation(budget, solver, discard=lambda: _discard(lines, compiled))
        options = self._options = Options(rules, budget, self._escalation.watch)
        searches = Negamax(options), NullWindow(options, hints)
        self._interpreted = Race(*searches, budget, hinted=bool(hints), prunes=prunes)
        # The searches are in cycles of references, which would keep their tables for a long while.
        weakref.finalize(self, _discard, lines, compiled, self._interpreted).atexit = False

    def margin(self, position: Any) -> Margin:
        require_whole(position)
        (declared, points), line = self._ask(position, lambda race: self._solve(race, position))
        result = Margin(points)
        result._line = line
        if declared:
            result._result = Outcome.WIN if declared > 0 else Outcome.LOSS
        return result

    def discard(self) -> None:
        """Free the work, unless it is in use. It is done again if it is needed."""
        if self._lock.acquire(blocking=False):
            try:
                if not self._budget._depth:  # The rules themselves may ask for another margin.
                    _discard(self._lines, self._compiled, self._interpreted)
            finally:
                self._lock.release()

    def _ask(self, position: Any, question: Callable[[Race], T]) -> T:
        with self._budget, self._budget._holding(self._lock):
            return self._escalation.run(
                lambda: self._interpret(question),
                lambda: self._run_compiled(question),
                lambda: self._prepare(self._key(position)),
            )

    def _run_compiled(self, question: Callable[[Race], T]) -> T:
        if self._was_interpreted:
            self._was_interpreted = False
            self._interpreted.discard()
            self._budget._tidy()
        return question(self._compiled)

    def _interpret(self, question: Callable[[Race], T]) -> T:
        self._was_interpreted = True
        while True:
            try:
                return question(self._interpreted)
            except Outgrown as gain:
                self._interpreted.discard()
                self._options.allow_gains(2 * gain.args[0])

    def _key(self, position: Any) -> Any:
        try:
            key = self._rules.key(position)
            hash(key)
        except Exception as error:
            self._rules.explain(error, position)
            raise
        require_whole(key)
        return key

    def _solve(self, race: Race, position: Any) -> tuple[Score, Iterable[Any]]:
        if position not in self._lines and (score := race.score(self._key(position))):
            self._bindings.excuse_changes()
            return score, Line(self._follow, position, score)
        lines, here, new = self._lines, position, []
        while here not in lines:
            score, move = race.census.best(here)
            if move is MISSING:
                lines[here] = score, None
            else:
                new.append((here, score))
                here = move
        for earlier, score in reversed(new):
            lines[earlier], here = (score, KnownLine(here, lines[here][1])), earlier
        score, line = lines[position]
        return score, line or ()

    def _follow(self, position: Any, score: Score) -> tuple[Any, Score]:
        if self._former is None and (rules := self._bindings.former_rules()):
            self.discard()
            self._former = Scores(rules, self._budget, self._solver)
        scores = self._former or self
        return scores._ask(position, lambda race: scores._first_best(race, position, score))

    def _first_best(self, race: Race, position: Any, score: Score) -> tuple[Any, Score]:
        """Return the first move that is worth a position's score, and the score after it."""
        (declared, lead), options = score, self._options.of(position)
        for move, key, gain, keeps_turn in options:
            if keeps_turn and race.reaches(key, (declared, lead - gain)):
                return move, (declared, lead - gain)
            if not (keeps_turn or race.reaches(key, (-declared, gain - lead + 1))):
                return move, (-declared, gain - lead)
        if options or score != self._options.ending(position):
            raise RulesError(
                f"no play from {quote(position)} gets its margin of {lead:+}, so bounds() or "
                f"canonical() of {self._rules.name} is wrong; see cgt.check_rules"
            )
        return MISSING, score


def _discard(lines: dict[Any, Any], *races: Race) -> None:
    lines.clear()
    for race in races:
        race.discard()
