"""Every public question at one size and at ten times that size: ``python benchmarks/scaling.py``.

Each row is run in a process of its own, on Linux, with the engines already loaded. Its figure is
how much the processor time or the peak memory grows, whichever grows more, over how much the job
does. So it is about 1 when costs keep in step. Arguments choose the rows whose names contain them.
"""

import collections
import ctypes
import gc
import json
import math
import pickle
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from measure import HERE, report
from rules import take_away
from scaling_rules import (
    Heaps,
    OneTier,
    Tiers,
    Tolls,
    WideTolls,
    halving,
    heaps,
    looping,
    named_squares,
    path,
    squares,
    wide,
)

import cgt
from cgt import Sum, games

TARGET = 2
PATIENCE = 240
# Smaller amounts are mostly noise, and count as these.
LEAST_SECONDS, LEAST_MEGABYTES = 0.01, 8
LEFT = cgt.Player.LEFT
PARTIZAN = games.PartizanSubtraction({1}, {2})


class Row(NamedTuple):
    size: int
    ask: Callable[[Any], object]
    job: float = 10
    """How much the moves to be made, or the answer, grow with ten times the size."""
    memory: float = 10
    """The same for the positions to be held."""
    prepare: Callable[[int], object] = int
    """Makes the argument of ``ask`` from the size. It is not measured."""


def drain(iterator):
    collections.deque(iterator, maxlen=0)


def at_each(solution, positions):
    drain(solution.at(position).best_move for position in positions)


def listed(size):
    return cgt.solve(take_away, size, solver="minimax")


def save_and_load(size):
    with tempfile.TemporaryDirectory() as folder:
        cgt.save(listed(size), Path(folder, "table.cgt"))
        at_each(cgt.load(Path(folder, "table.cgt"), take_away), range(0, size, 50))


def export(size):
    table = cgt.table(games.Bash(3), range(size), ["outcome", "grundy"])
    return repr(table), table.to_csv(), table.to_json(), table.to_latex(), table.to_html()


def won(game, position):
    """Return the best move, having made sure that there is a winning one to be found."""
    solution = cgt.solve(game, position)
    assert solution.outcome is cgt.Outcome.WIN
    return solution.best_move


def nested(depth):
    return "{" * depth + "0" + "|0}" * depth


def solved_tiers(places):
    return cgt.solve(Tiers(places), (0, 0), solver="compiled"), places


def at_new_starts(solved):
    solution, places = solved
    drain(solution.at((0, lap * places)) for lap in range(1, 4))


