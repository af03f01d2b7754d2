"""Importing NumPy and LLVM, which are optional, large, and not safe to interrupt."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import signal
import sys
import threading
from collections.abc import Iterator

from cgt.core import memory
from cgt.core.budget import Budget
from cgt.core.errors import UnsupportedError, missing_extra

_PACKAGES = ("numpy", "llvmlite", "numba")
# Short of address space these libraries abort the process, where Python would raise.
_ADDRESS_SPACE, _ADDRESS_SPACE_OF_NUMBA = 900 << 20, 400 << 20


def require_extra() -> None:
    """Raise if the extra could not be loaded, without loading it."""
    for package in _PACKAGES:
        try:
            found = is_loaded(package) or importlib.util.find_spec(package)
        except ImportError:
            found = None
        if not found:
            raise missing_extra("fast")
    if not (has_started() or is_loaded("numba")):
        _require_address_space(_ADDRESS_SPACE)


def require_numba() -> None:
    """Raise if there is no room to load numba, which only a kernel that is not cached needs."""
    if not is_loaded("numba"):
        _require_address_space(_ADDRESS_SPACE_OF_NUMBA)


def _require_address_space(size: int) -> None:
    left = memory.address_space_left()
    if left is not None and left < size:
        raise UnsupportedError(
            f"loading it needs {size >> 20} MB of address space, and ulimit leaves {left >> 20} MB"
        )


def has_started() -> bool:
    """Tell whether LLVM is loaded, after which turning to machine code costs little."""
    return is_loaded("cgt.native.runtime.jit")


def is_loaded(package: str) -> bool:
    return sys.modules.get(package) is not None


def load(budget: Budget, *modules: str) -> None:
    """Import modules that need the extra, a step at a time."""
    for module in modules:
        if not is_loaded(module):
            with needing_extra(), undisturbed(budget), memory.without_collection():
                importlib.import_module(module)


@contextlib.contextmanager
def needing_extra() -> Iterator[None]:
    """Report an import that fails as a fault of the extra's installation."""
    try:
        yield
    except ImportError as error:
        raise UnsupportedError(f"{missing_extra('fast')} ({error})") from error


@contextlib.contextmanager
def undisturbed(budget: Budget) -> Iterator[None]:
    """Hold Ctrl-C back for a short step that it would leave half done, or be lost in."""
    handler = signal.getsignal(signal.SIGINT)
    with budget._overhead():
        if threading.current_thread() is not threading.main_thread() or not callable(handler):
            yield
            return
        held: list[int] = []
        signal.signal(signal.SIGINT, lambda number, _: held.append(number))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
            if held:
                handler(signal.SIGINT, None)
