"""Making the moves of a run of positions, inside a task."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cgt.core.budget import current_budget
from cgt.native.encoding.errors import Trapped
from cgt.native.encoding.expander import Expander, Job
from cgt.native.encoding.kernels import run_rules
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys, distinct
from cgt.native.graph.index import Index
from cgt.native.graph.kernels import NEEDS_LAYOUT, NEEDS_ROOM, PAUSED
from cgt.native.runtime.arrays import Array
from cgt.native.tiers import kernels
from cgt.native.tiers.errors import LowersTier

_LANES = 1 << 17


class Moves(NamedTuple):
    """The moves of a stretch of positions, in order, and the codes of those that have none."""

    degrees: Array
    codes: Array
    rows: Array
    labels: Array

    def by_tier(self) -> Iterator[tuple[int, Array]]:
        """Yield each tier that is moved to, with what selects its moves."""
        if len(self.labels) and self.labels.min() >> 1 == self.labels.max() >> 1:
            yield int(self.labels[0] >> 1), slice(None)
        elif len(self.labels):
            yield from places_by_tier(self.labels >> 1)


def places_by_tier(tiers: Array) -> Iterator[tuple[int, Array]]:
    """Yield each tier of an array that is not empty, with the places where it occurs."""
    order = np.argsort(tiers, kind="stable")
    for chosen in np.split(order, np.flatnonzero(np.diff(tiers[order])) + 1):
        yield int(tiers[chosen[0]]), chosen


def moves_of(job: Job, shard: SortedKeys, tier: int) -> Iterator[Moves]:
    """Yield the moves of successive stretches of a shard. Each lasts only until the next."""
    budget, keys = current_budget(), shard.keys[:]
    expander, start, count = Expander(job, budget, _LANES), 0, _LANES
    while start < len(keys):
        budget._poll()
        batch = expander.batch
        rows = shard.packing.unpack(keys[start : start + min(len(batch.positions), 2 * count + 1)])
        batch.positions[: len(rows)] = rows
        trap = run_rules(expander.machine, batch, len(rows))
        if not (count := int(batch.finished[0])):
            if not expander.make_room(trap):
                raise Trapped(trap, rows[0].copy())
            continue
        ends, start = batch.ends[:count], start + count
        degrees, labels = np.diff(ends, prepend=0).astype(np.uint32), batch.turns[: ends[-1]]
        if len(labels) and labels.min() < 2 * tier:
            raise LowersTier(rows[np.searchsorted(ends, labels.argmin(), "right")])
        codes = expander.machine.codes[batch.endings[:count]] * (degrees == 0)
        yield Moves(degrees, codes, batch.moves[: ends[-1]], labels)


def look_ahead(job: Job, shard: SortedKeys, tier: int, most: int) -> SortedKeys:
    """Return about so many positions that a shard reaches within its tier, the nearest first.

    It stops quietly at a trap, which comes again when that position is expanded in earnest.
    """
    budget = current_budget()
    expander, index, done = Expander(job, budget), Index(job.lanes, budget), 0
    index.add_all(shard.packing.unpack(shard.keys[:]))
    while done < index.size < most:
        budget._poll()
        batch, table = index.fitted(expander.batch), (index.layout, index.slots, index.keys)
        cause, moves, done, index.size = kernels.follow(
            expander.machine, batch, *table, index.room, done, index.size, tier
        )
        if cause == NEEDS_ROOM:
            index.make_room(moves)
        elif cause == NEEDS_LAYOUT:
            index.repack(batch.moves[:moves])
        elif cause != PAUSED and not expander.make_room(cause):
            break
    packing = Packing.of(rows := index.rows(0, min(index.size, most)))
    return SortedKeys(packing, distinct(packing.pack(rows)))
