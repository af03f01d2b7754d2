"""Runs of keys that the engine holds by their handles, and the tasks that cut and merge them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cgt.native.encoding.packing import Packing
from cgt.native.encoding.sorted_keys import SortedKeys, union
from cgt.native.runtime.arrays import Array
from cgt.native.tiers.tasks import Column, Output, Result, Span, opened

_SAMPLES = 256
# To search a file for one key costs about as much as reading this many.
_KEYS_PER_SEARCH = 1 << 15


class Outline(NamedTuple):
    """What the engine needs to know of a run that it does not hold."""

    size: int
    sample: SortedKeys
    """It begins with the run's first key."""

    @staticmethod
    def of(run: SortedKeys) -> Outline:
        step = 1 + len(run.keys) // _SAMPLES
        return Outline(len(run.keys), SortedKeys(run.packing, np.array(run.keys[::step])))

    def held(self, handle: Any) -> Held:
        return Held(self.size, self.sample, handle)


class Held(NamedTuple):
    """A run, wherever it is."""

    size: int
    sample: SortedKeys
    handle: Any


def size_of(runs: Iterable[Held]) -> int:
    return sum(run.size for run in runs)


def handles_of(runs: Iterable[Held]) -> list[Any]:
    return [run.handle for run in runs]


class Cuts(NamedTuple):
    """How a tier is divided: its packing, and the key with which each later shard begins."""

    packing: Packing
    splitters: Array

    @staticmethod
    def between(shards: list[Held]) -> Cuts:
        """Return the cuts of some shards that were gathered together, and so share a packing."""
        firsts = np.concatenate([shard.sample.keys[:1] for shard in shards])
        return Cuts(shards[0].sample.packing, firsts[1:])

    @staticmethod
    def even(runs: list[Held], count: int) -> Cuts:
        """Choose where to cut the union of some runs, from their samples."""
        samples = [run.sample for run in runs]
        packing = Packing.common(sample.packing for sample in samples)
        keys = np.concatenate([packing.convert(one.keys, one.packing) for one in samples])
        lengths = np.array([len(sample.keys) for sample in samples])
        weights = np.repeat([run.size for run in runs] / lengths, lengths)
        order = np.argsort(keys)
        below = np.cumsum(weights[order])
        places = np.searchsorted(below, below[-1] * np.arange(1, count) / count)
        return Cuts(packing, np.unique(keys[order[places]]))

    @property
    def count_of_shards(self) -> int:
        return len(self.splitters) + 1

    def bounds(self, keys: Array) -> Array:
        """Return where each shard's share of some sorted keys begins, and where the last ends."""
        return np.concatenate([[0], keys.searchsorted(self.splitters), [len(keys)]])


def outlined(runs: dict[Any, SortedKeys], out: Output) -> Result:
    """Return the result of a task that has made some runs."""
    kept = {name: run for name, run in runs.items() if len(run.keys)}
    parts = {name: out.put_run(run, f"_{n}") for n, (name, run) in enumerate(kept.items())}
    return Result({name: Outline.of(run) for name, run in kept.items()}, parts)


def for_searching(keys: Column, searches: int) -> Column:
    """Return some sorted keys in memory, unless they are a file that is quicker left on disk."""
    return keys[:] if searches * _KEYS_PER_SEARCH > len(keys) else keys


def bounds_in(run: SortedKeys, cuts: Cuts) -> Array:
    """Return where a run is to be cut. Its packing may be any other."""
    keys = for_searching(run.keys, len(cuts.splitters))
    if run.packing == cuts.packing and isinstance(keys, np.ndarray):
        return cuts.bounds(keys)
    searches = map(run.packing.bound, cuts.packing.unpack(cuts.splitters).tolist())
    return np.array([0, *(keys.searchsorted(*one) for one in searches), len(keys)])


def merge(spans: list[Span], without: list[Span], packing: Packing, out: Output) -> Result:
    """Return the positions of some runs that are in none of the others."""
    run = union(opened(spans))
    keys = packing.convert(run.keys, run.packing)
    for whole, start, stop in without:
        known = packing.convert(whole.keys[start:stop], whole.packing)
        # The shorter is looked up in the longer.
        if len(keys) < len(known):
            keys = keys[SortedKeys(packing, known).find(keys) < 0]
        else:
            places = SortedKeys(packing, keys).find(known)
            keys = np.delete(keys, places[places >= 0])
    return outlined({None: SortedKeys(packing, keys)}, out)
