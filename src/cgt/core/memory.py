"""How much memory this process uses, and how much it may."""

from __future__ import annotations

import contextlib
import functools
import gc
import mmap
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import attrs


@attrs.frozen
class Usage:
    """Bytes in use: resident, and of address space."""

    resident: int
    virtual: int


def usage() -> Usage:
    if sys.platform == "linux":
        try:
            with open("/proc/self/statm", "rb", buffering=0) as statm:
                virtual, resident = statm.read(100).split()[:2]
        except OSError:  # A sandbox without /proc still tells the peak.
            import resource

            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
            return Usage(peak, peak)
        return Usage(int(resident) * mmap.PAGESIZE, int(virtual) * mmap.PAGESIZE)
    else:  # noqa: RET505 - mypy skips only a whole branch for another platform
        import psutil

        info = psutil.Process().memory_info()
        return Usage(info.rss, info.vms)


class _Libraries:
    """The memory that went on loading libraries and compiling, which no limit counts.

    There is one for the process, since one thread may load while another checks a limit.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loads = 0
        self._taken = 0
        self._before = 0

    def without(self, resident: int) -> int:
        """Return resident bytes less the libraries'. The result stands still during a load."""
        return self._before if self._loads else resident - self._taken

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        with self._lock:
            self._before = self.without(usage().resident)
            self._loads += 1
        try:
            yield
        finally:
            with self._lock:
                try:
                    self._taken = usage().resident - self._before
                finally:
                    self._loads -= 1


LIBRARIES = _Libraries()


def default_limit(now: Usage) -> int:
    """Return half of what the process may use, or less if it has used much of that already."""
    caps = [(_resident_cap(), now.resident)]
    if (virtual := _virtual_cap()) is not None:
        caps.append((virtual, now.virtual))
    return max(1, min(min(cap // 2, (cap - used) * 2 // 3) for cap, used in caps))


def address_space_left() -> int | None:
    """Return the bytes that ``ulimit`` still allows, or ``None`` if it sets no cap."""
    cap = _virtual_cap()
    return None if cap is None else cap - usage().virtual


def _virtual_cap() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    caps = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((cap for cap in caps if cap != resource.RLIM_INFINITY), default=None)


@functools.cache
def _resident_cap() -> int:
    if sys.platform == "linux":
        installed = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE
        return min([installed, *container_caps(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))])
    else:  # noqa: RET505
        import psutil

        return int(psutil.virtual_memory().total)


def container_caps(membership: Path, mount: Path) -> Iterator[int]:
    """Yield the caps of the process's control group and of those above it, in either version."""
    for line in _read(membership).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            root, name = mount, "memory.max"
        elif "memory" in controllers.split(","):
            root, name = mount / "memory", "memory.limit_in_bytes"
        else:
            continue
        path = Path(group.lstrip("/"))
        for folder in (path, *path.parents):
            if (cap := _read(root / folder / name).strip()).isdigit():
                yield int(cap)


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


@contextlib.contextmanager
def without_collection() -> Iterator[None]:
    """Pause the garbage collector, for a step that makes many objects and little garbage."""
    was_collecting = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_collecting:
            gc.enable()
