"""Solved positions on their way into a file."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import StorageError, quote
from cgt.storage import blocks
from cgt.storage.keys import Keys, keys_for
from cgt.storage.trees import tree_of


@attrs.frozen
class Contents:
    """How the keys are spelt, and the blocks in the order of their keys."""

    keys: Keys
    blocks: Iterable[bytes]


def contents_of(positions: Iterable[Any], verdicts: Iterable[int], budget: Budget) -> Contents:
    """Return the contents for some positions, which are gone through more than once."""
    spelt: dict[bytes, int] = {}
    ticks = budget._ticks(spelt.__len__)
    keys = keys_for(positions, ticks)
    for position, verdict in itertools.compress(zip(positions, verdicts, strict=True), ticks):
        key = keys.key(position)
        if key is None or key in spelt:
            tree_of(position)  # This raises the reason, if the position has no JSON form.
            raise StorageError(f"a table cannot tell {quote(position)} from another position")
        spelt[key] = verdict
    entries = sorted(spelt.items())
    starts = range(0, len(entries), blocks.ENTRIES)
    return Contents(keys, (blocks.of_entries(entries[i : i + blocks.ENTRIES]) for i in starts))
