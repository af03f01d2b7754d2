"""The inner loops of the tiered engine that NumPy does not have."""

from __future__ import annotations

import numpy as np

from cgt.core.outcome import DRAWN, LOST, WON
from cgt.native.encoding.kernels import Batch, Machine, run_rules
from cgt.native.encoding.packing import Layout, pack, unpack
from cgt.native.graph.kernels import NEEDS_LAYOUT, NEEDS_ROOM, PAUSED, locate
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel
from cgt.native.whole.batches import effort


@kernel
def back_up(degrees: Array, edges: Array, options: Array, verdicts: Array) -> None:
    """Give each position that has moves the verdict that follows from those of its options."""
    edge = 0
    for node in range(len(degrees)):
        fastest, slowest, drawn = 1 << 40, 0, False
        for _ in range(degrees[node]):
            option = options[edges[edge] >> 1]
            code, distance = np.int64(option & 3), np.int64(option >> 2)
            wins = code == (WON if edges[edge] & 1 else LOST)
            fastest = min(fastest, int(distance) if wins else fastest)
            slowest, drawn, edge = max(slowest, int(distance)), drawn or code == DRAWN, edge + 1
        if fastest < 1 << 40:
            verdicts[node] = 4 * (fastest + 1) + WON
        elif degrees[node]:
            verdicts[node] = DRAWN if drawn else 4 * (slowest + 1) + LOST


@kernel
def follow(
    machine: Machine,
    batch: Batch,
    layout: Layout,
    slots: Array,
    keys: Array,
    room: int,
    done: int,
    size: int,
    tier: int,
) -> tuple[int, int, int, int]:
    """Add to an index the moves that stay in a tier, breadth first, until it is time.

    Return why it stopped, the moves in the batch that it stopped at, ``done`` and ``size``.
    """
    fuel = machine.fuel // 8
    while done < size and fuel > 0:
        count, moves = min(size - done, 64, len(batch.positions)), 0
        unpack(layout, keys, done, count, batch.positions)
        trap = run_rules(machine, batch, count)
        if batch.finished[0] == 0:
            return trap, 0, done, size
        for move in range(batch.ends[batch.finished[0] - 1]):
            for lane in range(batch.moves.shape[1]):
                batch.moves[moves, lane] = batch.moves[move, lane]
            moves += batch.turns[move] >> 1 == tier
        if size + moves > room:
            return NEEDS_ROOM, moves, done, size
        if not pack(layout, batch.moves, moves, batch.keys, batch.hashes):
            return NEEDS_LAYOUT, moves, done, size
        size = locate(slots, keys, size, batch, moves, moves >= 0)
        done, fuel = done + batch.finished[0], fuel - effort(machine, batch, moves)
    return PAUSED, 0, done, size
