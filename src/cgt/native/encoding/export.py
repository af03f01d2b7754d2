"""An engine's positions as the blocks of a table file."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from cgt.core.budget import Budget
from cgt.native.encoding.builds import Build
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.runtime.arrays import Array
from cgt.storage import blocks
from cgt.storage.bit_fields import Place
from cgt.storage.contents import Contents, contents_of
from cgt.storage.keys import PackedKeys, shape_of

Sorted = tuple[Array, Array]
"""Keys in order, and their verdicts."""


def export(
    key: Any,
    build: Build[Any],
    packing: Packing,
    streams: list[Iterator[SortedKeys]],
    budget: Budget,
) -> Contents:
    if build.program.bits > 64:  # Lanes are then not the integers of a position.
        runs = itertools.chain(*streams)
        rows = (
            zip(run.packing.unpack(run.keys), run.verdicts.tolist(), strict=True) for run in runs
        )
        pairs = itertools.compress(itertools.chain.from_iterable(rows), budget._ticks(int))
        return contents_of({build.position(row): verdict for row, verdict in pairs}, budget)
    fields = packing.places
    return Contents(PackedKeys(shape_of(key), fields), _blocks(_merged(packing, streams), fields))


def _merged(packing: Packing, streams: list[Iterator[SortedKeys]]) -> Iterator[Sorted]:
    """Merge sorted streams, holding one run of each at a time."""

    def following(stream: Iterator[SortedKeys]) -> list[tuple[Array, Array, Iterator[SortedKeys]]]:
        run = next(stream, None)
        return [(packing.convert(run.keys, run.packing), run.verdicts, stream)] if run else []

    heads = [head for stream in streams for head in following(stream)]
    step = max(1 << 12, (1 << 22) // len(heads))
    while heads:
        # Nothing that is still to come lies below the least of these.
        bound = np.sort(np.concatenate([keys[:step][-1:] for keys, _, _ in heads]))[:1]
        taken, rest = [], []
        for keys, verdicts, stream in heads:
            count = np.searchsorted(keys, bound, "right")[0]
            taken.append((keys[:count], verdicts[:count]))
            rest += (
                [(keys[count:], verdicts[count:], stream)]
                if count < len(keys)
                else following(stream)
            )
        keys, verdicts = map(np.concatenate, zip(*taken, strict=True))
        order, heads = np.argsort(keys), rest
        yield keys[order], verdicts[order]


def _blocks(stretches: Iterator[Sorted], fields: tuple[Place, ...]) -> Iterator[bytes]:
    length = PackedKeys(None, fields).length
    for keys, verdicts in stretches:
        raw = keys.astype(">u8") if keys.dtype == np.uint64 else keys
        raw = raw.view(np.uint8).reshape(len(keys), -1)[:, -length:]
        tails = verdicts.astype(">u4").view(np.uint8).reshape(-1, 4)
        for start in range(0, len(keys), blocks.ENTRIES):
            span = slice(start, start + blocks.ENTRIES)
            some = raw[span]
            prefix = blocks.common_prefix(some[0].tobytes(), some[-1].tobytes())
            width = blocks.width_of(int(verdicts[span].max()))
            suffixes = some[:, len(prefix) :].tobytes()
            yield blocks.assemble(len(some), prefix, None, suffixes, tails[span, -width:].tobytes())
