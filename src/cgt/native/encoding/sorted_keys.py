"""Sets of positions as sorted arrays of keys."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from cgt.native.encoding.packing import Packing
from cgt.native.runtime.arrays import Array


@attrs.frozen(eq=False)
class SortedKeys:
    """Distinct positions in order, perhaps with their verdicts. It is never changed."""

    packing: Packing
    keys: Array
    verdicts: Array = None

    def open(self) -> SortedKeys:
        """Return the run itself, as one that is on disk does."""
        return self

    def find(self, keys: Array) -> Array:
        """Return the index of each key, or -1."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1) if len(self.keys) else places


def distinct(keys: Array) -> Array:
    """Sort keys in place, and return each once."""
    keys.sort()
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return keys[is_first]


def union(runs: Sequence[SortedKeys]) -> SortedKeys:
    packing = Packing.common(run.packing for run in runs)
    keys = np.concatenate([packing.convert(run.keys, run.packing) for run in runs])
    return SortedKeys(packing, distinct(keys))
