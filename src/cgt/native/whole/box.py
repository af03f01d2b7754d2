"""The range of each lane, by which a row is numbered as a cell of an array."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import attrs
import numpy as np

from cgt.native.encoding.packing import Packing
from cgt.native.runtime.arrays import Array


class Axes(NamedTuple):
    """A box, for kernels. A row's cell is the sum of ``(lane - low) * stride``."""

    low: Array
    size: Array
    stride: Array


@attrs.frozen(slots=False)
class Box:
    """The least and the greatest value of each lane. Cells are in the order of their rows."""

    bounds: tuple[tuple[int, int], ...]

    @staticmethod
    def around(rows: Array) -> Box:
        lanes = (column.view(np.int64) for column in rows.T)
        return Box(tuple((int(lane.min()), int(lane.max())) for lane in lanes))

    def __or__(self, other: Box) -> Box:
        pairs = zip(self.bounds, other.bounds, strict=True)
        return Box(tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in pairs))

    @property
    def cells(self) -> int:
        return math.prod(high - low + 1 for low, high in self.bounds)

    @functools.cached_property
    def axes(self) -> Axes:
        sizes = [high - low + 1 for low, high in self.bounds]
        strides = [math.prod(sizes[lane + 1 :]) for lane in range(len(sizes))]
        lows = [low % (1 << 64) for low, _ in self.bounds]
        return Axes(*(np.array(one, np.uint64) for one in (lows, sizes, strides)))

    @functools.cached_property
    def packing(self) -> Packing:
        return Packing.within(self.bounds)

    def cell_of(self, lanes: list[int]) -> int | None:
        cell = 0
        for lane, (low, high) in zip(lanes, self.bounds, strict=True):
            if (offset := (lane - low) % (1 << 64)) > high - low:
                return None
            cell = cell * (high - low + 1) + offset
        return cell

    def cells_of(self, rows: Array) -> tuple[Array, Array]:
        """Return which rows are inside, and the cells of those."""
        offsets = rows - self.axes.low
        inside = (offsets < self.axes.size).all(1)
        return inside, (offsets[inside] @ self.axes.stride).astype(np.int64)

    def rows_of(self, cells: Array) -> Array:
        low, size, stride = self.axes
        rows: Array = cells.astype(np.uint64)[:, None] // stride % size + low
        return rows
