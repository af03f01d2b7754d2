"""Listing a game while other processes make its moves.

This process alone numbers the positions, by their own ``==``, so it does not matter that hashes
and pickles differ between processes. It sends out the next positions in batches, and files the
replies in that order. The graph is thus the one that a plain listing makes.

It makes the moves itself wherever sending them would cost more: at the start, where the game is
narrow, and while the rules are very quick. It also takes over where a worker stopped, so an
exception in the rules is raised here, as the user's own, and a ``moves`` that never ends meets the
caller's limits.
"""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Container, Iterator
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import RulesError, UnsupportedError, quote
from cgt.core.limits import Limits
from cgt.core.rules import Rules
from cgt.solvers.listing import Listing
from cgt.solvers.policy import log
from cgt.solvers.retrograde.audit import Audit
from cgt.solvers.retrograde.batches import Batch, Reply
from cgt.solvers.retrograde.parcel import Parcel
from cgt.solvers.retrograde.workers import Workers

_BATCHES_PER_WORKER = 3
_LARGEST_BATCH = 4096
_MOST_FOUND = 1_000_000
"""A worker stops once it has found so many positions in one batch, or moves of one position."""
_SECONDS_ALONE = 0.01
"""How long this process works by itself, before it thinks again of sending."""
_FADING = 0.9


class _Pace:
    """How long positions and moves have lately taken."""

    def __init__(self) -> None:
        self._positions = self._moves = self._seconds = 0.0

    def note(self, degrees: list[int], seconds: float) -> None:
        self._positions = _FADING * self._positions + len(degrees)
        self._moves = _FADING * self._moves + sum(degrees)
        self._seconds = _FADING * self._seconds + seconds

    @property
    def seconds_per_move(self) -> float:
        """A position counts as one more move, since it too has to be sent and filed."""
        return self._seconds / max(1.0, self._positions + self._moves)

    def positions_in(self, seconds: float) -> int:
        """Return how many take this long, and at least 1."""
        return max(1, int(seconds * self._positions / max(self._seconds, 1e-9)))


class SpreadListing(Listing):
    """A listing with reversed links, which starts its workers if they prove worth it."""

    def __init__(
        self, rules: Rules, budget: Budget, root: Any, workers: Workers, solved: Container[Any]
    ) -> None:
        super().__init__(rules, budget, root, reverse=True, solved=solved)
        self._workers = workers
        self._parcel: Parcel | None = None
        self._audit, self._pace = Audit(rules, budget), _Pace()
        self._seconds_alone = 0.0
        self._sent: deque[list[int]] = deque()
        """The numbers of the positions in each batch that is out."""
        self._next = 0
        """The first position that has been neither expanded nor sent."""

    def _expand_everything(self) -> None:
        try:
            while self._sent or self._next < len(self.positions):
                while size := self._batch_size():
                    self._send(size)
                if self._sent:
                    self._receive()
                else:
                    self._work_alone()
            self._catch_up(self._next)
        finally:
            self._workers.stop()

    def _batch_size(self) -> int:
        """Return how many positions to send now, which may be none."""
        costs, within = self._workers.costs, self._pace.positions_in
        waiting = len(self.positions) - self._next
        fewest = min(within(costs.shortest), _LARGEST_BATCH)
        is_narrow = waiting < (fewest if self._sent else 2 * fewest)
        if is_narrow or self._pace.seconds_per_move < costs.move:
            return 0
        if self._parcel is None:
            if waiting < within(costs.start - self._seconds_alone):
                return 0
            self._start()
        places = _BATCHES_PER_WORKER * self._workers.count
        if len(self._sent) >= places:
            return 0
        return max(fewest, min(math.ceil(waiting / places), within(costs.longest), _LARGEST_BATCH))

    def _start(self) -> None:
        log.debug("using other processes: the game has proved large and wide")
        self._parcel = Parcel.pack(self._rules, self.positions[0])
        self._workers.start(self._parcel.data)

    def _work_alone(self) -> None:
        self._catch_up(self._next)
        began, first = time.monotonic(), self._next
        size = min(self._pace.positions_in(_SECONDS_ALONE), _LARGEST_BATCH)
        self._expand_each(self._take(size))
        seconds = time.monotonic() - began
        self._pace.note(self.degrees[first:], seconds)
        self._seconds_alone += seconds

    def _take(self, most: int) -> Iterator[tuple[int, Any]]:
        """Yield the next positions with their numbers, including any that are found meanwhile."""
        positions = self.positions
        for number in range(self._next, self._next + most):
            if number == len(positions):
                return
            self._next = number + 1
            yield number, positions[number]

    def _send(self, size: int) -> None:
        assert self._parcel is not None
        numbers, solved = [], self._solved
        for number, position in self._take(size):
            if solved and position in solved:
                self.skipped.append(number)
            else:
                numbers.append(number)
        if numbers:
            positions = self._parcel.dumps([self.positions[number] for number in numbers])
            self._workers.send(Batch(self._parcel.name, positions, self._batch_limits()))
            self._sent.append(numbers)

    def _batch_limits(self) -> Limits:
        """Return limits that keep the workers, all together, well within those of the solve."""
        limits, budget = self._budget.limits, self._budget
        return Limits(
            positions=min(limits.positions or _MOST_FOUND, _MOST_FOUND),
            seconds=limits.seconds and max(0.0, limits.seconds - budget._seconds()),
            memory=int(budget._memory_limit() / (2 * self._workers.count)),
        )

    def _receive(self) -> None:
        assert self._parcel is not None
        numbers, reply = self._sent.popleft(), self._workers.receive()
        if reply.refusal is not None:
            raise UnsupportedError(reply.refusal)
        if reply.found is not None:
            found = self._parcel.loads(reply.found)
            self._file(numbers, found, reply)
            self._budget.check(len(self.positions))
            self._audit.check(reply, [self.positions[number] for number in numbers] + found)
            self._pace.note([len(links) for links in reply.links], reply.seconds)
        self._take_over(numbers[len(reply.links) :], reply.error)

    def _file(self, numbers: list[int], found: list[Any], reply: Reply) -> None:
        """Record a reply's moves, under this listing's numbers."""
        find, add = self._targets.get, self.add
        targets = [self.links[number] for number in numbers]
        targets += [add(one) if (known := find(one)) is None else known for one in found]
        for number, links in zip(numbers, reply.links, strict=False):
            sources = 2 * number, 2 * number + 1
            for link in links:
                targets[link >> 1].append(sources[link & 1])
            self._catch_up(number)
            self.degrees.append(len(links))
        self.endings.update((numbers[index], ending) for index, ending in reply.endings.items())

    def _take_over(self, numbers: list[int], error: str | None) -> None:
        """Expand the positions that a worker left. If the first raised there, it must here."""
        for number in numbers:
            self._catch_up(number)
            self.expand(number)
            if error is not None:
                raise RulesError(
                    f"at {quote(self.positions[number])}, {self._rules.name} raises in a worker "
                    f"but not in this process:\n{error}"
                )

    def _catch_up(self, number: int) -> None:
        """Give no moves to the solved positions before this one, which were never sent."""
        if number > len(self.degrees):
            self.degrees.extend([0] * (number - len(self.degrees)))
