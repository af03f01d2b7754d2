"""A million rows of ``cgt.table`` against a plain loop: ``python benchmarks/tables.py``.

Each figure is the least processor time of three new processes, with compiled code on disk. It
includes loading and starting any engine. Arguments choose the rows whose names contain them.
"""

import itertools
import math
import sys
import time
import zlib

from measure import process, report
from rules import king, take_away
from scaling_rules import Tolls

import cgt
from cgt import Outcome, games

ROWS, SIDE = 1_000_000, 1000
WIN, LOSS = Outcome.WIN, Outcome.LOSS


def heaps():
    return range(ROWS)


def pairs():
    return itertools.product(range(SIDE), repeat=2)


def mexes(moves, values, positions):
    for position in positions:
        seen = {values[move] for move in moves(position)}
        value = 0
        while value in seen:
            value += 1
        values[position] = value
    return values


def outcomes(moves, values, positions):
    for position in positions:
        outcome = LOSS
        for move in moves(position):
            if values[move] is LOSS:
                outcome = WIN
                break
        values[position] = outcome
    return values


def margins(game):
    values = [0] * ROWS
    for heap in heaps():
        best = None
        for move in game.moves(heap):
            score = game.gain(heap, move) - values[move]
            if best is None or score > best:
                best = score
        values[heap] = best or 0
    return values


def best_moves(moves):
    """Return the fastest win or the slowest loss. A lower score is a better move to make."""
    scores, chosen = [0] * ROWS, []
    for heap in heaps():
        least, best = ROWS + 1, None
        for move in moves(heap):
            if scores[move] < least:
                least, best = scores[move], move
        scores[heap] = 1 - least if least > 0 else -1 - least
        chosen.append(best)
    return chosen


def on_heaps(loop, moves):
    return lambda: loop(moves, [None] * ROWS, heaps())


def on_pairs(loop, moves):
    return lambda: list(loop(moves, {}, pairs()).values())


def golden_pairs():
    def is_lost(a, b):
        gap = abs(a - b)
        return min(a, b) == (gap + math.isqrt(5 * gap * gap)) // 2

    return [LOSS if is_lost(a, b) else WIN for a, b in pairs()]


BASH, SUBTRACTION = games.Bash(3), games.Subtraction({1, 3, 4})
TABLES = {
    "take_away, grundy": (take_away, heaps, "grundy", on_heaps(mexes, take_away)),
    "take_away, outcome": (take_away, heaps, "outcome", on_heaps(outcomes, take_away)),
    "take_away, best_move": (take_away, heaps, "best_move", lambda: best_moves(take_away)),
    "Tolls, margin": (Tolls(), heaps, "margin", lambda: margins(Tolls())),
    "king, grundy": (king, pairs, "grundy", on_pairs(mexes, king)),
    "king, outcome": (king, pairs, "outcome", on_pairs(outcomes, king)),
    "Subtraction, grundy": (SUBTRACTION, heaps, "grundy", on_heaps(mexes, SUBTRACTION.moves)),
    "Subtraction, outcome": (SUBTRACTION, heaps, "outcome", on_heaps(outcomes, SUBTRACTION.moves)),
    "Bash, outcome": (BASH, heaps, "outcome", on_heaps(outcomes, BASH.moves)),
    "Wythoff, outcome, against its formula": (games.Wythoff(), pairs, "outcome", golden_pairs),
}


def measure(name, side):
    game, positions, column, loop = TABLES[name]
    start = time.process_time()
    answers = loop() if side == "loop" else cgt.table(game, positions(), column)[column]
    seconds = time.process_time() - start
    print(seconds, zlib.crc32(repr(answers).encode()))


def compare(name):
    times, answers = {"table": [], "loop": []}, set()
    for side in [*times] * 3:
        output = process(sys.executable, __file__, "--measure", name, side)[0]
        times[side].append(float(output.split()[0]))
        answers.add(output.split()[1])
    assert len(answers) == 1
    ours, theirs = map(min, times.values())
    report(name, ours / theirs, 3, f"{ours:.2f} s, {theirs:.2f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    else:
        for name in TABLES:
            if any(word in name for word in sys.argv[1:] or [""]):
                compare(name)
