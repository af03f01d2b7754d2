"""Running functions on a Dask cluster, while the calling thread sees to limits and Ctrl-C."""

from __future__ import annotations

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import CgtError, UnsupportedError, quote

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.1


class Cluster:
    """Dask knows how each result was made, and so makes again whatever a lost worker held.

    It is the scheduler that knows, so losing that ends the solve. Dask may then raise almost
    anything, or wait for ever. All of that becomes a ``CgtError``, worded by ``advice``. The
    exceptions in ``expected`` are those that tasks raise on purpose, and they pass unchanged.
    """

    def __init__(
        self,
        client: Any,
        budget: Budget,
        advice: Callable[[str], str],
        expected: tuple[type[BaseException], ...] = (),
    ) -> None:
        self._client, self._budget, self._advice = client, budget, advice
        self._expected: tuple[type[BaseException], ...] = (CgtError, MemoryError, *expected)
        self._restarts = client.generation
        if trouble := self._trouble():
            raise UnsupportedError(advice(trouble))

    @property
    def threads(self) -> int:
        """How many tasks can run at once."""
        return max(1, sum(self.ask(self._client.nthreads).values()))

    @property
    def memory(self) -> int | None:
        """The bytes that a task may use, if the workers have limits."""
        workers = self.ask(self._client.scheduler_info)["workers"].values()
        shares = [one["memory_limit"] // one["nthreads"] for one in workers if one["memory_limit"]]
        return min(shares, default=None)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Start a task, and return its future. The arguments may hold the futures of others."""
        with self._explaining():
            return self._client.submit(function, *arguments, pure=False)

    def gather(self, futures: list[Any]) -> list[Any]:
        # Gathering at once would hold on to the tasks, and keep them running after a Ctrl-C.
        for future in futures:
            pause = _SHORTEST_PAUSE
            while not future.done():
                self._poll()
                time.sleep(pause)
                pause = min(1.25 * pause, _LONGEST_PAUSE)
            if future.status in ("error", "cancelled"):
                self.ask(future.result)
        return list(self.ask(self._client.gather, futures)) if futures else []

    def ask(self, request: Callable[..., Any], *arguments: Any) -> Any:
        """Make a request that waits for the scheduler, on a thread that can be left behind."""
        reply: Future[Any] = Future()

        def ask() -> None:
            try:
                reply.set_result(request(*arguments))
            except BaseException as error:
                reply.set_exception(error)

        self._poll()
        threading.Thread(target=ask, name="cgt", daemon=True).start()
        while not wait([reply], _LONGEST_PAUSE).done:
            self._poll()
        with self._explaining():
            return reply.result()

    def _poll(self) -> None:
        self._budget._poll()
        if trouble := self._trouble():
            raise CgtError(self._advice(trouble))

    def _trouble(self) -> str | None:
        client, connection = self._client, self._client.scheduler_comm
        if client.status in ("closing", "closed"):
            return "the Dask client is closed"
        if client.status != "running" or connection is None or connection.closed():
            return "the Dask client has lost its scheduler"
        return "the Dask scheduler was restarted" if client.generation != self._restarts else None

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except self._expected:
            raise
        except (Exception, asyncio.CancelledError) as error:
            trouble = self._trouble() or f"Dask gave up a task, with {quote(error)}"
            raise CgtError(self._advice(trouble)) from error
