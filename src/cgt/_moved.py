"""The former names of modules, under which stored pickles ask for classes and functions.

Importing a former name gives an empty module that forwards to the present one. Nothing is loaded
until a pickle asks. When a module that pickles may name is moved, add a row, and update any row
that led to it.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "cgt.games.all_but": "cgt.games.heaps.all_but",
    "cgt.games.bitboard": "cgt.games.toolkit.bitboard",
    "cgt.games.bitgraph": "cgt.games.toolkit.bitgraph",
    "cgt.games.bitsets": "cgt.games.toolkit.bitsets",
    "cgt.games.boards": "cgt.games.toolkit.boards",
    "cgt.games.checks": "cgt.games.toolkit.checks",
    "cgt.games.chomp": "cgt.games.impartial.chomp",
    "cgt.games.chopsticks": "cgt.games.tabletop.chopsticks",
    "cgt.games.coins": "cgt.games.impartial.coins",
    "cgt.games.colouring": "cgt.games.partizan.colouring",
    "cgt.games.connect_four": "cgt.games.tabletop.connect_four",
    "cgt.games.cram": "cgt.games.impartial.cram",
    "cgt.games.cutting": "cgt.games.impartial.cutting",
    "cgt.games.domineering": "cgt.games.partizan.domineering",
    "cgt.games.dots_and_boxes": "cgt.games.tabletop.dots_and_boxes",
    "cgt.games.euclid": "cgt.games.heaps.euclid",
    "cgt.games.fibonacci": "cgt.games.heaps.fibonacci",
    "cgt.games.geography": "cgt.games.impartial.geography",
    "cgt.games.graph": "cgt.games.toolkit.graph_game",
    "cgt.games.graphs": "cgt.games.toolkit.graphs",
    "cgt.games.green_hackenbush": "cgt.games.impartial.green_hackenbush",
    "cgt.games.hackenbush": "cgt.games.partizan.hackenbush",
    "cgt.games.hand": "cgt.games.tabletop.hand",
    "cgt.games.heap": "cgt.games.toolkit.heap",
    "cgt.games.kalah": "cgt.games.tabletop.kalah",
    "cgt.games.lasker": "cgt.games.heaps.lasker",
    "cgt.games.lines": "cgt.games.toolkit.lines",
    "cgt.games.mnk": "cgt.games.tabletop.mnk",
    "cgt.games.moore": "cgt.games.heaps.moore",
    "cgt.games.mu_torere": "cgt.games.tabletop.mu_torere",
    "cgt.games.nim": "cgt.games.heaps.nim",
    "cgt.games.node_kayles": "cgt.games.impartial.node_kayles",
    "cgt.games.octal": "cgt.games.heaps.octal",
    "cgt.games.partizan_heaps": "cgt.games.partizan.heaps",
    "cgt.games.pictured": "cgt.games.toolkit.pictured",
    "cgt.games.silver_dollar": "cgt.games.impartial.silver_dollar",
    "cgt.games.staircase": "cgt.games.heaps.staircase",
    "cgt.games.stalks": "cgt.games.toolkit.stalks",
    "cgt.games.stone_boards": "cgt.games.partizan.stone_boards",
    "cgt.games.stones": "cgt.games.heaps.stones",
    "cgt.games.strips": "cgt.games.partizan.strips",
    "cgt.games.subtraction": "cgt.games.heaps.subtraction",
    "cgt.games.tic_tac_toe": "cgt.games.tabletop.tic_tac_toe",
    "cgt.games.wythoff": "cgt.games.heaps.wythoff",
    "cgt.solvers.alpha_beta": "cgt.solvers.search.alpha_beta",
    "cgt.solvers.loopy": "cgt.solvers.grundy.loopy_sums",
    "cgt.solvers.loopy_values": "cgt.solvers.grundy.generalized",
    "cgt.solvers.minimax": "cgt.solvers.retrograde.minimax",
    "cgt.solvers.partizan": "cgt.solvers.partizan.questions",
    "cgt.solvers.path_counter": "cgt.solvers.counting.path_counter",
    "cgt.solvers.path_counts": "cgt.solvers.counting.path_counts",
    "cgt.solvers.periods": "cgt.solvers.heaps.periods",
    "cgt.solvers.scoring": "cgt.solvers.scoring.margins",
    "cgt.solvers.sprague_grundy": "cgt.solvers.grundy.sprague_grundy",
    "cgt.solvers.take_and_break": "cgt.solvers.heaps.take_and_break",
    "cgt.values.forms": "cgt.values.short.forms",
    "cgt.values.infinitesimals": "cgt.values.short.infinitesimals",
    "cgt.values.thermograph": "cgt.values.short.thermograph",
    "cgt.values.value": "cgt.values.short.value",
}


def forward(former: str) -> Callable[[str], Any]:
    """Return the ``__getattr__`` of a former module."""

    def find(name: str) -> Any:
        if name.startswith("__"):  # Tools that inspect every loaded module ask for these.
            raise AttributeError(f"module {former!r} has no attribute {name!r}")
        return getattr(importlib.import_module(MOVED[former]), name)

    return find


class _FormerModules:
    """Finds and loads the former modules. Python asks it only if there is no such file."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = forward(module.__name__)


def install() -> None:
    """Let the former names be imported."""
    sys.meta_path.append(_FormerModules())