SOLVE = {
    "solve: outcome": Row(100_000, lambda n: cgt.solve(take_away, n).outcome),
    "solve: distance": Row(30_000, lambda n: cgt.solve(take_away, n).distance),
    "solve: best_move": Row(30_000, lambda n: cgt.solve(take_away, n).best_move),
    "solve: winning_moves": Row(30_000, lambda n: cgt.solve(take_away, n + 1).winning_moves),
    "solve: counts": Row(30_000, lambda n: cgt.solve(take_away, n).counts),
    "solve: line": Row(3000, lambda n: drain(cgt.solve(take_away, n).line())),
    "solve: at": Row(3000, lambda n: at_each(cgt.solve(take_away, n), range(n))),
    "solve: at, ever larger": Row(500, lambda n: at_each(cgt.solve(take_away, 0), range(n))),
    "solve: with cycles": Row(30_000, lambda n: cgt.solve(looping, n).best_move),
    "solve: misère": Row(30_000, lambda n: cgt.solve(cgt.misere(take_away), n).best_move),
    "solve: squares": Row(10_000, lambda n: cgt.solve(squares, n).outcome, 31.6),
    "solve: minimax": Row(20_000, listed),
    "solve: alpha-beta": Row(30_000, lambda n: cgt.solve(take_away, n, solver="alpha-beta")),
    "solve: alpha-beta, squares": Row(
        3000, lambda n: cgt.solve(squares, n, solver="alpha-beta"), 31.6
    ),
    "solve: compiled": Row(300_000, lambda n: cgt.solve(take_away, n, solver="compiled")),
    "solve: grundy": Row(2000, lambda n: cgt.solve(squares, n, solver="grundy"), 31.6),
    "tiers: a long path inside one": Row(500, lambda n: cgt.solve(OneTier(), n, solver="compiled")),
    "tiers: at() of new positions": Row(20_000, at_new_starts, 1, 1, solved_tiers),
    "save, load": Row(20_000, save_and_load),
    "verify": Row(3000, lambda n: cgt.verify(listed(n))),
}
GRUNDY = {
    "grundy": Row(300_000, lambda n: cgt.grundy(take_away, n)),
    "grundy: splitting": Row(100_000, lambda n: cgt.grundy(halving, n)),
    "grundy: squares": Row(30_000, lambda n: cgt.grundy(squares, n), 31.6),
    "grundy: squares, hashed": Row(10_000, lambda n: cgt.grundy(named_squares, ("a", n)), 31.6),
    "grundy: squares, interpreted": Row(
        5000, lambda n: cgt.grundy(squares, n, solver="interpreted"), 31.6
    ),
    "grundy: any number, interpreted": Row(
        500, lambda n: cgt.grundy(wide, n, solver="interpreted"), 100
    ),
    "grundy_sequence": Row(30_000, lambda n: Heaps().grundy_sequence(n)),
    "grundy_sequence: octal": Row(30_000, lambda n: games.Octal(".6").grundy_sequence(n)),
    "find_period": Row(100_000, lambda n: cgt.find_period([*heaps(n), *[1, 2, 3] * n])),
    "loopy_grundy": Row(10_000, lambda n: cgt.loopy_grundy(looping, n)),
    "loopy_grundy: any number": Row(
        100, lambda n: cgt.loopy_grundy(lambda heap: wide(heap) + [n] * (heap == n), n), 100
    ),
}
SUMS = {
    "sum: best_move": Row(3000, lambda n: won(take_away, Sum(*heaps(n), 1001, 1005))),
    "sum: best_move, lost": Row(3000, lambda n: cgt.solve(take_away, Sum(*heaps(n) * 2)).best_move),
    "sum: best_move, formula": Row(3000, lambda n: won(games.Bash(9), Sum(*heaps(n) * 2, 1))),
    "sum: winning_moves": Row(
        3000, lambda n: cgt.solve(games.Nim(), Sum(*zip(range(n)), (1 << 20,))).winning_moves
    ),
    "loopy sum: best_move": Row(3000, lambda n: won(looping, Sum(*heaps(n) * 2, 1))),
    "loopy sum: best_move, lost": Row(
        3000, lambda n: cgt.solve(looping, Sum(*heaps(n) * 2)).best_move
    ),
    "loopy sum: best_move, drawn": Row(
        3000,
        lambda n: (
            cgt.solve(
                lambda h: looping(h) if h >= 0 else [-3 - h], Sum(*heaps(n), -1, -2)
            ).best_move
        ),
    ),
    "loopy sum: large parts": Row(10_000, lambda n: cgt.solve(looping, Sum(n, n, 1)).best_move),
}
FORMULAS = {
    "Nim": Row(10_000, lambda n: won(games.Nim(), (*heaps(n), 1024))),
    "Nim, misère": Row(10_000, lambda n: won(cgt.misere(games.Nim()), (*heaps(n), 1024))),
    "MooresNim": Row(1000, lambda n: won(games.MooresNim(3), (*heaps(n), 1024))),
    "StaircaseNim": Row(10_000, lambda n: cgt.solve(games.StaircaseNim(), heaps(n)).best_move),
    "SilverDollar": Row(
        10_000, lambda n: cgt.solve(games.SilverDollar(), tuple({*heaps(n, 10**9)})).best_move
    ),
    "StoneGame, winning_moves": Row(
        10, lambda n: cgt.solve(games.StoneGame(), (1,) * (n + 1)).winning_moves, 100, 100
    ),
    "StoneGame": Row(3000, lambda n: won(games.StoneGame(), heaps(n))),
    "StoneGame, odd": Row(3000, lambda n: won(games.StoneGame(), heaps(n + 1))),
    "StoneGame, lost": Row(3000, lambda n: cgt.solve(games.StoneGame(), heaps(n) * 2).best_move),
    "MockTurtles": Row(
        1000, lambda n: cgt.solve(games.MockTurtles(), frozenset(heaps(n, 10 * n))).best_move
    ),
    "Ruler": Row(1000, lambda n: cgt.solve(games.Ruler(), frozenset(heaps(n, 10 * n))).best_move),
    "GreenHackenbush": Row(1000, lambda n: cgt.solve(games.GreenHackenbush(path(n))).best_move),
    # NetworkX's maximum matching is at least quadratic, so this row misses.
    "VertexGeography": Row(
        100, lambda n: cgt.solve(games.VertexGeography(path(n + 1), start=0)).best_move
    ),
    "GraphGame": Row(10_000, lambda n: cgt.solve(games.GraphGame(path(n)), 0).best_move),
    "Kayles": Row(10_000, lambda n: won(games.Kayles(), n)),
}
OTHER_QUESTIONS = {
    "count_paths": Row(1000, lambda n: cgt.count_paths(lambda h: [h - 1] * min(h, 2), n)),
    "count_paths: simple": Row(
        30_000, lambda n: cgt.count_paths(lambda h: [h - 1, 0] if h else [], n, mode="simple")
    ),
    "count_paths: first-visit": Row(
        30_000, lambda n: cgt.count_paths(take_away, n, mode="first-visit")
    ),
    "margin": Row(30_000, lambda n: cgt.margin(Tolls(), n)),
    "margin: squares, interpreted": Row(
        4000, lambda n: cgt.margin(WideTolls(), n, solver="interpreted"), 31.6
    ),
    "margin: line": Row(10_000, lambda n: drain(cgt.margin(Tolls(), n).line())),
    "value": Row(10_000, lambda n: cgt.value(PARTIZAN, n)),
    "value: impartial": Row(10_000, lambda n: cgt.value(take_away, n)),
    "value: a sum": Row(
        1000,
        lambda n: cgt.value(games.Cutcake(), Sum(*zip(heaps(n, 9), heaps(n + 1, 9), strict=False))),
    ),
    "sensible_moves": Row(3000, lambda n: cgt.sensible_moves(PARTIZAN, n, player=LEFT)),
    "sensible_moves: a sum": Row(
        3000, lambda n: cgt.sensible_moves(take_away, Sum(*heaps(n, 20)), player=LEFT)
    ),
    "winning_move": Row(
        300, lambda n: cgt.winning_move([(take_away, h) for h in heaps(n, 20) * 2], player=LEFT)
    ),
    "outcome_class": Row(3000, lambda n: cgt.outcome_class(PARTIZAN, n)),
    "outcome_class: a sum": Row(300, lambda n: cgt.outcome_class(take_away, Sum(*heaps(n, 6)))),
    "parse, str, pickle": Row(300, lambda n: (str(v := cgt.parse(nested(n))), pickle.dumps(v))),
    "parse: a sum": Row(1000, lambda n: cgt.parse(" + ".join(["{1|0}"] * n))),
}
EXPLORING = {
    "table: outcome": Row(30_000, lambda n: cgt.table(take_away, range(n))),
    "table: grundy": Row(30_000, lambda n: cgt.table(take_away, range(n), "grundy")),
    "table: distance": Row(30_000, lambda n: cgt.table(take_away, range(n), "distance")),
    "table: moves": Row(
        10_000, lambda n: cgt.table(take_away, range(n), ["best_move", "winning_moves"])
    ),
    "table: descending": Row(30_000, lambda n: cgt.table(take_away, range(n, 0, -1))),
    "table: margin": Row(10_000, lambda n: cgt.table(Tolls(), range(n))),
    "table: value": Row(10_000, lambda n: cgt.table(PARTIZAN, range(n))),
    "table: squares": Row(10_000, lambda n: cgt.table(squares, range(n)), 31.6),
    "table: as text": Row(5000, export),
    "check: losing": Row(
        30_000, lambda n: cgt.check(take_away, range(n), losing=lambda h: h % 7 in (0, 2))
    ),
    "check: grundy": Row(
        30_000, lambda n: cgt.check(take_away, range(n), grundy=lambda h: int("0101232"[h % 7]))
    ),
    "check_rules": Row(10_000, lambda n: cgt.check_rules(take_away, n)),
}
ROWS = SOLVE | GRUNDY | SUMS | FORMULAS | OTHER_QUESTIONS | EXPLORING


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def cost(row, size):
    """Return the processor seconds of a question, and by how many MB it grew the process."""
    argument = row.prepare(size)
    cgt.Value.release_caches()
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # This resets the peak.
    before, start = megabytes("VmRSS"), time.process_time()
    row.ask(argument)
    return time.process_time() - start, megabytes("VmHWM") - before


