"""Canonical forms over interpreted rules at first, and over compiled ones if the game is large."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cgt.core.budget import Budget
from cgt.core.memory import without_collection
from cgt.core.partizan import Player, rules_for
from cgt.core.sums import parts_of
from cgt.native.runtime import loading
from cgt.solvers.partizan.canonical_forms import FormSearch
from cgt.solvers.partizan.sources import CompiledSource, InterpretedSource
from cgt.solvers.policy import Engine, Escalation, Startup
from cgt.values.short.forms import ZERO, Form

if TYPE_CHECKING:
    from cgt.native.encoding.compiled_rules import CompiledRules
    from cgt.native.partizan.options import NumberedOptions

# The algebra stays in Python, so machine code saves only a part of the time, and takes longer to
# repay its start than it does for other questions.
_STARTUP = Startup(cold=5.0, warm=5.0, per_question=2e-5)


class PartizanValues:
    """The canonical forms of one game's positions. The work on each is kept for the next."""

    def __init__(self, game: object, budget: Budget, solver: Engine = None) -> None:
        self.rules = {player: rules_for(game, player) for player in Player}
        self._budget = budget
        self._escalation = Escalation(budget, solver, _STARTUP, self._discard)
        self._compiled: CompiledRules | None = None
        self._tokens: dict[Any, bytes] = {}
        """The tokens in machine code of the positions that are about to be asked for."""
        self._begin_interpreting()

    def of(self, position: Any) -> Form:
        try:
            return self._escalation.run(
                lambda: self._search.form(position),
                lambda: self._run_compiled(position),
                lambda: self._prepare(position),
            )
        except Exception as error:
            self.rules[Player.LEFT].explain(error, position)
            raise

    def solve_all(self, positions: Iterable[Any]) -> None:
        """Number many positions at once, if machine code is in use, for :meth:`of`."""
        if isinstance(self._source, CompiledSource):
            positions = list(positions)
            self._tokens = dict(zip(positions, self._source.tokens(positions), strict=True))

    def _begin_interpreting(self) -> None:
        self._source: InterpretedSource | CompiledSource = InterpretedSource(*self.rules.values())
        self._search = FormSearch(self._source, self._budget, self._escalation.watch)

    def _discard(self) -> None:
        self._compiled, self._tokens = None, {}
        if isinstance(self._source, CompiledSource):
            self._begin_interpreting()

    def _prepare(self, position: Any) -> CompiledRules:
        if self._compiled is None:
            from cgt.native.encoding.compiled_rules import CompiledRules
            from cgt.native.partizan.question import Steps

            left, right = self.rules.values()
            question = Steps(left.moves, right.moves, left.canonical)
            compiled = CompiledRules(question, left, self._budget, self._replay)
            compiled.prepare((parts_of(position)[0], False))
            self._compiled = compiled
        return self._compiled

    def _replay(self, key: tuple[Any, bool]) -> None:
        ticks = self._budget._ticks(lambda: 0, lambda: 0)
        InterpretedSource(*self.rules.values()).replay(*key, ticks)

    def _run_compiled(self, position: Any) -> Form:
        if not parts_of(position):
            return ZERO
        source = self._source
        if isinstance(source, InterpretedSource):
            self._source = source = CompiledSource(self._new_options(position), source.nodes)
            self._search = FormSearch(source, self._budget)
        token = self._tokens.get(position)
        with without_collection():  # The search makes none of the rules' own objects.
            form = self._search.form(source.tokens([position])[0] if token is None else token)
        source.audit()
        return form

    def _new_options(self, position: Any) -> NumberedOptions:
        compiled = self._prepare(position)
        compiled.encode((parts_of(position)[0], False))
        loading.load(self._budget, "cgt.native.partizan.options")
        from cgt.native.partizan.options import NumberedOptions

        return NumberedOptions(compiled, self._budget)
