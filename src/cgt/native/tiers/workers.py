"""Where the steps run. A *handle* stands for a part of a step's result, wherever that is kept."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError
from cgt.native.runtime.threads import Threads
from cgt.native.tiers.steps import Result

Calls = list[tuple[Any, ...]]

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.1


class Workers(Protocol):
    """Threads or a cluster, behind one interface."""

    count: int
    shard_size: int
    """How many positions make a step that is long enough to be worth handing out."""

    def run(self, step: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        """Return each call's summary, and what :meth:`part` takes. Arguments may hold handles."""

    def part(self, result: Any, name: object) -> Any:
        """Return the handle of one part of a result."""

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        """Return the results themselves."""


class _Local:
    """Threads of this process. A handle is the part itself."""

    shard_size = 1 << 19

    def __init__(self, pool: Threads) -> None:
        self._pool = pool
        self.count = pool.count

    def run(self, step: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        return [(result.summary, result) for result in self.fetch(step, calls)]

    def part(self, result: Result, name: object) -> Any:
        return result.parts[name]

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        futures = [self._pool.submit(function, *arguments) for arguments in calls]
        return [self._pool.result(future) for future in futures]


def _summary(result: Result) -> Any:
    return result.summary


def _part(result: Result, name: object) -> Any:
    return result.parts[name]


class _Cluster:
    """Dask knows how each part was made, and so makes again whatever a lost worker held."""

    shard_size = 1 << 22

    def __init__(self, client: Any, budget: Budget) -> None:
        self._client = client
        self._budget = budget

    @property
    def count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def run(self, step: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        results = [self._submit(step, *arguments) for arguments in calls]
        summaries = self.fetch(_summary, [(result,) for result in results])
        return list(zip(summaries, results, strict=True))

    def part(self, result: Any, name: object) -> Any:
        return self._submit(_part, result, name)

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        futures = [self._submit(function, *arguments) for arguments in calls]
        return [self._result(future) for future in futures]

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Any) -> Any:
        # Dask's own `result(timeout=...)` can fail if the answer comes just as the time runs out.
        pause = _SHORTEST_PAUSE
        self._budget._poll()
        while not future.done():
            time.sleep(pause)
            pause = min(1.25 * pause, _LONGEST_PAUSE)
            self._budget._poll()
        return future.result()


@contextlib.contextmanager
def workers_for(threads: int, client: Any, budget: Budget) -> Iterator[Workers]:
    if client is not None and client.status != "running":
        raise UnsupportedError("the Dask client is closed, and what its workers held is gone")
    if client is not None:
        yield _Cluster(client, budget)  # type: ignore[misc]
    else:
        with Threads(threads, budget) as pool:
            yield _Local(pool)
