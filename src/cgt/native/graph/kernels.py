"""The inner loops of the index. They know no game, so each is compiled only once.

Machine code cannot be interrupted, so each takes a bounded share of its work and returns.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cgt.native.encoding.kernels import Batch
from cgt.native.encoding.packing import Layout, pack
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel, prefetch

AHEAD = 16
"""How many items before its use a random access is prefetched."""
PAUSED, NEEDS_ROOM, NEEDS_LAYOUT = 0, -1, -2
"""Why a kernel returned, if it was not for a trap, which has a positive number."""

_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)
_ONE = np.uint64(1)


@kernel
def locate(slots: Array, keys: Array, size: int, batch: Any, count: int, add: bool) -> int:
    """Find the id of each key of the batch, adding it or giving -1 if new. Return the new size.

    A slot holds a 32-bit hash above the id plus one. The hash's top bits choose the slot, so a
    larger table is filled from a smaller one in order, and without the keys. Ids from ``size`` on
    are passed over. Of the batch it needs only ``keys``, ``hashes`` and ``ids``.
    """
    wanted, hashes, ids = batch.keys, batch.hashes, batch.ids
    capacity, words = np.uint64(len(slots)), keys.shape[1]
    last = capacity - _ONE
    for row in range(-2 * AHEAD, count):
        if row + 2 * AHEAD < count:
            prefetch(slots, hashes[row + 2 * AHEAD] * capacity >> _HALF)
        if 0 <= row + AHEAD < count:
            # The slot has come by now. Skip to the likely match, and send for its key.
            code = hashes[row + AHEAD]
            place = code * capacity >> _HALF
            while slots[place] != 0 and slots[place] >> _HALF != code:
                place = place + _ONE & last
            prefetch(keys, np.int64(slots[place] & _LOW) * words - 1)
            ids[row + AHEAD] = place
        if row < 0:
            continue
        code, place, node = hashes[row], np.uint64(ids[row]), -1
        while slots[place] != 0:
            if slots[place] >> _HALF == code and np.int64(slots[place] & _LOW) <= size:
                node = int(np.int64(slots[place] & _LOW)) - 1
                for word in range(words):
                    if keys[node, word] != wanted[row, word]:
                        node = -1
                        break
                if node >= 0:
                    break
            place = place + _ONE & last
        if node < 0 and add:
            node, size = size, size + 1
            slots[place] = code << _HALF | np.uint64(size)
            for word in range(words):
                keys[node, word] = wanted[row, word]
        ids[row] = node
    return size


@kernel
def find(layout: Layout, slots: Array, keys: Array, size: int, batch: Batch) -> int:
    """Return the id of the batch's only move, or -1."""
    count = len(batch.moves)
    if not pack(layout, batch.moves, count, batch.keys, batch.hashes):
        return -1
    locate(slots, keys, size, batch, count, count < 0)
    return int(batch.ids[0])


@kernel
def rehash(old: Array, new: Array, size: int) -> None:
    """Enter the slots of the first ``size`` ids in another table."""
    capacity = np.uint64(len(new))
    for index in range(len(old)):
        slot = old[index]
        if 0 < np.int64(slot & _LOW) <= size:
            place = (slot >> _HALF) * capacity >> _HALF
            while new[place] != 0:
                place = place + _ONE & capacity - _ONE
            new[place] = slot
