"""Redoing a sample of the workers' positions, in case the rules mean something else there."""

from __future__ import annotations

import random
import time
from collections import Counter
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, quote
from cgt.core.outcome import Outcome
from cgt.core.rules import Rules
from cgt.solvers.retrograde.batches import Reply

_FIRST_SECONDS = 0.02
_SHARE = 0.005
"""The time that it takes after that, as a share of the workers' time."""


class Audit:
    """Compares endings, turns and moves. Their order may differ, as that of a set does."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self._random = random.Random(0)
        self._seconds_left = _FIRST_SECONDS

    def check(self, reply: Reply, positions: list[Any]) -> None:
        """Raise if a reply is seen to be wrong. ``positions`` are those that it numbers."""
        self._seconds_left += _SHARE * reply.seconds
        unchecked = list(range(len(reply.links)))
        while unchecked and self._seconds_left > 0:
            began = time.monotonic()
            number = unchecked.pop(self._random.randrange(len(unchecked)))
            moves = Counter((positions[link >> 1], link & 1) for link in reply.links[number])
            if reply.endings.get(number, moves) != self._redo(positions[number]):
                raise RulesError(
                    f"at {quote(positions[number])}, {self._rules.name} plays otherwise in a "
                    "worker than in this process. The rules must not depend on chance, on the "
                    "hashes or the order in a set of strings, or on changes made to a package "
                    "since its import; and a position must not keep its hash in its pickle"
                )
            self._seconds_left -= time.monotonic() - began

    def _redo(self, position: Any) -> Outcome | Counter[tuple[Any, int]]:
        rules, move = self._rules, None
        found: Counter[tuple[Any, int]] = Counter()
        try:
            moves = rules.expand(position)
            if isinstance(moves, Outcome):
                return moves
            for move in self._budget._metered(moves):
                keeps = rules.keeps_turn(position, move)
                found[rules.key(move), keeps] += 1
        except Exception as error:
            rules.explain(error, position, move)
            raise
        return found or rules.stuck
