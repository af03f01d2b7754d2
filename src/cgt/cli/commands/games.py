"""``cgt games``."""

from __future__ import annotations

import argparse
import inspect
import re

from cgt.cli.lookup import catalogue
from cgt.cli.output import print_json

SUMMARY = "list the ready games"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none of its own."""


def run(options: argparse.Namespace) -> None:
    entries = {name: (_parameters(kind), _rules(kind)) for name, kind in catalogue().items()}
    if options.json:
        print_json([{"name": n, "parameters": p, "rules": r} for n, (p, r) in entries.items()])
        return
    for name, (parameters, rules) in entries.items():
        print(f"{name}({', '.join(parameters)})\n    {rules}")


def _parameters(kind: type) -> list[str]:
    parameters = inspect.signature(kind).parameters.values()
    return [p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in parameters]


def _rules(kind: type) -> str:
    return re.sub("[`*]", "", (kind.__doc__ or "").partition("\n")[0])
