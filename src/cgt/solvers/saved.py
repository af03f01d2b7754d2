"""Solutions on disk."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from cgt.core.budget import Budget
from cgt.core.errors import PositionError, StorageError, quote
from cgt.core.game import GameLike
from cgt.core.limits import Limits
from cgt.core.outcome import Outcome, unpack_verdict
from cgt.core.progress import ProgressOption
from cgt.core.rules import MISSING, Rules, rules_of
from cgt.core.solution import Solution, analysis_of
from cgt.solvers.retrograde.escalating import EscalatingTable, OutcomeOnlyAnalysis
from cgt.solvers.retrograde.tabulated import Tabulated
from cgt.storage import file, trees
from cgt.storage.contents import Contents
from cgt.storage.fingerprint import fingerprints
from cgt.storage.plays import digest_of_play

P = TypeVar("P")
M = TypeVar("M")


def _fingerprints(rules: Rules, position: Any) -> list[str]:
    # The position brings in its classes, whose methods the rules may call.
    return fingerprints(*rules.essence(), position)


def _call(rules: Rules) -> str | None:
    is_ready = type(rules.game).__module__.startswith("cgt.games.")
    return quote(rules.game) if is_ready else None


def save(
    solution: Solution[Any, Any],
    path: str | os.PathLike[str],
    *,
    limits: Limits | None = None,
    progress: ProgressOption = None,
) -> None:
    """Write the outcome and distance of every position that a solution reaches to a file.

    If its solver did not measure those, they are searched for first. Any earlier file is replaced
    only once the new one is whole.

    >>> cgt.save(cgt.solve(cgt.games.TicTacToe()), "noughts.cgt")
    >>> cgt.load("noughts.cgt", cgt.games.TicTacToe()).outcome
    Outcome.DRAW

    :raises StorageError: if the file cannot be written, or :doc:`cannot hold <format>` a position.
    """
    analysis = analysis_of(solution)
    tabulated: Any = analysis._measured if isinstance(analysis, OutcomeOnlyAnalysis) else analysis
    try:
        header = {
            "game": analysis.rules.name,
            "call": _call(analysis.rules),
            "misere": analysis.rules.misere,
            "start": trees.tree_of(solution.position, exact=True),
            "counts": {outcome.value: count for outcome, count in solution.counts.items()},
            "plays": digest_of_play(analysis.rules, solution.position),
            "rules": _fingerprints(analysis.rules, solution.position),
        }
        with Budget(limits, progress) as budget:
            file.write(Path(path), header, tabulated.contents(solution.position, budget), budget)
    except RecursionError:
        raise StorageError("a table cannot hold positions that are nested so deeply") from None


def load(
    path: str | os.PathLike[str],
    game: GameLike[P, M],
    *,
    trust: bool = False,
    limits: Limits | None = None,
    progress: ProgressOption = None,
) -> Solution[P, M]:
    """Open a file that :func:`save` wrote, and return the solution of the position that was saved.

    Only the parts of the file that are used are read, and no code in it is run. A position that it
    lacks is solved when asked for, under ``limits``.

    >>> cgt.save(cgt.solve(cgt.games.HandGame(6)), "hands.cgt")
    >>> cgt.load("hands.cgt", cgt.games.HandGame(6)).at((1, 2, 3, 4)).solver
    'saved'

    :param trust: open the table though the rules have been edited. Use it when you have only
        tidied them, and then call :func:`verify`.
    :raises StorageError: if the file is damaged, of a newer format, or made for other rules or
        parameters. Damage to a file of more than 8 MB is reported when that part is first used.
    """
    rules, table = rules_of(game), file.TableFile(Path(path))
    with table.reading():
        tree, name, code, plays = (table.header[k] for k in ("start", "game", "rules", "plays"))
        counts = {outcome: int(table.header["counts"][outcome.value]) for outcome in Outcome}
    start = _start(rules, tree, table)
    if not trust and not (
        any(one in code for one in _fingerprints(rules, start))
        and plays == digest_of_play(rules, start)
    ):
        advice = "if you have only tidied these, cgt.load has trust=True"
        table.fail(f"it was made for other rules or parameters, of {quote(name)}; {advice}")
    with Budget(limits, progress) as budget:
        analysis = Tabulated(rules, budget, EscalatingTable, _SavedTable(table, rules, budget))
        analysis.know_counts(start, counts)
        return Solution(lambda _: analysis, start)


def _start(rules: Rules, tree: Any, table: file.TableFile) -> Any:
    with contextlib.suppress(PositionError, StorageError):
        start = rules.admit(MISSING)  # This spares looking for classes, which may be local ones.
        if trees.tree_of(start, exact=True) == tree:
            return start
    with table.reading():
        return trees.position_of(tree, getattr(rules.game, "__module__", ""))


class _SavedTable:
    """A table that answers from a file, and solves the positions that the file lacks."""

    def __init__(self, table: file.TableFile, rules: Rules, budget: Budget) -> None:
        self._file = table
        self._others = EscalatingTable(rules, budget)
        self._find = functools.lru_cache(1 << 12)(table.find)
        self.name = "saved"

    def verdict(self, key: Any) -> tuple[Outcome, int]:
        found = self._find(key)
        if found is None:
            verdict = self._others.verdict(key)
            self.name = self._others.name
            return verdict
        self.name = "saved"
        with self._file.reading():
            return unpack_verdict(found)

    def verdicts(self, keys: Sequence[Any]) -> list[tuple[Outcome, int]]:
        return [self.verdict(key) for key in keys]

    def counts(self) -> dict[Outcome, int]:
        return self._others.counts()

    def contents(self, key: Any, budget: Budget) -> Contents:
        if self._find(key) is None:
            return self._others.contents(key, budget)
        return Contents(self._file.keys, self._file.blocks())
