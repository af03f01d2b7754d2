"""Counting every play without listing them: plays that meet in a position go on as one number."""

from __future__ import annotations

from collections import defaultdict
from itertools import compress
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import cycle_error
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.solvers.counting.path_counts import PathCounts, Tally

ENDLESS_PLAYS = "there is no end of plays to count, so give max_length or use mode='simple'"


def count_by_ply(rules: Rules, root: Any, max_length: int | None, budget: Budget) -> PathCounts:
    graph, tally = _Graph(rules, root, budget), Tally()
    if max_length is None:
        graph.require_acyclic()
    ticks = budget._ticks(graph.positions.__len__)
    # A state is twice a position's number, plus the seat to move.
    plays, length = {0: 1}, 0
    while plays and (max_length is None or length <= max_length):
        onward: defaultdict[int, int] = defaultdict(int)
        for state, count in compress(plays.items(), ticks):
            seat, links = state & 1, graph.links(state >> 1)
            if isinstance(links, Outcome):
                tally.add(links, seat, length, count)
            else:
                for link in links:
                    onward[link ^ seat] += count
        plays, length = onward, length + 1
    budget.check(len(graph.positions))
    return tally.counts()


class _Graph:
    """The canonical positions, numbered as they are met, and expanded when first asked about."""

    def __init__(self, rules: Rules, root: Any, budget: Budget) -> None:
        self._rules = rules
        self.positions = [rules.key(root)]
        rules.require_hashable(root, self.positions[0])
        self._numbers = {self.positions[0]: 0}
        self._links: dict[int, Outcome | list[int]] = {}
        self._ticks = budget._ticks(self.positions.__len__, self._links.__len__)

    def links(self, node: int) -> Outcome | list[int]:
        """Return an ending's outcome, or for each move twice its number, plus 1 if turns change."""
        links = self._links.get(node)
        if links is None:
            links = self._links[node] = self._expand(self.positions[node])
        return links

    def require_acyclic(self) -> None:
        path, finished = {0: iter(self._children(0))}, set()
        stack = [0]
        while stack:
            for child in path[stack[-1]]:
                if child in path:
                    positions = [self.positions[node] for node in stack]
                    raise cycle_error(positions, stack.index(child), ENDLESS_PLAYS)
                if child not in finished:
                    path[child] = iter(self._children(child))
                    stack.append(child)
                    break
            else:
                finished.add(stack[-1])
                del path[stack.pop()]

    def _children(self, node: int) -> list[int]:
        links = self.links(node)
        return [] if isinstance(links, Outcome) else [link >> 1 for link in links]

    def _expand(self, position: Any) -> Outcome | list[int]:
        rules, links, move = self._rules, [], None
        try:
            moves = rules.expand(position)
            if isinstance(moves, Outcome):
                return moves
            for move in compress(moves, self._ticks):
                passes_turn = not rules.keeps_turn(position, move)
                move = rules.key(move)
                node = self._numbers.setdefault(move, len(self.positions))
                if node == len(self.positions):
                    self.positions.append(move)
                links.append(2 * node + passes_turn)
        except Exception as error:
            rules.explain(error, position, move)
            raise
        return links or rules.stuck
