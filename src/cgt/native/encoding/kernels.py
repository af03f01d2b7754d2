"""Calling a game's machine code from a kernel."""

from __future__ import annotations

from typing import NamedTuple

from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import call_address, kernel


class Batch(NamedTuple):
    """The arrays that the rules' machine code reads and writes, and those made from them."""

    positions: Array
    heap: Array
    moves: Array
    turns: Array
    ends: Array
    endings: Array
    finished: Array
    fuel_left: Array
    keys: Array
    hashes: Array
    ids: Array


class Machine(NamedTuple):
    """Where the rules' machine code is, and the limits of one call to it."""

    address: int
    heap_start: int
    heap_size: int
    fuel: int
    """How many turns of its loops the machine code may take in one call."""
    codes: Array
    """The code of a position without moves, by its ending; the last is for ``PLAYING``."""


@kernel
def run_rules(machine: Machine, batch: Batch, count: int) -> int:
    """Expand the batch's first positions, and return 0 or the number of a trap."""
    given = (batch.positions, count, batch.heap, machine.heap_start, machine.heap_size)
    made = (batch.moves, len(batch.moves), batch.turns, batch.ends, batch.endings)
    trap: int = call_address(
        machine.address, (*given, machine.fuel, *made, batch.finished, batch.fuel_left)
    )
    return trap
