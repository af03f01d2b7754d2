"""``cgt value``."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence

from cgt.cli import files
from cgt.cli.literals import read_board
from cgt.cli.lookup import find_game_and_position, quiet_rules
from cgt.cli.options import budget_of
from cgt.cli.output import print_fields, print_json
from cgt.core.budget import Budget
from cgt.core.rules import MISSING
from cgt.solvers.partizan.questions import value
from cgt.values.short.value import Value, parse

SUMMARY = "work out a partizan value, from an expression or from a game's position"

_WINNERS = {"L": "Left", "R": "Right", "N": "the next player", "P": "the previous player"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("subject", metavar="EXPRESSION|GAME", help="such as '{1|0} + ^', Clobber or FILE.py:NAME")
    add("board", metavar="BOARD", nargs="?", help="a board or a position; - reads standard input")
    add("--latex", action="store_true", help="give the value in LaTeX")


def protect_minus(arguments: Sequence[str]) -> list[str]:
    """Keep an expression such as ``-1/2`` from being taken for an option."""
    if "value" not in arguments[:1]:
        return list(arguments)
    return [f" {word}" if re.match(r"-[^-h]", word) else word for word in arguments]


def run(options: argparse.Namespace) -> None:
    with quiet_rules():
        found = _value(options)
    with Budget(**budget_of(options)):
        answer = {
            "value": found.to_latex() if options.latex else str(found),
            "outcome": found.outcome.name,
            **{
                n: str(getattr(found, n))
                for n in ("left_stop", "right_stop", "mean", "temperature")
            },
        }
    if options.json:
        print_json(answer)
        return
    answer["outcome"] += f" ({_WINNERS[answer['outcome']]} wins)"
    print_fields([(name.replace("_", " "), text) for name, text in answer.items()])


def _text(word: str) -> str:
    return files.decode(files.read_bytes(word), files.name_of(word)) if word == "-" else word


def _value(options: argparse.Namespace) -> Value:
    subject, budget = options.subject, budget_of(options)
    if options.board is None and not re.match(
        r"(?i)(?![tm]iny|v+(?![a-z])|v+[tm]iny)[a-z]|.*\.py", subject
    ):
        return parse(_text(re.sub("^ -", "-", subject)), **budget)
    board = MISSING if options.board is None else read_board(_text(options.board))
    return value(*find_game_and_position(subject, board), **budget)
