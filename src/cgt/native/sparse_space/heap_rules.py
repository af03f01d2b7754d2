"""What the interpreted and the compiled sparse-space method both work from."""

from __future__ import annotations

import attrs

LARGEST_VALUE = (1 << 15) - 1
"""Values are kept in 16 bits, and the mex of XORs of values up to this still fits."""


@attrs.frozen
class HeapRules:
    """The amounts that a move may take, by the number of heaps that it leaves."""

    whole: frozenset[int]
    one: list[int]
    two: list[int]
    unequal: bool


@attrs.frozen
class Space:
    """Which values are common. With no mask none is, and every split has to be scanned."""

    mask: int = 0
    alternates: int = 0
    """1 if the parity of the heap counts too."""
    parity: int = 0
    """That of the amounts that splits take, if it alternates."""

    def is_common(self, heap: int, value: int) -> bool:
        return ((value & self.mask).bit_count() + (heap & self.alternates) + self.parity) % 2 == 1
