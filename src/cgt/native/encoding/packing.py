"""Packing rows of 64-bit lanes into keys of as few words as they need."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import attrs
import numpy as np

from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel
from cgt.storage.bit_fields import WORD, BitFields

_ROWS = 1 << 16
# Many rows are packed a lane at a time, in vector instructions. A few go quicker one by one.
_FEW_ROWS = 16
_HALF = np.uint64(32)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Layout(NamedTuple):
    """Where each 64-bit lane of a position lies in its key, as an offset from ``low``."""

    low: Array
    mask: Array
    word: Array
    shift: Array


def fitting(layout: Layout, rows: Array) -> Array:
    """Tell of each row whether it can be packed."""
    return ~((rows - layout.low) & ~layout.mask).any(1)


@kernel
def unpack_row(layout: Layout, keys: Array, key: int, rows: Array, row: int) -> None:
    for lane in range(rows.shape[1]):
        bits = keys[key, layout.word[lane]] >> layout.shift[lane]
        rows[row, lane] = (bits & layout.mask[lane]) + layout.low[lane]


@kernel
def pack_row(layout: Layout, rows: Array, row: int, keys: Array) -> bool:
    """Pack one row into the same row of ``keys``, and tell whether it fits."""
    excess = only = np.uint64(0)
    if keys.shape[1] == 1:
        for lane in range(rows.shape[1]):
            value = rows[row, lane] - layout.low[lane]
            excess |= value & ~layout.mask[lane]
            only |= value << layout.shift[lane]
        keys[row, 0] = only
    else:
        for word in range(keys.shape[1]):
            keys[row, word] = 0
        for lane in range(rows.shape[1]):
            value = rows[row, lane] - layout.low[lane]
            excess |= value & ~layout.mask[lane]
            keys[row, layout.word[lane]] |= value << layout.shift[lane]
    return bool(excess == 0)


@kernel
def _mix(code: Any, value: Any) -> Any:
    mixed = (code ^ value) * _GOLDEN
    return mixed ^ mixed >> _HALF


@kernel
def _pack_few(layout: Layout, rows: Array, count: int, keys: Array, hashes: Array) -> bool:
    fits = True
    for row in range(count):
        fits &= pack_row(layout, rows, row, keys)
        code = _GOLDEN
        for lane in range(rows.shape[1]):
            code = _mix(code, rows[row, lane])
        hashes[row] = code * _GOLDEN >> _HALF
    return fits


@kernel
def unpack(layout: Layout, keys: Array, start: int, count: int, rows: Array) -> None:
    if count == 1:
        unpack_row(layout, keys, start, rows, 0)
        return
    for lane in range(rows.shape[1]):
        low, mask = layout.low[lane], layout.mask[lane]
        word, shift = layout.word[lane], layout.shift[lane]
        for row in range(count):
            rows[row, lane] = (keys[start + row, word] >> shift & mask) + low


@kernel
def pack(layout: Layout, rows: Array, count: int, keys: Array, hashes: Array) -> bool:
    """Pack and hash rows, and tell whether they all fit. The hash is the same in any layout."""
    if count <= _FEW_ROWS:
        return _pack_few(layout, rows, count, keys, hashes)
    excess = np.uint64(0)
    for row in range(count):
        hashes[row] = _GOLDEN
    for word in range(keys.shape[1]):
        for row in range(count):
            keys[row, word] = 0
    for lane in range(rows.shape[1]):
        low, mask = layout.low[lane], layout.mask[lane]
        word, shift = layout.word[lane], layout.shift[lane]
        for row in range(count):
            value = rows[row, lane]
            excess |= value - low & ~mask
            keys[row, word] |= value - low << shift
            hashes[row] = _mix(hashes[row], value)
    for row in range(count):
        hashes[row] = hashes[row] * _GOLDEN >> _HALF
    return bool(excess == 0)


@attrs.frozen(slots=False)
class Packing(BitFields):
    """Bit fields for arrays, in which each row has one 64-bit lane for each field.

    A key of one word is a ``uint64``. A longer one is its words as big-endian bytes.
    """

    @staticmethod
    def of(rows: Array) -> Packing:
        """Return the narrowest packing that holds these rows."""
        lanes = (column.view(np.int64) for column in rows.T)
        return Packing.within((int(one.min(initial=0)), int(one.max(initial=0))) for one in lanes)

    @functools.cached_property
    def layout(self) -> Layout:
        layout = Layout(*np.zeros((4, len(self.fields)), np.uint64))
        for lane, (low, bits, shift) in enumerate(self.places):
            layout.low[lane], layout.mask[lane] = low % (1 << WORD), (1 << bits) - 1
            layout.word[lane], layout.shift[lane] = self.words - 1 - shift // WORD, shift % WORD
        return layout

    def for_hashing(self) -> tuple[Layout, int]:
        """Return a layout whose keys need not sort, with room to spare, and its number of words."""
        order, loose = self.loosened()
        inverse = np.argsort(order)
        return Layout(*(column[inverse] for column in loose.layout)), loose.words

    @property
    def dtype(self) -> Any:
        return np.dtype(np.uint64 if self.words == 1 else f"S{8 * self.words}")

    def pack(self, rows: Array) -> Array:
        keys, hashes = np.empty((len(rows), self.words), np.uint64), np.empty(_ROWS, np.uint64)
        for start in range(0, len(rows), _ROWS):
            some = rows[start : start + _ROWS]
            pack(self.layout, some, len(some), keys[start:], hashes)
        return (keys if self.words == 1 else keys.astype(">u8").view(self.dtype)).reshape(-1)

    def pack_one(self, lanes: list[int]) -> Array | None:
        """Return an array of one row's key, or ``None`` if it does not fit. It calls no kernel."""
        key = 0
        for lane, (low, bits, shift) in zip(lanes, self.places, strict=True):
            offset = (lane - low) % (1 << WORD)
            if offset >> bits:
                return None
            key |= offset << shift
        return self._as_array(key)

    def bound(self, lanes: list[int]) -> tuple[Array, str]:
        """Return a key and a side, by which to search for a row that may not fit."""
        key, beyond = 0, None
        for lane, (low, bits, shift) in zip(lanes, self.places, strict=True):
            offset, most = lane - (lane >> WORD - 1 << WORD) - low, (1 << bits) - 1
            if beyond is None and not 0 <= offset <= most:
                beyond = offset > most
            key |= (offset if beyond is None else most * beyond) << shift
        return self._as_array(key)[0], "right" if beyond else "left"

    def _as_array(self, key: int) -> Array:
        return np.array([key if self.words == 1 else key.to_bytes(8 * self.words)], self.dtype)

    def unpack(self, keys: Array) -> Array:
        words = np.array(keys if self.words == 1 else keys.view(">u8"), np.uint64)
        rows = np.empty((len(keys), len(self.fields)), np.uint64)
        unpack(self.layout, words.reshape(-1, self.words), 0, len(keys), rows)
        return rows

    def convert(self, keys: Array, source: Packing) -> Array:
        return keys if source == self else self.pack(source.unpack(keys))
