"""Deciding a tier, once all the later ones are decided."""

from __future__ import annotations

import math

import attrs
import numpy as np

from cgt.core.budget import current_budget
from cgt.native.encoding.sorted_keys import SortedKeys, distinct
from cgt.native.runtime import arrays
from cgt.native.runtime.arrays import Array
from cgt.native.runtime.threads import Threads
from cgt.native.tiers.cycles import Rounds, TooDeep
from cgt.native.tiers.inquiry import Graph, inquire
from cgt.native.tiers.kernels import back_up
from cgt.native.tiers.ledger import Tier
from cgt.native.tiers.site import Site
from cgt.native.tiers.tasks import Output, Result, Span, joined
from cgt.native.whole import retrograde
from cgt.native.whole.edges import EdgeLog

# Shards are decided a wave at a time, and only one wave's edges exist. Each wave reads the later
# tiers again, which costs little in memory and much on disk.
_WAVES_IN_MEMORY, _MOST_WAVES_ON_DISK = 16, 6


def decide(site: Site, number: int) -> None:
    tier = site.ledger.tiers[number]
    if number in tier.targets and len(tier.shards) > 1:
        try:
            return _note(site, number, Rounds(site, number).run())
        except TooDeep:
            tier = attrs.evolve(tier, shards=site.gather(number, tier.shards, count=1))
            site.ledger.note_tier(number, tier)
    wave, on_disk = _wave(site, tier)
    results = []
    for first in range(0, len(tier.shards), wave):
        inquiries = inquire(site, number, tier.shards[first : first + wave], on_disk=on_disk)
        outputs = zip(inquiries, site.kept(f"tier{number}", len(inquiries)), strict=True)
        results += site.workers.run(_decide_shard, [(*one, out) for one, out in outputs])
        site.ledger.remove([one[1:] for one in inquiries])
        del inquiries, outputs
    _note(site, number, results)


def _wave(site: Site, tier: Tier) -> tuple[int, bool]:
    """Return how many shards to take at a time, and whether their edges must go to disk."""
    count = len(tier.shards)
    waves = site.waves_for(tier.moves * (6 + tier.shards[0].sample.keys.itemsize))
    if waves > _MOST_WAVES_ON_DISK or site.workers.is_remote:
        return count, site.folder is not None
    waves = _WAVES_IN_MEMORY if site.folder is None else max(1, waves)
    return math.ceil(count / waves / site.workers.count) * site.workers.count, False


def _note(site: Site, number: int, results: list[tuple[list[int], object]]) -> None:
    tier = site.ledger.tiers[number]
    shards = [
        shard._replace(handle=site.workers.part(result, None))
        for shard, (_, result) in zip(tier.shards, results, strict=True)
    ]
    counts = np.sum([counts for counts, _ in results], axis=0).tolist()
    site.ledger.note_tier(number, attrs.evolve(tier, shards=shards, counts=counts))


def _decide_shard(
    shard: SortedKeys, graph: Graph, nodes: list[Span], later: list[Span], out: Output
) -> Result:
    """Decide a shard whose moves all lead to later tiers, or else to itself."""
    graph, options = graph.opened(), joined(later, np.uint32)
    if nodes:
        return out.put_verdicts(shard, _work_back(graph, joined(nodes, np.uint32), options))
    verdicts = graph.codes.astype(np.uint32)
    back_up(graph.degrees.astype(np.uint32), np.require(graph.edges, None, "W"), options, verdicts)
    return out.put_verdicts(shard, verdicts)


def _work_back(graph: Graph, nodes: Array, later: Array) -> Array:
    """Each distinct verdict of the later tiers stands as one more node."""
    budget, size, exits = current_budget(), len(graph.codes), distinct(later.copy())
    links = 2 * np.concatenate([nodes, size + np.searchsorted(exits, later)]).astype(np.uint32)
    edges = np.empty_like(graph.edges)
    for start, stop in arrays.chunks(budget, len(edges)):
        edges[start:stop] = links[graph.edges[start:stop] >> 1] | graph.edges[start:stop] & 1
    verdicts = np.concatenate([graph.codes, exits], dtype=np.uint32)
    with EdgeLog(budget, 1) as log, Threads(1, budget) as pool:
        log.hold(graph.degrees, edges)
        return retrograde.decide(budget, pool, log, verdicts)[:size]
