"""Adding to a hash table the positions that some new ones reach, and deciding them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import attrs
import numpy as np

from cgt.native.encoding.layer import Layer
from cgt.native.graph.index import MOST_POSITIONS
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.whole import retrograde
from cgt.native.whole.box import Box
from cgt.native.whole.crew import Crew
from cgt.native.whole.density import Density
from cgt.native.whole.edges import EdgeLog
from cgt.native.whole.hashed import HashedListing, Nodes

# After a listing this large, the hash table makes way for the reversed edges.
_LARGE = 1 << 19
_ROWS = 1 << 18
_SHORTEST_TURN = 8
# While listing, a node that is known to be drawn has this code, to tell it from a new one.
_KNOWN_DRAW = 3


class Tiers(NamedTuple):
    """How a game is solved by tiers."""

    of: Callable[[Any], int]
    sweep: Callable[[Any], Layer]


@attrs.frozen
class Plan:
    """What is known of a game beforehand."""

    tiers: Tiers | None = None
    box: Box | None = None
    has_unmoves: bool = False


class Outgrown(Exception):
    """The listing should have a layer of its own. The arguments are any box, and its size."""


class Extension:
    """One listing. A position that a layer has is given its verdict, and is not expanded."""

    def __init__(
        self, nodes: Nodes, layers: list[Layer], crew: Crew, plan: Plan, may_outgrow: bool
    ) -> None:
        self._nodes, self._index, self._layers, self._crew = nodes, nodes.index, layers, crew
        self._plan, self._may_outgrow, self._budget = plan, may_outgrow, crew.budget
        self._known = nodes.solved + sum(sum(layer.counts) for layer in layers)
        self._looked_up = nodes.solved
        self._watch_density()
        self.borrows = False

    def solve(self, roots: Array, tiers: Array) -> None:
        nodes, index, budget = self._nodes, self._index, self._budget
        first, ids = nodes.solved, index.add_all(roots)
        with EdgeLog(budget, self._crew.pool.count) as log:
            listing = HashedListing(nodes, self._crew, log)
            listing.longest_turn = _SHORTEST_TURN if self._layers else MOST_POSITIONS
            nodes.tiers[ids[: len(tiers)]] = tiers
            self._looked_up = index.size
            listing.run(self._watch)
            del listing
            if index.size - first > max(_LARGE, first):
                index.drop_slots()
            new = nodes.verdicts[first : index.size]
            if self.borrows:
                new[new == _KNOWN_DRAW] = 0
            verdicts = self._localise(log, new) if first else new
            new[:] = retrograde.decide(budget, self._crew.pool, log, verdicts)[: len(new)]
        nodes.solved = index.size

    def _watch_density(self) -> None:
        self._codec = self._crew.compiled.codec
        self._density = Density(self._index, self._nodes.solved, self._budget, self._plan.box)

    def _watch(self, listing: HashedListing) -> None:
        count, codec = self._index.size - self._nodes.solved, self._crew.compiled.codec
        if codec is not self._codec and not codec.keeps_keys_of(self._codec):
            self._watch_density()
        self._borrow(listing)
        if not (self._may_outgrow and listing.waiting):
            return
        if self._plan.tiers is not None:
            if count > max(_LARGE, self._known // 4) or self._budget._is_tight:
                raise Outgrown(None, count)
        elif count > self._known and (box := self._density.filled_box(listing.waiting)):
            raise Outgrown(box, count)

    def _borrow(self, listing: HashedListing) -> None:
        """Look up the latest nodes in the layers. Those expanded already are decided as usual.

        Expanding a known node is wasted, so the next turn is as long as the new ones warrant.
        """
        nodes, codec, first = self._nodes, self._crew.compiled.codec, self._looked_up
        self._looked_up, new = self._index.size, 0
        if not (layers := [one for one in self._layers if codec.keeps_keys_of(one.codec)]):
            listing.longest_turn = MOST_POSITIONS
            return
        for start, stop in arrays.chunks(self._budget, self._index.size - first, _ROWS):
            span = slice(first + start, first + stop)
            rows = self._index.rows(span.start, span.stop)
            found = np.max([layer.find_all(rows, nodes.tiers[span]) for layer in layers], axis=0)
            new += int(np.count_nonzero(found < 0))
            found[: max(0, listing.untouched - span.start)] = -1
            found[found == 0] = _KNOWN_DRAW
            nodes.verdicts[span][found > 0] = found[found > 0]
            self.borrows |= bool(found.max() > 0)
        listing.longest_turn = max(_SHORTEST_TURN, 2 * new)

    def _localise(self, log: EdgeLog, new: Array) -> Array:
        """Number the new nodes from 0, and return their verdicts.

        After them comes one node for each verdict that an edge finds among the earlier ones.
        """
        first, exits = self._nodes.solved, dict[int, int]()
        for number in range(len(log)):
            self._budget._poll()
            piece = log.read(number)
            leaving = np.flatnonzero(piece.edges < 2 * first)
            links = piece.edges[leaving]
            found, which = np.unique(self._nodes.verdicts[links >> 1], return_inverse=True)
            ids = [len(new) + exits.setdefault(verdict, len(exits)) for verdict in found.tolist()]
            piece.nodes[:] -= first
            piece.edges[:] -= 2 * first
            piece.edges[leaving] = 2 * np.array(ids, np.uint32)[which] + (links & 1)
            log.replace(number, piece)
        return np.concatenate([new, np.array(list(exits), np.uint32)])
