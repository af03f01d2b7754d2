"""The canonical forms of a partizan game's positions.

Most options are dominated, and showing that is far cheaper than valuing them: a comparison is a
search for a winner, which stops at the first good move. So each side's most promising option is
valued, and the others only if they prove to be no worse than all those before.
"""

from __future__ import annotations

from itertools import compress
from typing import Any, TypeAlias

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, cycle_error, quote
from cgt.core.partizan import Player, rules_for
from cgt.core.recursion import Call, run
from cgt.core.sums import Sum
from cgt.values.short.algebra import add, at_most, highest, lowest, make
from cgt.values.short.arithmetic import negate
from cgt.values.short.forms import ZERO, Form, options_of

_LEFT, _RIGHT = 0, 1
# A position with no more moves than this is valued outright. So are all those of a small game,
# which leaves none of its cycles unseen.
_FEW_MOVES = 10
_SMALL_GAME = 500
# Positions as moves give them outnumber their canonical forms many times over. Remembering them
# saves splitting and folding, and the latest are the ones that come again.
_MOST_RECENT = 1 << 20


class _ProvedLarge(Exception):
    pass


class _Node:
    """A canonical position that does not split. Each pair is for Left and for Right."""

    __slots__ = ("form", "key", "lead", "moves", "options", "size", "verdicts")

    def __init__(self, key: Any, left: list[Any], right: list[Any]) -> None:
        self.key = key
        self.size, self.lead = len(left) + len(right), len(left) - len(right)
        self.form: Form | None = None
        self.moves: Any = [left, right]
        self.options: Any = [None, None]
        self.verdicts: Any = None
        """The forms that it is, or is not, at most; and those that it is at least."""

    def settle(self, form: Form) -> Form:
        self.form, self.moves, self.options, self.verdicts = form, None, None, None
        return form


_Split: TypeAlias = tuple[Form, _Node | None]
"""A position as the sum of a form and of its largest part, if that is not valued yet."""


def _promise(option: _Split) -> Any:
    """Guess how good an option is for Left. This only decides what is tried first."""
    known, node = option
    if type(known.left_stop) is not float or type(known.right_stop) is not float:
        return known.left_stop  # It may be too large to mix with floats.
    return known.left_stop + known.right_stop + (node.lead if node else 0)


def _no_better(g: Form, bound: Form, side: int) -> bool:
    return at_most(bound, g) if side else at_most(g, bound)


