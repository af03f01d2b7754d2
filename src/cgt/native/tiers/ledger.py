"""What a sweep has done so far, and how that is written to a journal and read back."""

from __future__ import annotations

import logging
from collections import defaultdict
from typing import Any

import attrs

from cgt.core.errors import StorageError
from cgt.native.encoding.sorted_keys import SortedKeys
from cgt.native.tiers.folder import Folder, files_in
from cgt.native.tiers.shards import Held, Outline, handles_of
from cgt.native.tiers.workers import Workers

log = logging.getLogger("cgt")


@attrs.define
class Tier:
    """The positions that share a number, cut into shards."""

    shards: list[Held]
    targets: list[int]
    """The tiers that it moves to."""
    moves: int
    counts: list[int] | None = None
    """How many positions have each code, once it is decided."""


@attrs.define
class Closure:
    """A tier whose own moves are still being followed."""

    number: int
    levels: list[list[Held]]
    """Its positions so far, as lists of shards in falling sizes. The last is not yet expanded."""
    targets: list[int] = attrs.Factory(list)
    moves: int = 0


Arrival = list[Held]
"""The shards of the positions that one step has reached in a later tier."""


class Ledger:
    """Each change goes to the journal, if there is one, before its spent files are removed."""

    def __init__(self, folder: Folder | None) -> None:
        self._folder = folder
        self.tiers: dict[int, Tier] = {}
        self.waiting: defaultdict[int, list[Arrival]] = defaultdict(list)
        self.closure: Closure | None = None
        self.rounds: dict[str, Any] | None = None
        """The state of the rounds that are deciding a tier."""

    def note_trap(self, trap: dict[str, Any]) -> None:
        self._write(trap)

    def note_closure(self, closure: Closure, reached: dict[int, Arrival]) -> None:
        """Note a round of a tier that is being explored."""
        levels = list(map(handles_of, closure.levels))
        entry = {"closure": [closure.number, levels, closure.targets, closure.moves]}
        self._advance(closure.number, reached, entry, levels)
        self.closure = closure

    def note_explored(self, number: int, tier: Tier, reached: dict[int, Arrival]) -> None:
        self._advance(number, reached, _entry_of(number, tier), tier.shards)
        self.tiers[number], self.closure = tier, None

    def note_round(self, rounds: dict[str, Any]) -> None:
        self._write({"rounds": rounds}, spent=self.rounds, kept=rounds)
        self.rounds = rounds

    def note_tier(self, number: int, tier: Tier) -> None:
        """Note a tier that has been decided, or cut anew."""
        spent = self.rounds, self.tiers[number].shards
        self._write(_entry_of(number, tier), spent, kept=tier.shards)
        self.tiers[number], self.rounds = tier, None

    def note_all(self, trap: dict[str, Any]) -> None:
        """Write all that is held as one entry, which takes the place of all earlier ones."""
        tiers = [_entry_of(*one) for one in self.tiers.items()]
        reached = [(n, handles_of(one)) for n, arrivals in self.waiting.items() for one in arrivals]
        self._write({**trap, "tiers": tiers, "reached": reached})
        self.prune()

    def prune(self) -> None:
        """Remove every file that is not held, such as those of a step that was stopped."""
        if self._folder is not None:
            levels = self.closure.levels if self.closure else []
            shards = [tier.shards for tier in self.tiers.values()]
            self._folder.prune([shards, self.waiting, levels, self.rounds])

    def remove(self, spent: object, kept: object = None) -> None:
        if self._folder is not None:
            self._folder.remove(spent, kept)

    def _advance(
        self, number: int, reached: dict[int, Arrival], entry: dict[str, Any], kept: object
    ) -> None:
        spent = self.waiting.get(number), self.closure and self.closure.levels
        entry["reached"] = [(target, handles_of(shards)) for target, shards in reached.items()]
        self._write(entry, spent, kept)
        self.waiting.pop(number, None)
        for target, shards in reached.items():
            self.waiting[target].append(shards)

    def _write(self, entry: dict[str, Any], spent: object = None, kept: object = None) -> None:
        if self._folder is not None:
            self._folder.append(entry)
            self._folder.remove(spent, kept)

    def resume(self, entries: list[Any], workers: Workers) -> bool:
        """Take up what is whole of an earlier run's work. Tell whether all that was reached is."""
        tiers, waiting, closure, rounds = _replay(entries)
        survey = _Survey(workers)
        self.tiers = {n: tier for n, entry in tiers.items() if (tier := survey.tier(entry))}
        if rounds and rounds["number"] in self.tiers and survey.is_whole(rounds):
            self.rounds = rounds
        arrivals = {n: list(map(survey.shards, several)) for n, several in waiting.items()}
        levels = list(map(survey.shards, closure[1])) if closure else []
        if len(self.tiers) < len(tiers) or not all([*levels, *map(all, arrivals.values())]):
            self.rounds = None
            return False
        self.waiting.update(arrivals)
        self.closure = Closure(closure[0], levels, *closure[2:]) if closure else None
        return True


