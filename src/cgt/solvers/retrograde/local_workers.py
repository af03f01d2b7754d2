"""Workers that are processes of this machine.

loky starts each as a new interpreter, which does not run the user's script again, and notices when
one dies. It would wait for ever, though, on a reply that a killed worker had half written to its
pipe. So replies go by file, and the pipe carries only a name, which is written in one piece.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Future, wait
from pathlib import Path
from typing import Any

from cgt.core.budget import Budget
from cgt.core.errors import CgtError, missing_extra
from cgt.solvers.policy import log
from cgt.solvers.retrograde.batches import Batch, Reply, answer
from cgt.solvers.retrograde.workers import Costs

_ATTEMPTS = 3
_POLL_SECONDS, _ORPHAN_SECONDS = 0.05, 0.2


class LocalWorkers:
    """A pool that lasts for one listing, and is started afresh if it loses a process."""

    costs = Costs(start=0.3, shortest=0.004, longest=0.25)

    def __init__(self, count: int, budget: Budget) -> None:
        self.count, self._budget = count, budget
        self._rules = b""
        self._folder: str | None = None
        self._pool: Any = None
        self._sent: deque[tuple[Batch, Future[Any]]] = deque()

    def check(self) -> None:
        _pool_class()

    def start(self, rules: bytes) -> None:
        self._rules = rules
        with contextlib.suppress(OSError):
            self._folder = tempfile.mkdtemp(prefix="cgt-")
        self._open_pool()

    def send(self, batch: Batch) -> None:
        self._sent.append((batch, self._submit(batch)))

    def receive(self) -> Reply:
        for attempt in range(1, _ATTEMPTS + 1):
            future = self._sent[0][1]
            while not wait([future], _POLL_SECONDS).done:
                self._budget._poll()
            if not _is_lost(future):
                self._sent.popleft()
                return _read(future.result())
            if attempt < _ATTEMPTS:
                self._replace_pool()
        raise CgtError(
            f"a worker process died {_ATTEMPTS} times over the same positions; the rules may crash "
            "Python there, or the machine may be short of memory"
        ) from future.exception()

    def stop(self) -> None:
        self._sent.clear()
        try:
            self._close_pool()
        finally:
            if self._folder is not None:
                shutil.rmtree(self._folder, ignore_errors=True)

    def _open_pool(self) -> None:
        setup = self._rules, os.getpid(), self._folder, sys.stdout is sys.stderr
        self._pool = _pool_class()(self.count, initializer=_set_up, initargs=setup)

    def _close_pool(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=True, kill_workers=True)
            self._pool = None

    def _replace_pool(self) -> None:
        log.warning("a worker process has died; its positions go to a new one")
        self._close_pool()
        self._open_pool()
        self._sent = deque(
            (batch, self._submit(batch) if _is_lost(future) else future)
            for batch, future in self._sent
        )

    def _submit(self, batch: Batch) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(_work, batch, self._folder)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future


def _pool_class() -> Any:
    try:
        import psutil  # noqa: F401 - the workers need it
        from loky import ProcessPoolExecutor
    except ImportError as error:
        raise missing_extra("processes") from error
    return ProcessPoolExecutor


def _is_lost(future: Future[Any]) -> bool:
    return not future.done() or isinstance(future.exception(), BrokenExecutor)


def _read(reply: Reply | Path) -> Reply:
    if isinstance(reply, Reply):
        return reply
    written: Reply = pickle.loads(reply.read_bytes())
    reply.unlink()
    return written


# The rest runs in the workers.

_rules = b""


def _set_up(rules: bytes, parent: int, folder: str | None, prints_to_stderr: bool) -> None:
    global _rules
    _rules = rules
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which ends us.
    if prints_to_stderr:
        sys.stdout = sys.stderr
    threading.Thread(target=_die_with, args=(parent, folder), daemon=True).start()


def _die_with(parent: int, folder: str | None) -> None:
    """End this process once its parent has been killed, which loky does not see to."""
    import psutil

    while os.getppid() == parent and psutil.pid_exists(parent):  # Windows keeps the old number.
        time.sleep(_ORPHAN_SECONDS)
    if folder is not None:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _work(batch: Batch, folder: str | None) -> Reply | Path:
    reply = answer(_rules, batch)
    print(end="", flush=True)  # A worker is killed at the end, with whatever it has buffered.
    if folder is not None:
        with contextlib.suppress(OSError):  # With a full disk, the pipe will do.
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                pickle.dump(reply, file)
            return Path(file.name)
    return reply
