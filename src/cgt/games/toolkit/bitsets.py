"""Sets as the bits of an integer."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bit := bits & -bits)
        bits ^= bit


class _Byte(dict[int, int]):
    def __init__(self, first: int, image: Callable[[int], int]) -> None:
        self._first, self._image = first, image

    def __missing__(self, byte: int) -> int:
        images = [self._image(self._first + bit) for bit in range(8) if byte >> bit & 1]
        return self.setdefault(byte, functools.reduce(operator.or_, images, 0))


def union_of(size: int, image: Callable[[int], int]) -> Callable[[int], int]:
    """Return a function that ORs the images of a set's members, by a look-up for each byte."""
    tables = [_Byte(first, image) for first in range(0, size, 8)]

    def union(bits: int) -> int:
        result = 0
        for table in tables:
            result |= table[bits & 255]
            bits >>= 8
        return result

    return union