class PartizanValues:
    def __init__(self, game: object, budget: Budget) -> None:
        self.rules = {player: rules_for(game, player) for player in Player}
        self._sides = list(self.rules.values())
        self._budget = budget
        self._nodes: dict[Any, _Node] = {}
        self._recent: dict[Any, _Split] = {}
        self._path: dict[_Node, None] = {}
        self._is_small = True

    def of(self, position: Any) -> Form:
        before, self._steps = len(self._nodes), 0
        self._ticks = self._budget._ticks(lambda: len(self._nodes) - before, lambda: self._steps)
        try:
            try:
                form = self._search(position)
            except _ProvedLarge:
                form = self._search(position)
        except Exception as error:
            self._sides[_LEFT].explain(error, position)
            raise
        self._budget.check(len(self._nodes) - before)
        return form

    def _search(self, position: Any) -> Form:
        self._path.clear()
        known, node = self._recent.get(position) or run(self._split(position))
        return add(known, node.form or run(self._value(node))) if node else known

    def _split(self, position: Any) -> Call[_Split]:
        key = position if type(position) is Sum else self._sides[_LEFT].key(position)
        if type(key) is Sum and position in key._parts:
            if len(key) > 1:
                raise RulesError(f"canonical({quote(position)}) is {quote(key)}, a sum of itself")
            key = position
        known, largest = ZERO, None
        if type(key) is Sum:
            for part in compress(key._parts, self._ticks):
                form, node = self._recent.get(part) or (yield self._split(part))
                known = form if known is ZERO else add(known, form)
                if node and not node.form and (largest is None or node.size > largest.size):
                    node, largest = largest, node
                if node:
                    known = add(known, node.form or (yield self._value(node)))
        else:
            largest = self._nodes.get(key) or self._new_node(key)
            if largest.form or largest.size <= _FEW_MOVES or self._is_small:
                known, largest = largest.form or (yield self._value(largest)), None
        split = self._recent[position] = known, largest
        return split

    def _new_node(self, key: Any) -> _Node:
        self._steps += 1
        if self._is_small and len(self._nodes) >= _SMALL_GAME:
            self._is_small = False
            raise _ProvedLarge
        if len(self._recent) > _MOST_RECENT:
            self._recent.clear()
        left, right = self._sides
        try:
            lefts = list(compress(left.expand(key), self._ticks))  # type: ignore[arg-type]
            rights = list(compress(right.expand(key), self._ticks))  # type: ignore[arg-type]
        except Exception as error:
            left.explain(error, key)
            raise
        node = self._nodes[key] = _Node(key, lefts, rights)
        return node

    def _enter(self, node: _Node) -> None:
        if node in self._path:
            path = [step.key for step in self._path]
            raise cycle_error(path, path.index(node.key), "values need a game that always ends")
        self._path[node] = None
        self._steps += 1
        next(self._ticks)

    def _options(self, node: _Node, side: int) -> Call[list[_Split]]:
        """Return one side's options, the most promising first."""
        find, move, found = self._recent.get, None, dict[_Split, None]()
        try:
            for move in node.moves[side]:
                found[find(move) or (yield from self._split(move))] = None
        except Exception as error:
            self._sides[side].explain(error, node.key, move)
            raise
        options = node.options[side] = sorted(found, key=_promise, reverse=side == _LEFT)
        node.moves[side] = ()
        return options

    def _value(self, node: _Node) -> Call[Form]:
        self._enter(node)
        left = yield from self._best(node, _LEFT)
        right = yield from self._best(node, _RIGHT)
        self._path.popitem()
        return node.settle(make(left, right))

    def _best(self, node: _Node, side: int) -> Call[set[Form]]:
        """Return the forms of one side's options, leaving out some that are dominated."""
        best, waiting = set(), []
        for known, rest in node.options[side] or (yield from self._options(node, side)):
            if rest is None:
                best.add(known)
            elif rest.form:
                best.add(add(known, rest.form))
            else:
                waiting.append((known, rest))
        for known, rest in waiting:
            best = set(lowest(best) if side else highest(best))
            for bound in () if rest.form else sorted(best, key=lambda form: form.age):
                if (yield self._is_no_better(rest, add(bound, negate(known)), side)):
                    break
            else:
                best.add(add(known, rest.form or (yield self._value(rest))))
        return best

    def _is_no_better(self, node: _Node, bound: Form, side: int) -> Call[bool]:
        """Tell whether a position is no better for one side than a form is."""
        if node.form:
            return _no_better(node.form, bound, side)
        node.verdicts = node.verdicts or ({}, {})
        verdicts: dict[Form, bool] = node.verdicts[side]
        if bound in verdicts:
            return verdicts[bound]
        for other, verdict in verdicts.items():
            if _no_better(other, bound, side) if verdict else _no_better(bound, other, side):
                verdicts[bound] = verdict
                return verdict
        # It is better if that side wins the difference by moving first, in either part.
        self._enter(node)
        wins, opponent = False, 1 - side
        for known, rest in node.options[side] or (yield from self._options(node, side)):
            if rest is None:
                wins = _no_better(known, bound, opponent)
            else:
                shifted = bound if known is ZERO else add(bound, negate(known))
                wins = yield self._is_no_better(rest, shifted, opponent)
            if wins:
                break
        self._path.popitem()
        for option in () if wins else options_of(bound)[opponent]:
            if wins := (yield self._is_no_better(node, option, opponent)):
                break
        verdicts[bound] = not wins
        return not wins