def measure(row):
    cgt.solve(take_away, 9, solver="compiled")
    cost(row, row.size)
    print(json.dumps([cost(row, row.size), cost(row, 10 * row.size)]))


def growth(name, row):
    """Return a row's figure, and the measurements behind it."""
    command = [sys.executable, __file__, "--measure", name]
    try:
        done = subprocess.run(command, cwd=HERE, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return math.inf, f"over {PATIENCE} s"
    if done.returncode:
        return math.inf, done.stderr.strip().rpartition("\n")[2]
    (seconds, size), (more_seconds, more_size) = json.loads(done.stdout)
    figure = max(
        more_seconds / max(seconds, LEAST_SECONDS) / row.job,
        more_size / max(size, LEAST_MEGABYTES) / row.memory,
    )
    return figure, f"{seconds:.2f} s to {more_seconds:.2f} s, {size:.0f} MB to {more_size:.0f} MB"


def compare(name, row):
    figure, detail = growth(name, row)
    if TARGET < figure < math.inf:  # The larger size may have been the first to build an engine.
        figure, detail = growth(name, row)
    report(name, figure, TARGET, detail)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(ROWS[sys.argv[2]])
    else:
        for name, row in ROWS.items():
            if any(word in name for word in sys.argv[1:] or [""]):
                compare(name, row)