def _entry_of(number: int, tier: Tier) -> dict[str, Any]:
    return {"tier": number, **attrs.asdict(tier, recurse=False), "shards": handles_of(tier.shards)}


def _replay(journal: list[Any]) -> tuple[dict[int, Any], dict[int, list[Any]], Any, Any]:
    """Return a journal's tiers, its arrivals, and any closure and rounds. No file is read."""
    tiers: dict[int, Any] = {}
    waiting: defaultdict[int, list[Any]] = defaultdict(list)
    closure = rounds = None
    for entry in journal:
        if "tiers" in entry:
            tiers, waiting = {}, defaultdict(list)
        if entry.keys() & {"tier", "tiers", "closure", "rounds"}:
            closure, rounds = entry.get("closure"), entry.get("rounds")
        for one in entry.get("tiers", [entry] if "tier" in entry else []):
            tiers[one["tier"]] = one
            waiting.pop(one["tier"], None)
        if "closure" in entry:
            waiting.pop(entry["closure"][0], None)
        for target, shards in entry.get("reached", ()):
            waiting[target].append(shards)
    return tiers, waiting, closure, rounds


def _outline_if_whole(thing: Any) -> Outline | bool:
    try:
        whole = thing[:]
    except StorageError:
        return False
    return Outline.of(whole) if isinstance(whole, SortedKeys) else True


@attrs.frozen
class _Survey:
    """Has the workers read every file of an earlier run."""

    _workers: Workers

    def tier(self, entry: dict[str, Any]) -> Tier | None:
        """Return a tier if its keys are whole, and without its verdicts unless they are too."""
        runs, counts = entry["shards"], entry["counts"]
        if not (shards := self.shards(runs)) and counts is not None:
            shards, counts = self.shards([run.without_verdicts for run in runs]), None
        return Tier(shards, entry["targets"], entry["moves"], counts) if shards else None

    def shards(self, runs: list[SortedKeys]) -> list[Held]:
        """Return some runs with their outlines, or none if one is damaged."""
        outlines = self._read(runs)
        return [one.held(run) for one, run in zip(outlines, runs, strict=False)]

    def is_whole(self, structure: object) -> bool:
        return bool(self._read(list(files_in(structure))))

    def _read(self, things: list[Any]) -> list[Any]:
        outlines = self._workers.fetch(_outline_if_whole, [(thing,) for thing in things])
        if all(outlines):
            return outlines
        thing = things[outlines.index(False)]
        try:
            thing[:]
        except StorageError as error:
            log.info("repairing the workdir: %s", error)
            return []
        raise StorageError(
            f"a worker cannot read {next(files_in(thing)).path}, though this process can; the "
            "workdir has to be on a file system that all the nodes share"
        )
