"""Counting every play without listing them: plays that meet in a position go on as one number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import compress
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import cycle_error
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.solvers.counting.path_counts import PathCounts, Tally
from cgt.solvers.listing import Listing

ENDLESS_PLAYS = "there is no end of plays to count, so give max_length or use mode='simple'"


def count_by_ply(
    rules: Rules, root: Any, max_length: int | None, budget: Budget, watch: Callable[[], None]
) -> PathCounts:
    graph, tally = _Graph(rules, root, budget, watch), Tally()

    def positions() -> int:
        watch()
        return len(graph.positions)

    if max_length is None:
        graph.require_acyclic()
    ticks = budget._ticks(positions)
    # A state is twice a position's number, plus the seat to move.
    plays, length = {0: 1}, 0
    while plays and (max_length is None or length <= max_length):
        onward: defaultdict[int, int] = defaultdict(int)
        for state, count in compress(plays.items(), ticks):
            seat, links = state & 1, graph.links(state >> 1)
            if isinstance(links, Outcome):
                tally.add(links, seat, length, count)
            else:
                other = seat ^ 1  # A link's lowest bit, set if the turn is kept, changes it back.
                for link in links:
                    onward[link ^ other] += count
        plays, length = onward, length + 1
    budget.check(len(graph.positions))
    return tally.counts()


class _Graph:
    """The canonical positions, numbered as they are met, and expanded when first asked about."""

    def __init__(self, rules: Rules, root: Any, budget: Budget, watch: Callable[[], None]) -> None:
        key = rules.key(root)
        rules.require_hashable(root, key)
        self._listing = Listing(rules, budget, key, reverse=False, watch=watch)
        self.positions = self._listing.positions

    def links(self, node: int) -> Outcome | list[int]:
        """Return an ending's outcome, or the links of a position's moves."""
        listing = self._listing
        links = listing.links[node]
        if not links and node not in listing.endings:
            listing.expand(node)
        return links or listing.endings[node]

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
