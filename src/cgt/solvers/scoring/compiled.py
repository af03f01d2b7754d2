"""Margins from machine code, with the best move chosen as the interpreter would choose it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from cgt.core.budget import Budget
from cgt.core.errors import quote
from cgt.core.outcome import Outcome
from cgt.core.rules import MISSING, Rules
from cgt.native.encoding.errors import Disagreement
from cgt.native.runtime import loading
from cgt.solvers.scoring.negamax import ENDLESS_PLAY, Choice, require_whole

if TYPE_CHECKING:
    from cgt.native.encoding.compiled_rules import CompiledRules
    from cgt.native.scoring.engine import MarginTable

# One call to the table takes about as long as copying this many positions out of it.
_COPIES_PER_CALL = 64


class _Option(NamedTuple):
    """A move, with all that its worth depends on bar the margin that it leads to."""

    move: Any
    key: Any
    gain: int
    sign: int


class CompiledNegamax:
    """Machine code finds the margins, and the interpreter makes the moves of the best line.

    So ties go to the first move in Python's own order, and moves are the rules' own objects.
    """

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self.discard()

    def discard(self) -> None:
        """Forget all the work."""
        self._compiled: CompiledRules | None = None
        self._table: MarginTable | None = None
        self._margins: dict[Any, int] = {}
        """The part of the table that has been read."""
        self._calls = self._copied = 0

    def prepare(self, position: Any) -> CompiledRules:
        """Translate the rules, or raise ``UnsupportedError``."""
        if self._compiled is None:
            from cgt.native.encoding.compiled_rules import CompiledRules
            from cgt.native.scoring.question import Gains

            compiled = CompiledRules(
                Gains.of(self._rules), self._rules, self._budget, self._options
            )
            compiled.prepare(self._rules.key(position))
            self._compiled = compiled
        return self._compiled

    def best(self, position: Any) -> Choice:
        options, margins = self._options(position), self._margins
        key = self._rules.key(position)
        missing = [one for one in (key, *(option.key for option in options)) if one not in margins]
        if missing:
            try:
                self._read(missing)
            except BaseException:
                self.discard()
                raise
        worths = ((gain + sign * margins[after], move) for move, after, gain, sign in options)
        choice = max(worths, key=lambda worth: worth[0], default=(0, MISSING))
        if choice[0] != margins[key] and key == position:
            raise Disagreement(
                f"machine code gives {quote(position)} a margin of {margins[key]}, but its moves "
                f"give it {choice[0]}"
            )
        return choice

    def _read(self, keys: list[Any]) -> None:
        """Copy some margins out of the table; or all of them, once that would have been quicker."""
        if self._table is None:
            compiled = self.prepare(keys[0])
            compiled.encode(keys[0])
            loading.load(self._budget, "cgt.native.scoring.engine")
            from cgt.native.scoring.engine import MarginTable

            self._table = MarginTable(compiled, self._budget, ENDLESS_PLAY)
        self._margins.update(zip(keys, self._table.margins(keys), strict=True))
        self._calls += 1
        if self._calls * _COPIES_PER_CALL > len(self._table) - self._copied:
            self._margins.update(self._table.items(self._copied))
            self._calls, self._copied = 0, len(self._table)

    def _options(self, position: Any) -> list[_Option]:
        rules, options, move = self._rules, [], None
        try:
            moves = rules.expand(position)
            for move in () if isinstance(moves, Outcome) else self._budget._metered(moves):
                key = rules.key(move)
                hash(key)
                require_whole(key)
                sign = 1 if rules.keeps_turn(position, move) else -1
                options.append(_Option(move, key, rules.gain(position, move), sign))
        except Exception as error:
            rules.explain(error, position, move)
            raise
        return options
