"""Where tasks run. A *handle* stands for a part of a task's result, wherever that is kept."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.core.errors import StorageError
from cgt.native.encoding.errors import Trapped
from cgt.native.runtime.cluster import Cluster
from cgt.native.runtime.resources import Resources
from cgt.native.runtime.threads import Threads
from cgt.native.tiers.errors import LowersTier
from cgt.native.tiers.tasks import Result, Span

Calls = Sequence[tuple[Any, ...]]

_MOST_GROUPS = 16


class Workers:
    """Threads of this process. A handle is the part itself."""

    is_remote = False

    def __init__(self, pool: Threads, budget: Budget) -> None:
        self._pool, self._budget = pool, budget

    @property
    def count(self) -> int:
        return self._pool.count

    @property
    def memory(self) -> int:
        """How many bytes one task may use."""
        return int(self._budget._room()) // self.count

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        """Return the results of some calls, whose arguments may hold handles."""
        futures = [self._pool.submit(function, *arguments) for arguments in calls]
        try:
            return [self._pool.result(future) for future in futures]
        except StorageError:
            self._pool.abandon(wait=True)  # So that no draft outlasts the error.
            raise

    def run(self, task: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        """Return each call's summary, and what :meth:`part` takes."""
        return [(result.summary, result) for result in self.fetch(task, calls)]

    def part(self, result: Any, name: object) -> Any:
        """Return the handle of one part of a result."""
        return result.parts[name]

    def exchange(self, handles: list[Any], bounds: list[Any], count: int) -> list[list[Span]]:
        """Cut each of some arrays at its bounds, and return the spans for each of so many tasks.

        The spans are in the order of the arrays, and none is empty.
        """
        spans: list[list[Span]] = [[] for _ in range(count)]
        for handle, its in zip(handles, bounds, strict=True):
            for task in np.flatnonzero(np.diff(its)):
                spans[task].append((handle, int(its[task]), int(its[task + 1])))
        return spans


class _OnSharedDisk(Workers):
    """The workers of a Dask client. Every part is a file, so a handle is again the part itself."""

    is_remote = True

    def __init__(self, resources: Resources, budget: Budget) -> None:
        self._workdir, self._budget = resources.workdir, budget
        self._cluster = Cluster(resources.client, budget, self._advice, (LowersTier, Trapped))

    @property
    def count(self) -> int:
        return self._cluster.threads

    @property
    def memory(self) -> int:
        return self._cluster.memory or int(self._budget._room()) // 4

    def fetch(self, function: Callable[..., Any], calls: Calls) -> list[Any]:
        return self._cluster.gather([self._cluster.submit(function, *one) for one in calls])

    def _advice(self, trouble: str) -> str:
        return (
            f"{trouble}; to resume from the last finished step, solve again with a running client "
            f"and the same workdir, {self._workdir}"
        )


class _InTheirMemory(_OnSharedDisk):
    """The workers of a Dask client, which keep the parts. A handle is a future."""

    def run(self, task: Callable[..., Result], calls: Calls) -> list[tuple[Any, Any]]:
        results = [self._cluster.submit(task, *arguments) for arguments in calls]
        summaries = self.fetch(_summary, [(result,) for result in results])
        return list(zip(summaries, results, strict=True))

    def part(self, result: Any, name: object) -> Any:
        return self._cluster.submit(_part, result, name)

    def exchange(self, handles: list[Any], bounds: list[Any], count: int) -> list[list[Span]]:
        """Dask sends a task the whole of what it depends on, so the arrays are cut up first.

        To cut each for each task would take the square of their number in tasks. So the tasks are
        taken in a few groups, and each array is cut only for each group.
        """
        groups, spans = min(count, self.count, _MOST_GROUPS), []
        for first, last in itertools.pairwise(count * n // groups for n in range(groups + 1)):
            pieces, within = [], []
            for handle, its in zip(handles, bounds, strict=True):
                start, stop = int(its[first]), int(its[last])
                if start < stop:
                    is_whole = (start, stop) == (0, its[-1])
                    pieces.append(handle if is_whole else self._cut(handle, start, stop))
                    within.append(np.asarray(its[first : last + 1]) - start)
            spans += super().exchange(pieces, within, last - first)
        return spans

    def _cut(self, handle: Any, start: int, stop: int) -> Any:
        return self._cluster.submit(_span, handle, start, stop)

    def _advice(self, trouble: str) -> str:
        return (
            f"{trouble}, and what its workers held is gone; solve again with a running client, "
            "and give Compiled a workdir so that such a solve can resume"
        )


def _summary(result: Result) -> Any:
    return result.summary


def _part(result: Result, name: object) -> Any:
    return result.parts[name]


def _span(whole: Any, start: int, stop: int) -> Any:
    return whole[start:stop]


@contextlib.contextmanager
def workers_for(resources: Resources, budget: Budget) -> Iterator[Workers]:
    if resources.client is None:
        with Threads(resources.cores, budget) as pool:
            yield Workers(pool, budget)
    else:
        yield (_InTheirMemory if resources.workdir is None else _OnSharedDisk)(resources, budget)
