"""Sets as the bits of an integer."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

# Tables for larger sets are filled in as they are used, which saves memory but does not compile.
_MOST_BITS_TABULATED = 256


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bit := bits & -bits)
        bits ^= bit


def union_of(size: int, image: Callable[[int], int]) -> Callable[[int], int]:
    """Return a function that ORs the images of a set's members, by a look-up for each byte."""
    tables = _byte_tables(size, image, operator.or_, 0)

    def union(bits: int) -> int:
        result = 0
        for table in tables:
            result |= table[bits & 255]
            bits >>= 8
        return result

    return union


def image_tables(size: int, images: Callable[[int], tuple[int, ...]], count: int) -> list[Any]:
    """Return, for each byte of a set, a table of its ``count`` images, given each member's."""
    return _byte_tables(size, images, lambda a, b: tuple(map(operator.or_, a, b)), (0,) * count)


def _byte_tables(
    size: int, image: Callable[[int], T], join: Callable[[T, T], T], empty: T
) -> list[Any]:
    tables: list[Any] = []
    for first in range(0, size, 8):
        if size > _MOST_BITS_TABULATED:
            tables.append(_LazyTable(first, image, join, empty))
            continue
        table = [empty]
        for bit in range(first, first + 8):
            added = image(bit) if bit < size else empty
            table += [join(earlier, added) for earlier in table]
        tables.append(table)
    return tables


class _LazyTable(dict[int, Any]):
    """The table for one byte of a large set, whose entries are made when first asked for."""

    def __init__(
        self, first: int, image: Callable[[int], T], join: Callable[[T, T], T], empty: T
    ) -> None:
        self._first, self._image, self._join, self._empty = first, image, join, empty

    def __missing__(self, byte: int) -> Any:
        images = [self._image(self._first + bit) for bit in range(8) if byte >> bit & 1]
        return self.setdefault(byte, functools.reduce(self._join, images, self._empty))
