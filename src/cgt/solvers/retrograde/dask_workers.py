"""Workers that belong to a Dask cluster, which itself redoes the batches of any that it loses."""

from __future__ import annotations

import functools
import itertools
import time
from collections import deque
from typing import Any

from cgt.core.budget import Budget
from cgt.native.runtime.cluster import Cluster
from cgt.solvers.retrograde.batches import Batch, Reply, answer
from cgt.solvers.retrograde.workers import Costs

_SECONDS_BETWEEN_COUNTS = 2.0


class DaskWorkers:
    """Each batch is a task. The rules are one more, so that each worker fetches them once."""

    costs = Costs(start=0.3, shortest=0.15, longest=1.0)

    def __init__(self, client: Any, budget: Budget) -> None:
        self._connect = functools.partial(Cluster, client, budget, _advice)
        self._cluster: Cluster
        self._rules: Any = None
        self._sent: deque[Any] = deque()
        self._replies: deque[Reply] = deque()
        self._count, self._count_due = 0, 0.0

    def check(self) -> None:
        self._connect()

    def start(self, rules: bytes) -> None:
        self._cluster = self._connect()
        self._rules = self._cluster.submit(bytes, rules)

    @property
    def count(self) -> int:
        if time.monotonic() >= self._count_due:  # Workers may join at any time.
            self._count = self._cluster.threads
            self._count_due = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._count

    def send(self, batch: Batch) -> None:
        self._sent.append(self._cluster.submit(answer, self._rules, batch))

    def receive(self) -> Reply:
        if not self._replies:  # Each request takes a while, so fetch all that are ready.
            oldest, *others = self._sent
            ready = [oldest, *itertools.takewhile(lambda future: future.done(), others)]
            self._replies.extend(self._cluster.gather(ready))
        self._sent.popleft()
        return self._replies.popleft()

    def stop(self) -> None:
        # A kept traceback would hold on to these, and the cluster would go on with them.
        for future in (*self._sent, self._rules):
            if future is not None:
                future.release()
        self._sent.clear()
        self._replies.clear()
        self._rules = None


def _advice(trouble: str) -> str:
    return f"{trouble}; solve again with a running client, whose workers have cgt installed"
