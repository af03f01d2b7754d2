"""Making a tier's moves again, and finding out what they lead to.

Each shard *asks* about its distinct moves, and each shard that they lead to *answers* for its own
part of all the questions. A later tier answers with verdicts, and the tier itself with *nodes*,
which number its positions in order.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from cgt.core.errors import LimitError
from cgt.native.encoding.expander import Job
from cgt.native.encoding.sorted_keys import SortedKeys, distinct_with_places
from cgt.native.runtime.arrays import Array
from cgt.native.tiers.ledger import Tier
from cgt.native.tiers.moves import moves_of
from cgt.native.tiers.shards import Cuts, Held
from cgt.native.tiers.site import Site
from cgt.native.tiers.tasks import Column, Output, Result, Span, narrowed, opened

MOST_MOVES = (1 << 31) - 1


class Graph(NamedTuple):
    """A shard's moves. Each edge is twice a place among the answers, plus 1 if it keeps the turn.

    The answers of the shard's own tier come first.
    """

    degrees: Column
    codes: Column
    edges: Column

    def opened(self) -> Graph:
        return Graph(*(column[:] for column in self))


class Inquiry(NamedTuple):
    """What a task needs to decide one shard."""

    shard: Any
    graph: Any
    nodes: list[Span]
    verdicts: list[Span]


def ask(job: Job, shard: SortedKeys, tier: int, cuts: dict[int, Cuts], out: Output) -> Result:
    """Return the keys to look up in each tier, with where to cut them, and the shard's graph."""
    degrees, codes, keeps, count = [], [], [], 0
    wanted: defaultdict[int, list[tuple[Array, int, Array]]] = defaultdict(list)
    for moves in moves_of(job, shard, tier):
        degrees.append(moves.degrees)
        codes.append(moves.codes)
        keeps.append(moves.labels.astype(np.uint8) & 1)
        for target, chosen in moves.by_tier():
            wanted[target].append((cuts[target].packing.pack(moves.rows[chosen]), count, chosen))
        if (count := count + len(moves.labels)) > MOST_MOVES:
            raise LimitError(f"a shard has over {MOST_MOVES:,} moves; give a smaller shard_size")
    edges, asked, bounds, parts = np.empty(count, np.uint32), 0, {}, dict[Any, Any]()
    for target in sorted(wanted):
        lots = [(len(keys), start, chosen) for keys, start, chosen in wanted[target]]
        keys = np.concatenate([keys for keys, _, _ in wanted.pop(target)])
        keys, places = distinct_with_places(keys, asked)
        for size, start, chosen in lots:
            span = slice(size) if isinstance(chosen, slice) else chosen
            edges[start:][span], places = places[:size], places[size:]
        bounds[target], parts[target] = cuts[target].bounds(keys), out.put(f"_{len(parts)}", keys)
        asked += len(keys)
    edges <<= 1
    edges |= np.concatenate(keeps)
    columns = narrowed(np.concatenate(degrees)), np.concatenate(codes), edges
    parts[None] = Graph(*map(out.put, Graph._fields, columns))
    return Result(bounds, parts)


def answer(shard: SortedKeys, questions: list[Span], first: int, out: Output) -> Result:
    """Return the verdicts of some keys or, if there are none yet, their nodes from ``first`` on."""
    run = shard[:]
    places = np.concatenate([run.keys.searchsorted(some) for some in opened(questions)])
    answers = narrowed(places + first) if run.verdicts is None else run.verdicts[places]
    return Result(None, {None: out.put("", answers)})


def inquire(site: Site, number: int, shards: list[Held], *, on_disk: bool) -> list[Inquiry]:
    """Return some shards of a tier, each with its moves and with the answers about those."""
    tiers, workers = site.ledger.tiers, site.workers
    cuts = {target: Cuts.between(tiers[target].shards) for target in tiers[number].targets}
    outputs = zip(shards, site.scratch(len(shards), on_disk=on_disk), strict=True)
    asked = site.expand(ask, [(shard.handle, number, cuts, out) for shard, out in outputs])
    site.audit(shards)
    inquiries = [
        Inquiry(shard.handle, workers.part(result, None), [], [])
        for shard, (_, result) in zip(shards, asked, strict=True)
    ]
    for target in sorted(cuts):
        askers = [n for n, (bounds, _) in enumerate(asked) if target in bounds]
        questions = [workers.part(asked[n][1], target) for n in askers]
        bounds = [asked[n][0][target] for n in askers]
        answers = _answers(site, tiers[target], questions, bounds, on_disk)
        for n, spans in zip(askers, answers, strict=True):
            (inquiries[n].nodes if target == number else inquiries[n].verdicts).extend(spans)
        site.ledger.remove(questions)
    return inquiries


def firsts_of(tier: Tier) -> list[int]:
    """Return the node with which each shard begins, and then how many there are."""
    return list(itertools.accumulate((shard.size for shard in tier.shards), initial=0))


def _answers(
    site: Site, tier: Tier, questions: list[Any], bounds: list[Array], on_disk: bool
) -> list[list[Span]]:
    """Return what a tier says to each of some askers."""
    if not questions:
        return []
    workers, firsts = site.workers, firsts_of(tier)
    spans = workers.exchange(questions, bounds, len(tier.shards))
    outputs = site.scratch(len(spans), on_disk=on_disk)
    busy = [n for n, some in enumerate(spans) if some]
    calls = [(tier.shards[n].handle, spans[n], firsts[n], outputs[n]) for n in busy]
    answers = [workers.part(result, None) for _, result in workers.run(answer, calls)]
    sizes = np.diff(bounds).T[busy]
    return workers.exchange(answers, list(np.pad(sizes.cumsum(1), ((0, 0), (1, 0)))), len(bounds))
