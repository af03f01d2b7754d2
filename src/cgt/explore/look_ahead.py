"""Letting the solvers see the coming rows of a long job.

A call of machine code costs as much as a small search does in the interpreter. So rows that are
each small are only worth compiling for if many are solved, and read back, in one call.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_SECONDS_BEFORE_LOOKING = 0.25
_SECONDS_A_BATCH = 0.05
_LARGEST_BATCH = 1 << 13


def look_ahead(rows: Iterable[Any], solve_all: Callable[[list[Any]], object]) -> Iterator[Any]:
    """Yield the rows. Once that has gone on for a while, pass them to ``solve_all`` beforehand.

    A batch grows only while the rows are quick, so little is lost if the caller stops early. An
    error in ``solve_all`` is left for the row at fault to raise again in its turn.
    """
    coming, began = iter(rows), time.monotonic()
    for row in coming:
        yield row
        if time.monotonic() - began > _SECONDS_BEFORE_LOOKING:
            break
    size = 1
    while True:
        began = time.monotonic()
        batch, error = _take(coming, size)
        is_solved = len(batch) <= 1 or _succeeds(solve_all, batch)
        yield from batch
        if error is not None:
            raise error
        if len(batch) < size or not is_solved:
            break
        is_quick = time.monotonic() - began < _SECONDS_A_BATCH
        size = min(2 * size, _LARGEST_BATCH) if is_quick else (size + 1) // 2
    yield from coming


def _succeeds(solve_all: Callable[[list[Any]], object], batch: list[Any]) -> bool:
    try:
        solve_all(batch)
    except Exception:
        return False
    return True


def _take(rows: Iterator[Any], count: int) -> tuple[list[Any], Exception | None]:
    """Return some rows, and the error that cut them short, if any."""
    batch: list[Any] = []
    try:
        for row in rows:
            batch.append(row)
            if len(batch) == count:
                break
    except Exception as error:
        return batch, error
    return batch, None
