"""A part of a game that has been solved, as an engine keeps it for later questions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from cgt.compiler import Codec
from cgt.core.budget import Budget
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.runtime.arrays import Array

Streams = tuple[Codec, Packing, list[Iterator[SortedKeys]]]
"""A codec, a packing that holds every position, and the positions as sorted streams."""


class Layer(Protocol):
    """Positions that no move leaves, with their verdicts. It is never changed."""

    @property
    def codec(self) -> Codec:
        """The one that was in force when it was finished."""

    @property
    def counts(self) -> list[int]:
        """How many positions have each code."""

    def find(self, lanes: list[int], tier: int) -> int | None:
        """Return the verdict of one row, if it is here."""

    def find_all(self, rows: Array, tiers: Array) -> Array:
        """Return the verdict of each row, or -1. ``tiers`` is empty if the game goes by none."""

    def streams(self, budget: Budget) -> Streams: ...
