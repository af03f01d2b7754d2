"""Positions as rows of 64-bit lanes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from cgt.native.compiler.types import Type
from cgt.native.encoding.positions import build
from cgt.native.runtime.arrays import Array


def to_lanes(numbers: Iterable[int], bits: int) -> Array:
    """Lay out integers as the machine code does. Raise ``OverflowError`` if one is too wide."""
    raw = b"".join(number.to_bytes(bits // 8, "little", signed=True) for number in numbers)
    return np.frombuffer(raw, np.uint64)


def from_lanes(lanes: Array, shape: Type, bits: int) -> Any:
    """Rebuild a position."""
    raw, size = lanes.tobytes(), bits // 8
    starts = range(0, len(raw), size)
    return build(shape, (int.from_bytes(raw[i : i + size], "little", signed=True) for i in starts))
