"""Sets of positions as sorted arrays of keys."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

from cgt.core.budget import poll_current_budget
from cgt.native.encoding.packing import Packing
from cgt.native.runtime.arrays import Array

_MOST_DIGITS = 8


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
    """Return each key once, in order. The array that is given may be reordered."""
    if keys.dtype.kind == "S":
        keys = sorted_with_order(keys)[0]
    else:
        keys.sort()
    return np.compress(_firsts(keys), keys)


def sorted_with_order(keys: Array) -> tuple[Array, Array]:
    """Return some keys sorted, and where each was.

    NumPy sorts words many times as fast as it finds an order, or sorts bytes. So a *digit* of each
    key goes in a word with the key's place, and those are sorted, from the lowest digit up.
    """
    words = keys.view(">u8" if keys.dtype.kind == "S" else keys.dtype).reshape(len(keys) or 1, -1)
    bits = len(keys).bit_length()
    widths = [int(column.max()).bit_length() for column in words.T]
    digits = [
        (n, low) for n, width in enumerate(widths) for low in range(0, width, 64 - bits)[::-1]
    ]
    if not 0 < len(digits) <= _MOST_DIGITS:
        places = np.argsort(keys)
        return keys[places], places
    order: Array = None
    for word, low in reversed(digits):
        poll_current_budget()
        both = (words[:, word] if order is None else words[order, word]) >> np.uint64(low)
        both <<= np.uint64(bits)
        both |= np.arange(len(keys), dtype=np.uint64)
        both.sort()
        places = (both & np.uint64((1 << bits) - 1)).view(np.int64)
        order = places if order is None else order[places]
    if len(digits) == len(widths) == 1:
        return both >> np.uint64(bits), order
    return keys[order], order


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
