"""Where the steps run. A *handle* stands for a part of a step's result, wherever that is kept."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from cgt.core.budget import Budget
from cgt.native.encoding.errors import Trapped
from cgt.native.runtime.cluster import Cluster
from cgt.native.runtime.resources import Resources
from cgt.native.runtime.threads import Threads
from cgt.native.tiers import files
from cgt.native.tiers.errors import LowersTier
from cgt.native.tiers.steps import Result

Calls = list[tuple[Any, ...]]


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

    def store(self, calls: Calls) -> list[files.Stored]:
        """Write runs to disk, given the arguments of :func:`.files.store`."""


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

    def store(self, calls: Calls) -> list[files.Stored]:
        try:
            return self.fetch(files.store, calls)
        except BaseException:
            self._pool.abandon(wait=True)  # So that no draft outlasts the error.
            raise


def _summary(result: Result) -> Any:
    return result.summary


def _part(result: Result, name: object) -> Any:
    return result.parts[name]


class _Cluster:
    """The workers of a Dask client. A handle is a future."""

    shard_size = 1 << 22

    def __init__(self, resources: Resources, budget: Budget) -> None:
        self._workdir = resources.workdir
        self._cluster = Cluster(resources.client, budget, self._advice, (LowersTier, Trapped))

    @property
    def count(self) -> int:
        return self._cluster.threads

    def run(self, step: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        results = [self._cluster.submit(step, *arguments) for arguments in calls]
        summaries = self.fetch(_summary, [(result,) for result in results])
        return list(zip(summaries, results, strict=True))

    def part(self, result: Any, name: object) -> Any:
        return self._cluster.submit(_part, result, name)

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        return self._cluster.gather([self._cluster.submit(function, *one) for one in calls])

    def store(self, calls: Calls) -> list[files.Stored]:
        return self.fetch(files.store, calls)

    def _advice(self, trouble: str) -> str:
        if self._workdir is None:
            return (
                f"{trouble}, and what its workers held is gone; solve again with a running client, "
                "and give Compiled a workdir so that such a solve can resume"
            )
        return (
            f"{trouble}; to resume from the last finished tier, solve again with a running client "
            f"and the same workdir, {self._workdir}"
        )


@contextlib.contextmanager
def workers_for(resources: Resources, budget: Budget) -> Iterator[Workers]:
    if resources.client is not None:
        yield _Cluster(resources, budget)  # type: ignore[misc]
    else:
        with Threads(resources.cores, budget) as pool:
            yield _Local(pool)
