"""The keys of a sweep, and the set of the marks within them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cgt.core.budget import Budget
from cgt.native.counting.sweep_kernels import FLAG_BITS, Marks
from cgt.native.encoding.packing import Layout, Packing, pack, unpack
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array

ROWS = 1 << 15
"""How many keys are converted at a time."""
_SMALL_BITMAP = 1 << 20
_FEWEST_SLOTS = 1 << 10


class KeyFormat:
    """Packs a state as tightly as it can: the flags lowest, then the mark, then the other lanes.

    One key thus serves for the stack, and its low bits for the set of marks.
    """

    def __init__(self, packing: Packing, mark: slice) -> None:
        self.packing, self.mark = packing, mark
        lanes = range(len(packing.fields))
        order = [*lanes[: mark.start], *lanes[mark.stop :], *lanes[mark]]
        ordered = Packing((*(packing.fields[lane] for lane in order), (FLAG_BITS, 0)))
        self.words = ordered.words
        places = np.argsort(np.array(order, np.int64))
        low, mask, word, shift = (column[places] for column in ordered.layout)
        # A Packing puts its lowest bits in the last word, and we want them in the first.
        self.layout = Layout(low, mask, np.uint64(self.words - 1) - word, shift)
        self.masks = np.zeros(int(self.layout.word[mark].max(initial=0)) + 1, np.uint64)
        for lane in lanes[mark]:
            self.masks[self.layout.word[lane]] |= mask[lane] << shift[lane]

    def pack(self, rows: Array) -> Array:
        keys = np.empty((len(rows), self.words), np.uint64)
        pack(self.layout, rows, len(rows), keys, np.empty(len(rows), np.uint64))
        return keys

    def unpack(self, keys: Array) -> Array:
        rows = np.empty((len(keys), len(self.packing.fields)), np.uint64)
        unpack(self.layout, keys, 0, len(keys), rows)
        return rows

    def complete(self, marks: Array, row: Array) -> Array:
        """Return whole rows for some marks, with all the other lanes taken from ``row``."""
        keys = np.zeros((len(marks), self.words), np.uint64)
        keys[:, : marks.shape[1]] = marks
        rows = np.tile(row, (len(marks), 1))
        rows[:, self.mark] = self.unpack(keys)[:, self.mark]
        return rows


def empty_marks(budget: Budget, masks: Array, count: int) -> Marks:
    """Return a set with room for more than ``count``: a bitmap, unless a hash table is smaller."""
    slots = max(_FEWEST_SLOTS, 1 << (2 * count).bit_length())
    bitmap_words = (int(masks[0]) >> FLAG_BITS >> 6) + 1
    if len(masks) == 1 and bitmap_words <= max(slots, _SMALL_BITMAP // 8):
        return Marks(masks, arrays.zeros(budget, (bitmap_words, 1), np.uint64), True, -1)
    return Marks(masks, arrays.zeros(budget, (slots, len(masks)), np.uint64), False, slots * 5 // 8)


def members(budget: Budget, marks: Marks) -> Iterator[Array]:
    """Yield all the marks, some at a time, as the first words of keys."""
    for start, stop in arrays.chunks(budget, len(marks.table), ROWS // 8):
        piece = marks.table[start:stop]
        if len(used := np.flatnonzero(piece[:, 0])):
            yield _bits_set(piece[used], start + used) if marks.is_bitmap else piece[used]


def _bits_set(words: Array, places: Array) -> Array:
    """Return the marks in some words of a bitmap, which are at these places."""
    bits = np.unpackbits(words.astype("<u8").view(np.uint8), axis=1, bitorder="little")
    word, bit = np.nonzero(bits)
    return (64 * places[word] + bit << FLAG_BITS).astype(np.uint64)[:, None]
