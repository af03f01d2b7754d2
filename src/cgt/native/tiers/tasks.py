"""What goes into a task, and what comes out. A task is pure, so doing it twice does no harm."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import attrs
import numpy as np

from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.runtime.arrays import Array
from cgt.native.tiers.files import File

Column: TypeAlias = Any
"""An array, or a ``File`` that holds one."""
Span: TypeAlias = tuple[Any, int, int]
"""A column or a run, with a start and a stop."""

SUFFIXES = ("keys", "verdicts", "work")


class Result(NamedTuple):
    """What a task gives: a little for the engine, and parts that stay where they were made."""

    summary: Any
    parts: dict[Any, Any]


@attrs.frozen
class Output:
    """Where one task's arrays go: to files that begin with ``stem``, or else to memory."""

    stem: Path | None = None
    is_scratch: bool = False
    """Whether no journal will name them, so that they need not outlast a power cut."""

    def put(self, name: str, array: Array, suffix: str = "work") -> Column:
        if self.stem is None:
            return array
        path = self.stem.with_name(f"{self.stem.name}{name}.{suffix}")
        return File.write(path, array, sync=not self.is_scratch)

    def put_run(self, run: SortedKeys, name: str = "") -> SortedKeys:
        return SortedKeys(run.packing, self.put(name, run.keys, "keys"))

    def put_verdicts(self, shard: SortedKeys, verdicts: Array) -> Result:
        """Return a shard with its verdicts, and how many there are of each code."""
        verdicts = narrowed(verdicts)
        codes = verdicts & 3
        counts = [int(np.count_nonzero(codes == code)) for code in range(3)]
        decided = SortedKeys(shard.packing, shard.keys, self.put("", verdicts, "verdicts"))
        return Result(counts, {None: decided})


def opened(spans: list[Span]) -> list[Any]:
    return [whole[start:stop] for whole, start, stop in spans]


def joined(spans: list[Span], dtype: Any) -> Array:
    """Return some spans of columns as one array."""
    return np.concatenate([np.zeros(0, dtype), *opened(spans)], dtype=dtype, casting="unsafe")


def narrowed(array: Array) -> Array:
    return array.astype(np.min_scalar_type(array.max(initial=0)), copy=False)
