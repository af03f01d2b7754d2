"""Large arrays, made and gone through within a budget."""

from __future__ import annotations

import contextlib
import math
import mmap
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from cgt.core import memory
from cgt.core.budget import Budget
from cgt.native.runtime import loading

Array: TypeAlias = Any
"""A NumPy array."""

CHUNK = 1 << 21
"""As many items as any kernel gets through in a small fraction of a second."""
_GENEROUS_BELOW = 1 << 28


def chunks(budget: Budget, size: int, step: int = CHUNK) -> Iterator[tuple[int, int]]:
    """Cut ``range(size)`` into pieces, between which limits and Ctrl-C take effect."""
    for start in range(0, size, step):
        budget._poll()
        yield start, min(size, start + step)


def zeros(budget: Budget, shape: int | tuple[int, ...], dtype: Any, replacing: int = 0) -> Array:
    """Return a new array, if there is room for it once ``replacing`` bytes have been freed."""
    if (size := _bytes(shape, dtype)) > CHUNK:
        budget._reserve(size - replacing)
    return _untouched(shape, dtype)


def _bytes(shape: int | tuple[int, ...], dtype: Any) -> int:
    return math.prod(shape if isinstance(shape, tuple) else (shape,)) * int(
        np.dtype(dtype).itemsize
    )


def _untouched(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Return zeros that take up memory only where they are written to."""
    if (size := _bytes(shape, dtype)) <= CHUNK:
        return np.zeros(shape, dtype)
    memory.require_room(size + loading.ROOM_TO_COMPILE)
    try:  # A map of its own can be given back to the system piece by piece.
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    with contextlib.suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, dtype, pages)


def discard(array: Array, stop: int) -> None:
    """Free the memory of an array's first rows, where the system can. It must begin its map."""
    pages = array
    while isinstance(pages, np.ndarray):
        pages = pages.base
    if isinstance(pages, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        pages.madvise(mmap.MADV_DONTNEED, 0, array[:stop].nbytes // CHUNK * CHUNK)


def grown(budget: Budget, array: Array, used: int, needed: int, *, move: bool = False) -> Array:
    """Return an array with at least ``needed`` rows, and the same first ``used``.

    With ``move`` the old one is spoilt, and the two never take up memory together.
    """
    if needed <= len(array):
        return array
    budget._reserve(_bytes((needed - used * move, *array.shape[1:]), array.dtype))
    # Untouched pages take no memory, so grow generously unless address space is limited.
    is_capped = sys.platform == "win32" or bool(memory.left_by_ulimit())
    rows = needed + needed // 2 if is_capped or array.nbytes > _GENEROUS_BELOW else 6 * needed
    larger = _untouched((rows, *array.shape[1:]), array.dtype)
    for start, stop in chunks(budget, used):
        larger[start:stop] = array[start:stop]
        if move:
            discard(array, stop)
    return larger


def grown_alike(
    budget: Budget, columns: Iterable[Array], used: int, needed: int, *, move: bool = False
) -> list[Array]:
    """Grow some arrays to one length, so that a kernel may take that of any for that of all."""
    larger = [grown(budget, array, used, needed, move=move) for array in columns]
    return [array[: min(map(len, larger))] for array in larger]
