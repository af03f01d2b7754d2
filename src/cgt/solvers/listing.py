"""Listing a game in the interpreter: numbering its positions, and recording the moves between."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import compress
from typing import Any

from cgt.core.budget import Budget
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules

Expand = Callable[[Any], Outcome | Iterator[Any]]


class Listing:
    """The canonical positions that a root reaches, numbered from 0 in the order they are met.

    A move is recorded as a *link*: twice the number of the position at its other end, plus one if
    the mover keeps the turn. It is filed under the position that it leaves, or with ``reverse``
    under the one that it reaches.

    :param expand: gives a position's moves, or its outcome if it has ended; ``rules.expand`` unless
        given.
    :param solved: positions whose moves are not wanted.
    :param watch: called now and then. It may stop the listing by raising.
    """

    def __init__(
        self,
        rules: Rules,
        budget: Budget,
        root: Any,
        *,
        reverse: bool,
        expand: Expand | None = None,
        solved: Container[Any] = (),
        watch: Callable[[], object] = lambda: None,
    ) -> None:
        self._rules, self._budget, self._reverse = rules, budget, reverse
        self._expand, self._solved = expand or rules.expand, solved
        self.positions = positions = [root]
        self.links: list[list[int]] = [[]]
        # For each position, what a move to it needs: its list of links if they are reversed, and
        # else twice its number.
        self._targets: dict[Any, Any] = {root: self.links[0] if reverse else 0}
        self.degrees: list[int] = []
        """How many moves each position has, in the order in which they were expanded."""
        self.endings: dict[int, Outcome] = {}
        """The outcome of each expanded position that has no moves."""
        self.skipped: list[int] = []
        """The positions that were solved already."""

        def found() -> int:
            watch()
            return len(positions)

        self._ticks = budget._ticks(found, self.degrees.__len__)

    def expand_all(self) -> None:
        """List the whole game, breadth first."""
        self._expand_everything()
        self._targets.clear()  # Nothing is left to number, and this is much of the memory.
        self._budget.check(len(self.positions))

    def expand(self, number: int) -> None:
        """List the moves of one position, which must not have been expanded before."""
        self._expand_each([(number, self.positions[number])])

    def add(self, position: Any) -> Any:
        """Number a position that has not been met, and return what a move to it needs."""
        self.links.append([])
        target = self.links[-1] if self._reverse else 2 * len(self.positions)
        self._targets[position] = target
        self.positions.append(position)
        return target

    def _expand_everything(self) -> None:
        self._expand_each(enumerate(self.positions))

    def _expand_each(self, queue: Iterable[tuple[int, Any]]) -> None:
        # This loop is most of an interpreted solve, so whatever it uses is a local variable.
        rules, expand, solved, ticks = self._rules, self._expand, self._solved, self._ticks
        positions, links, targets, reverse = (
            self.positions,
            self.links,
            self._targets,
            self._reverse,
        )
        find, degrees = targets.get, self.degrees
        plain = rules.player is None and rules.canonical is None
        position = move = None
        target: Any
        try:
            for number, position in queue:
                count, keeps, link = 0, False, 2 * number
                if solved and position in solved:
                    self.skipped.append(number)
                elif type(moves := expand(position)) is Outcome:
                    next(ticks)
                    self.endings[number] = moves
                else:
                    for move in compress(moves, ticks):  # type: ignore[arg-type]
                        count += 1
                        if not plain:
                            keeps = rules.keeps_turn(position, move)
                            link, move = 2 * number + keeps, rules.key(move)
                        target = find(move)
                        if target is None:
                            links.append([])
                            targets[move] = target = links[-1] if reverse else 2 * len(positions)
                            positions.append(move)
                        if reverse:
                            target.append(link)
                        else:
                            links[number].append(target + keeps)
                    if not count:
                        next(ticks)
                        self.endings[number] = rules.stuck
                degrees.append(count)
        except Exception as error:
            rules.explain(error, position, move)
            raise
