"""Bringing in numba, which is optional, large, and not safe to interrupt."""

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

_PACKAGES = ("numpy", "llvmlite.binding", "numba")
# Short of address space these libraries abort the process, where Python would raise.
_ADDRESS_SPACE = 900 << 20


def require_extra() -> None:
    """Raise if the extra could not be loaded, without loading it."""
    if is_loaded("numba"):
        return
    for package in _PACKAGES:
        try:
            found = importlib.util.find_spec(package.partition(".")[0])
        except ImportError:
            found = None
        if found is None:
            raise missing_extra("fast")
    left = memory.address_space_left()
    if left is not None and left < _ADDRESS_SPACE:
        raise UnsupportedError(
            f"loading it needs {_ADDRESS_SPACE >> 20} MB of address space, and ulimit leaves "
            f"{left >> 20} MB"
        )


def is_loaded(package: str) -> bool:
    return sys.modules.get(package) is not None


def load(budget: Budget, *modules: str) -> None:
    """Import modules that need the extra, a step at a time."""
    for module in modules:
        if not is_loaded(module):
            try:
                with undisturbed(budget):
                    importlib.import_module(module)
            except ImportError as error:
                raise UnsupportedError(f"{missing_extra('fast')} ({error})") from error


def load_kernels(budget: Budget, module: str) -> None:
    """Have numba compile or fetch the kernels of a module's ``examples``, a step at a time."""
    load(budget, *_PACKAGES, module)
    typeof = sys.modules["numba"].typeof
    for kernel, arguments in sys.modules[module].examples().items():
        if not kernel.signatures:
            with undisturbed(budget):
                kernel.compile(tuple(typeof(argument) for argument in arguments))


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
