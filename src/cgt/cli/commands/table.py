"""``cgt table``."""

from __future__ import annotations

import argparse
import itertools

from cgt.cli.lookup import add_game_arguments, game_of, like_start, quiet_rules
from cgt.cli.options import budget_of, whole_range
from cgt.core.errors import quote
from cgt.explore.columns import COLUMNS
from cgt.explore.table import Table
from cgt.explore.tables import table

SUMMARY = "print a table of outcomes, Grundy values or winning moves"
_FORMATS = {
    "text": repr,
    "csv": Table.to_csv,
    "json": Table.to_json,
    "markdown": Table.to_markdown,
    "latex": Table.to_latex,
    "html": Table.to_html,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game_arguments(parser)
    add = parser.add_argument
    add("ranges", metavar="RANGE", nargs="+", type=whole_range, help="such as 0-20, per coordinate")
    add("--columns", type=_columns, help=f"any of {','.join(COLUMNS)}")
    add("--format", choices=_FORMATS, default="text", help="(text)")


def _columns(text: str) -> list[str]:
    names = [name.strip().replace("-", "_") for name in text.split(",")]
    for name in names:
        if name not in COLUMNS:
            raise argparse.ArgumentTypeError(f"{quote(name)} is not one of {', '.join(COLUMNS)}")
    return list(dict.fromkeys(names))


def run(options: argparse.Namespace) -> None:
    with quiet_rules():
        game, (first, *others) = game_of(options), options.ranges
        positions = map(like_start(game), itertools.product(first, *others)) if others else first
        answers = table(game, positions, options.columns, **budget_of(options))
        text = _FORMATS["json" if options.json else options.format](answers)
    print(text.rstrip("\n"))
