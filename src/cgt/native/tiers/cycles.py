"""Deciding a tier that has moves within it and several shards, in a round for each distance.

Each shard lists the parents of its nodes, wherever those are. In a round it reads its *mail*, which
says which of its moves have just been decided, and writes to the parents of the nodes that this
decides. A letter is twice the parent's node, plus 1 if the move wins. The moves to later tiers are
mail that a shard has written to itself beforehand.

While a node is undecided, it holds four times the number of its moves that are not known to lose.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cgt.core.outcome import LOST, WON
from cgt.native.encoding.sorted_keys import SortedKeys, distinct, sorted_with_order
from cgt.native.runtime.arrays import Array
from cgt.native.tiers.inquiry import MOST_MOVES, Graph, firsts_of, inquire
from cgt.native.tiers.site import Site
from cgt.native.tiers.tasks import Column, Output, Result, Span, joined, narrowed, opened
from cgt.native.whole.retrograde import wide_enough

# A round costs milliseconds however little it decides. After so many, one worker is quicker.
_MANY_ROUNDS = 100


class TooDeep(Exception):
    """The tier takes very many rounds, and would fit in one shard."""


class Rounds:
    """The rounds of one tier. Its state is what the journal keeps, with an item for each shard."""

    def __init__(self, site: Site, number: int) -> None:
        self._site, self._workers, self._number = site, site.workers, number
        self._tier = site.ledger.tiers[number]
        self._firsts = np.array(firsts_of(self._tier))

    def run(self) -> list[tuple[Any, Any]]:
        """Return each shard's result, with its verdicts."""
        site, state, count = self._site, self._site.ledger.rounds, 0
        if state is None or state["number"] != self._number:
            site.ledger.note_round(state := self._begin())
        while following := self._round(state):
            site.ledger.note_round(state := following)
            if (count := count + 1) == _MANY_ROUNDS and self._fits_one_task():
                raise TooDeep
        outputs = site.kept(f"tier{self._number}", len(self._tier.shards))
        shards = [shard.handle for shard in self._tier.shards]
        return self._workers.run(_finish, list(zip(shards, state["cells"], outputs, strict=True)))

    def _fits_one_task(self) -> bool:
        site, packing = self._site, self._tier.shards[0].sample.packing
        alone = 1 if self._workers.is_remote else self._workers.count
        most = min(3 * alone * site.most_moves(packing), MOST_MOVES // 2)
        return self._tier.moves + int(self._firsts[-1]) < most

    def _begin(self) -> dict[str, Any]:
        site, tier, count = self._site, self._tier, len(self._tier.shards)
        on_disk = site.waves_for(tier.moves * (24 + tier.shards[0].sample.keys.itemsize)) > 1
        inquiries = inquire(site, self._number, tier.shards, on_disk=on_disk)
        outputs = site.kept("rounds", count), site.scratch(count, on_disk=on_disk)
        calls = zip(inquiries, range(count), *outputs, strict=True)
        linked = self._workers.run(_link, [(*one[1:], self._firsts, *rest) for one, *rest in calls])
        site.ledger.remove([one[1:] for one in inquiries])
        del inquiries, calls
        edges = self._parts(linked, "edges")
        spans = self._workers.exchange(edges, [bounds for (bounds, _), _ in linked], count)
        ranges = self._firsts[:-1].tolist(), self._firsts[1:].tolist()
        reversals = zip(spans, *ranges, site.kept("rounds", count), strict=True)
        reversed_ = self._workers.run(_reverse, list(reversals))
        site.ledger.remove(edges)
        return {
            "number": self._number,
            "distance": 0,
            "cells": self._parts(linked, "cells"),
            "exits": self._parts(linked, "exits"),
            "due": [due for (_, due), _ in linked],
            "starts": self._parts(reversed_, "starts"),
            "parents": self._parts(reversed_, "parents"),
            "mail": [],
        }

    def _parts(self, results: list[tuple[Any, Any]], name: str) -> list[Any]:
        return [self._workers.part(result, name) for _, result in results]

    def _round(self, state: dict[str, Any]) -> dict[str, Any] | None:
        """Decide the nodes at the next distance that has any mail, and return the new state."""
        count, distance, mail = len(self._tier.shards), state["distance"], state["mail"]
        if distance and not mail:
            if not (dates := [due[-1][0] for due in state["due"] if due]):
                return None
            distance = min(dates)
        inboxes = self._workers.exchange([m for m, _ in mail], [b for _, b in mail], count)
        dues, cells = list(state["due"]), list(state["cells"])
        for n, due in enumerate(dues):
            if due and due[-1][0] == distance:
                inboxes[n].append((state["exits"][n], *due[-1][1:]))
                dues[n] = due[:-1]
        busy = [n for n in range(count) if inboxes[n] or not distance]
        outputs, links = self._site.kept("rounds", count), (state["starts"], state["parents"])
        calls = [
            (
                cells[n],
                inboxes[n],
                distance,
                *(one[n] for one in links),
                self._firsts,
                n,
                outputs[n],
            )
            for n in busy
        ]
        mail = []
        for n, (bounds, result) in zip(busy, self._workers.run(_advance, calls), strict=True):
            cells[n] = self._workers.part(result, "cells") if distance else cells[n]
            mail += [(self._workers.part(result, "mail"), bounds)] if bounds[-1] else []
        return {**state, "distance": distance + 1, "cells": cells, "due": dues, "mail": mail}


def _letters(links: Array, verdicts: Array) -> Array:
    """Return what to tell some parents, each given with whether its move keeps the turn."""
    keeps = (links & 1).astype(np.uint8)
    return links ^ keeps ^ (verdicts & 3 == LOST - keeps)


def _link(
    graph: Graph,
    nodes: list[Span],
    later: list[Span],
    firsts: Array,
    shard: int,
    out: Output,
    scratch: Output,
) -> Result:
    """Return a shard's cells, its mail to itself, and its edges within the tier, by child.

    The summary has where to cut those edges, and the span of that mail for each distance.
    """
    graph, children = graph.opened(), joined(nodes, np.uint64)
    own = np.arange(firsts[shard], firsts[shard + 1], dtype=np.min_scalar_type(2 * firsts[-1]))
    links, places = np.repeat(2 * own, graph.degrees), graph.edges >> 1
    links |= (graph.edges & 1).astype(np.uint8)
    is_inside = places < len(children)
    exits, due = _exits(links[~is_inside], joined(later, "u4")[places[~is_inside] - len(children)])
    children, order = sorted_with_order(children[places[is_inside]])
    edges = np.stack([children.astype(links.dtype), links[is_inside][order]], axis=1)
    pairs = edges.view(f"V{2 * links.itemsize}").reshape(-1)
    cells = narrowed(4 * graph.degrees.astype(np.uint32) + graph.codes)
    parts = {"cells": out.put("_cells", cells), "exits": out.put("_exits", exits)}
    bounds = children.searchsorted(firsts.astype(np.uint64))
    return Result((bounds, due), {**parts, "edges": scratch.put("", pairs)})


def _exits(links: Array, verdicts: Array) -> tuple[Array, list[tuple[int, int, int]]]:
    """Return the mail about moves to later tiers, and each round's span of it, the last first."""
    links, verdicts = links[verdicts > 0], verdicts[verdicts > 0]
    dates, order = sorted_with_order((verdicts >> 2).astype(np.uint64) + np.uint64(1))
    each = distinct(dates.copy())
    spans = (each, dates.searchsorted(each), dates.searchsorted(each, "right"))
    due = list(zip(*(one.tolist() for one in spans), strict=True))
    return _letters(links, verdicts)[order], due[::-1]


def _reverse(spans: list[Span], first: int, last: int, out: Output) -> Result:
    """Return the parents of a shard's nodes, and where those of each start."""
    pairs = np.concatenate(opened(spans) or [np.zeros(0, "V8")])
    edges = pairs.view(f"u{pairs.itemsize // 2}").reshape(-1, 2)
    children = edges[:, 0].astype(np.int64) - first
    starts = np.pad(np.bincount(children, minlength=last - first).cumsum(), (1, 0))
    parents = edges[:, 1][sorted_with_order(children.view(np.uint64))[1]]
    parts = {"starts": out.put("_starts", narrowed(starts)), "parents": out.put("", parents)}
    return Result(None, parts)


def _advance(
    cells: Column,
    inbox: list[Span],
    distance: int,
    starts: Column,
    parents: Column,
    firsts: Array,
    shard: int,
    out: Output,
) -> Result:
    """Return a shard's new cells, and its mail with where to cut that."""
    cells, parts = cells[:], {}
    if distance:
        cells = cells.astype(wide_enough(cells, distance))
        decided = _read_mail(cells, joined(inbox, np.int64) - 2 * firsts[shard], distance)
        parts["cells"] = out.put("_cells", cells)
    else:
        decided = np.flatnonzero(cells & 3)
    begins = starts[decided].astype(np.int64)
    degrees = starts[decided + 1].astype(np.int64) - begins
    places = np.repeat(begins - (degrees.cumsum() - degrees), degrees) + np.arange(degrees.sum())
    mail = np.sort(_letters(parents[places], np.repeat(cells[decided], degrees)))
    parts["mail"] = out.put("_mail", mail) if len(mail) else None
    return Result(mail.astype(np.int64).searchsorted(2 * firsts).tolist(), parts)


def _read_mail(cells: Array, letters: Array, distance: int) -> Array:
    """Bring some cells up to date, and return the nodes that are now decided, in order."""
    letters = letters[cells[letters >> 1] & 3 == 0]
    nodes, wins = letters >> 1, (letters & 1).astype(bool)
    np.subtract.at(cells, nodes, cells.dtype.type(4))
    cells[nodes[cells[nodes] == 0]] = 4 * distance + LOST
    cells[nodes[wins]] = 4 * distance + WON
    return distinct(nodes[cells[nodes] & 3 != 0])


def _finish(shard: SortedKeys, cells: Column, out: Output) -> Result:
    cells = cells[:]
    return out.put_verdicts(shard, cells * (cells & 3 != 0))
