"""Sets of positions as sorted arrays of keys."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from cgt.native.encoding.packing import Packing
from cgt.native.runtime.arrays import Array


@attrs.frozen(eq=False)
class SortedKeys:
    """Distinct positions in order, perhaps with their verdicts. It is never changed.

    The arrays may be files that can be sliced as arrays are. A slice of the whole is in memory.
    """

    packing: Packing
    keys: Array
    verdicts: Array = None

    def __getitem__(self, span: slice) -> SortedKeys:
        verdicts = None if self.verdicts is None else self.verdicts[span]
        return SortedKeys(self.packing, self.keys[span], verdicts)

    @property
    def without_verdicts(self) -> SortedKeys:
        return SortedKeys(self.packing, self.keys)

    def find(self, keys: Array) -> Array:
        """Return the index of each key, or -1."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1) if len(self.keys) else places


def distinct(keys: Array) -> Array:
    """Sort keys in place, and return each once."""
    keys.sort()
    return np.compress(_firsts(keys), keys)


def sorted_with_order(keys: Array) -> tuple[Array, Array]:
    """Return some keys sorted, and where each was."""
    bits = len(keys).bit_length()
    if keys.dtype != np.uint64 or int(keys.max(initial=0)).bit_length() + bits > 64:
        order = np.argsort(keys)
        return keys[order], order
    # Sorting is several times as fast as finding an order, so each key takes its place along.
    both = keys << np.uint64(bits)
    both |= np.arange(len(keys), dtype=np.uint64)
    both.sort()
    order = (both & np.uint64((1 << bits) - 1)).view(np.int64)
    both >>= np.uint64(bits)
    return both, order


def distinct_with_places(keys: Array, first: int) -> tuple[Array, Array]:
    """Return each key once, in order, and the place there of each given, counted from ``first``."""
    keys, order = sorted_with_order(keys)
    is_first, places = _firsts(keys), np.empty(len(keys), np.uint32)
    ranks = np.cumsum(is_first, dtype=np.uint32)
    ranks += np.uint32((first - 1) % (1 << 32))
    places[order] = ranks
    return np.compress(is_first, keys), places


def _firsts(keys: Array) -> Array:
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return is_first


def union(runs: Sequence[SortedKeys]) -> SortedKeys:
    packing = Packing.common(run.packing for run in runs)
    keys = np.concatenate([packing.convert(run.keys, run.packing) for run in runs])
    return SortedKeys(packing, distinct(keys))
