"""What the kernels of both kinds of listing do with a batch of positions."""

from __future__ import annotations

from cgt.native.encoding.kernels import Batch, Machine
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.kernel import kernel
from cgt.native.whole.edges import Piece


@kernel
def has_room(batch: Batch, piece: Piece, nodes: int, edges: int) -> bool:
    """Tell whether a piece with so many nodes and edges can take any batch more."""
    fits_nodes = nodes + len(batch.positions) <= len(piece.nodes)
    return fits_nodes and edges + len(batch.moves) <= len(piece.edges)


@kernel
def next_count(batch: Batch, count: int) -> int:
    """Return how many positions to give next, so that few are unpacked and then find no room."""
    finished = batch.finished[0]
    return int(min(len(batch.positions), 2 * count if finished == count else finished))


@kernel
def effort(machine: Machine, batch: Batch, moves: int) -> int:
    """Return what a batch has cost, in the units of the machine's fuel."""
    return int(machine.fuel - batch.fuel_left[0] + 8 * (moves + batch.finished[0]) + 64)


@kernel
def record(
    machine: Machine, batch: Batch, given: Array, verdicts: Array, piece: Piece, nodes: int
) -> int:
    """Put the nodes that have moves in a piece, and return how many that now has.

    The others get their verdicts, unless that array is empty.
    """
    start = 0
    for row in range(batch.finished[0]):
        node, end = given[row], batch.ends[row]
        piece.nodes[nodes], piece.degrees[nodes] = node, end - start
        if end > start:
            nodes += 1
        elif len(verdicts):
            verdicts[node] = machine.codes[batch.endings[row]]
        start = end
    return nodes


def piece_for(batch: Batch, edges: int) -> Piece:
    """Return a piece with room for so many edges, and then for one more batch."""
    return Piece.empty(edges + len(batch.positions), edges + len(batch.moves))
