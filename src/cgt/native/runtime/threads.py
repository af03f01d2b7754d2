"""Running kernels on several cores, while the calling thread sees to limits and Ctrl-C."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from typing import Any, TypeVar

from cgt.core.budget import Budget
from cgt.core.errors import LimitError

T = TypeVar("T")

_PATIENCE = 0.05


def every_core() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _UntilAbandoned(Budget):
    """The budget of a task, which only tells it when nobody is waiting any more."""

    def __init__(self, abandoned: threading.Event) -> None:
        super().__init__()
        self._abandoned = abandoned

    def check(self, positions: int) -> None:
        if self._abandoned.is_set():
            raise LimitError("the search was abandoned")


class Threads:
    """A pool that does not wait for its tasks when it is left by an exception, unless it ``joins``.

    Once the main thread has ended, Python runs no pools. A thread that is still solving then does
    its tasks itself.
    """

    def __init__(self, count: int, budget: Budget, *, joins: bool = False) -> None:
        self.count, self._joins = count, joins
        self._budget = budget
        self._pool: futures.Executor | None = None
        self._abandoned = threading.Event()

    def __enter__(self) -> Threads:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon(wait=self._joins)

    def abandon(self, *, wait: bool) -> None:
        """Drop the tasks that have not begun, and tell the others to stop."""
        self._abandoned.set()
        if self._pool is not None:
            self._pool.shutdown(wait, cancel_futures=True)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        def task() -> T:
            with _UntilAbandoned(self._abandoned):
                return function(*arguments)

        try:
            self._pool = self._pool or futures.ThreadPoolExecutor(self.count, "cgt")
            return self._pool.submit(task)
        except RuntimeError as error:
            if "shutdown" not in str(error):
                raise LimitError(f"{error}; ask for fewer with Compiled(threads=...)") from None
        done: Future[T] = Future()
        done.set_result(function(*arguments))
        return done

    def result(self, future: Future[T]) -> T:
        self._budget._poll()
        while not futures.wait([future], _PATIENCE).done:
            self._budget._poll()
        return future.result()

    def run(self, function: Callable[..., T], calls: list[tuple[Any, ...]]) -> list[T]:
        """Make some short calls side by side, the first of them on this thread."""
        others = [self.submit(function, *arguments) for arguments in calls[1:]]
        self._budget._poll()
        return [function(*calls[0]), *map(self.result, others)]

    def map(self, function: Callable[..., T], calls: list[tuple[Any, ...]]) -> list[T]:
        """Make any number of calls. One that is long has to poll the current budget."""
        if self.count > 1 and len(calls) > 1:
            return list(map(self.result, [self.submit(function, *one) for one in calls]))
        return [result for arguments in calls for result in self.run(function, [arguments])]
