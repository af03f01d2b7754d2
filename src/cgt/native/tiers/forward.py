"""Finding the positions of a tier, and what they reach in later ones."""

from __future__ import annotations

import itertools
from collections import defaultdict

from cgt.native.encoding.expander import Job
from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys, union
from cgt.native.tiers.ledger import Arrival, Closure, Tier
from cgt.native.tiers.moves import look_ahead, moves_of
from cgt.native.tiers.shards import Held, outlined, size_of
from cgt.native.tiers.site import Site
from cgt.native.tiers.tasks import Output, Result

# A round costs milliseconds however few its positions, so from so few a task looks further ahead.
_THIN_ROUND, _SHORTEST_LEAP, _LONGEST_LEAP = 1 << 15, 1 << 12, 1 << 20


def reach(job: Job, shard: SortedKeys, tier: int, leap: int, out: Output) -> Result:
    """Return a run for each tier that a shard moves to, and count the moves.

    Within its own tier, it adds up to ``leap`` positions that are further on.
    """
    found: defaultdict[int, list[SortedKeys]] = defaultdict(list)
    count = 0
    for moves in moves_of(job, shard, tier):
        count += len(moves.labels)
        for target, chosen in moves.by_tier():
            packing = Packing.of(rows := moves.rows[chosen])
            found[target].append(SortedKeys(packing, packing.pack(rows)))
    if leap and tier in found:
        found[tier].append(look_ahead(job, union(found[tier]), tier, leap))
    outlines, parts = outlined({target: union(found.pop(target)) for target in list(found)}, out)
    return Result((count, outlines), parts)


class Forward:
    """Explores the tiers in order. One that has moves within it is a breadth-first search."""

    def __init__(self, site: Site) -> None:
        self._site, self._ledger = site, site.ledger
        self._leap = _SHORTEST_LEAP
        self.found = 0
        """How many positions have been expanded."""

    def explore(self, number: int) -> None:
        closure: Closure | None = self._ledger.closure or Closure(number, [self._arrived(number)])
        while closure is not None:
            closure = self._round(closure)

    def reach_again(self, number: int, tier: Tier) -> dict[int, Arrival]:
        """Return what an explored tier reaches in those that are not. It raises any trap."""
        job, site = self._site.compiled.expander.job, self._site
        results = site.workers.run(reach, [(job, *one) for one in self._calls(tier.shards, number)])
        reached = self._by_target(results)
        arrivals = self._gather_later(number, reached)
        self._ledger.remove(reached)
        return arrivals

    def _arrived(self, number: int) -> list[Held]:
        arrivals = self._ledger.waiting[number]
        if len(arrivals) > 1:
            return self._site.gather(number, list(itertools.chain(*arrivals)))
        return arrivals[0]

    def _round(self, closure: Closure) -> Closure | None:
        """Expand the latest positions of a tier. Return the closure, unless that is all of it."""
        site, number, frontier = self._site, closure.number, closure.levels[-1]
        size = size_of(frontier)
        site.budget.check(self.found + size)
        leap = self._leap if size < _THIN_ROUND else 0
        results = site.expand(reach, self._calls(frontier, number, -(-leap // len(frontier))))
        site.audit(frontier)
        self.found, moves = self.found + size, sum(count for (count, _), _ in results)
        site.degree, reached = moves / size, self._by_target(results)
        del results
        known = list(itertools.chain(*closure.levels))
        fresh = site.gather(number, reached[number], known) if number in reached else []
        later, targets = self._gather_later(number, reached), sorted({*closure.targets, *reached})
        self._ledger.remove(reached)
        if leap:
            self._pace(size_of(fresh), frontier[0].sample.packing)
        levels, moves = self._merged(number, closure.levels, bool(fresh)), closure.moves + moves
        following = Closure(number, [*levels, fresh], targets, moves) if fresh else None
        if following is None:
            self._ledger.note_explored(number, Tier(levels[0], targets, moves), later)
        else:
            self._ledger.note_closure(following, later)
        self._ledger.remove(closure.levels, kept=levels)
        return following

    def _calls(self, shards: list[Held], number: int, leap: int = 0) -> list[tuple[object, ...]]:
        site, width = self._site, shards[0].sample.keys.itemsize
        on_disk = site.waves_for(size_of(shards) * site.degree * width) > 1
        outputs = zip(shards, site.scratch(len(shards), on_disk=on_disk), strict=True)
        return [(shard.handle, number, leap, out) for shard, out in outputs]

    def _by_target(self, results: list[tuple[tuple[int, object], object]]) -> dict[int, list[Held]]:
        reached = defaultdict(list)
        for target, run in self._site.runs_of([(one, result) for (_, one), result in results]):
            reached[target].append(run)
        return dict(reached)

    def _gather_later(self, number: int, reached: dict[int, list[Held]]) -> dict[int, Arrival]:
        # In a repair, later tiers may be known already.
        wanted = [one for one in reached if one != number and one not in self._ledger.tiers]
        return {target: self._site.gather(target, reached[target]) for target in wanted}

    def _pace(self, fresh: int, packing: Packing) -> None:
        """Look further ahead for as long as that finds positions which are new."""
        leap = 4 * self._leap if 4 * fresh > self._leap else self._leap // 4
        longest = min(_LONGEST_LEAP, self._site.largest_shard(packing))
        self._leap = max(_SHORTEST_LEAP, min(leap, longest))

    def _merged(self, number: int, levels: list[list[Held]], goes_on: bool) -> list[list[Held]]:
        """Keep the levels in falling sizes, which keeps them few at little cost. At last, one."""
        first = len(levels) - 1 if goes_on else 0
        while first and size_of(levels[first - 1]) < 3 * sum(map(size_of, levels[first:])):
            first -= 1
        if first == len(levels) - 1:
            return levels
        return [*levels[:first], self._site.gather(number, list(itertools.chain(*levels[first:])))]
