"""Rules as people write them: ``python benchmarks/natural.py [interpreter] [bitboards] [start]``.

Each game is solved in full on one thread. Our time has all that a call takes when the machine code
is in the cache: learning the keys, translating the rules, and the interpreter's audit.
"""

import statistics
import sys
import tempfile

import bitboard_rules
import natural_rules as natural
from measure import process, report, timed

import cgt
from cgt.solvers import Compiled

HEX = 4, [(1, 1)], [(2, 2)]
OTHELLO = ".....", "XXO..", ".OX..", ".O..."
DODGEM = 5, 3
GAMES = {
    "Hex": (cgt.solve, natural.Hex(*HEX)),
    "Othello": (cgt.margin, natural.Othello(*OTHELLO)),
    "Dodgem": (cgt.solve, natural.Dodgem(*DODGEM)),
    "Hexapawn": (cgt.solve, natural.Hexapawn(5, 5)),
    "Gobblers": (cgt.solve, natural.Gobblers(2, 2)),
    "Kalah": (cgt.margin, natural.Kalah(3, 6)),
    "flipping a string": (cgt.solve, natural.flip_two, "+" * 29),
    "drawing from a set": (cgt.solve, natural.RaceToTotal(), (frozenset(range(1, 21)), 152)),
    "splitting heaps": (cgt.solve, natural.split_unequally, (60,)),
    "taking new amounts": (cgt.grundy, natural.take_a_new_amount, (110, frozenset())),
}
BITBOARDS = {
    "Hex": (cgt.solve, bitboard_rules.Hex(*HEX)),
    "Othello": (cgt.margin, bitboard_rules.Othello(*OTHELLO)),
    "Dodgem": (cgt.solve, bitboard_rules.Dodgem(*DODGEM)),
}
START = "import cgt, natural_rules as n; cgt.solve(n.{}, solver='compiled')"


def run(case, *, compiled):
    """Return the answer, the positions visited and the seconds."""
    question, *arguments = case
    solvers = (
        ("minimax", Compiled(threads=1)) if question is cgt.solve else ("interpreted", "compiled")
    )
    reports = []
    answer, seconds = timed(question, *arguments, solver=solvers[compiled], progress=reports.append)
    if question is cgt.solve:
        answer = answer.outcome, answer.distance, dict(answer.counts)
    return answer, reports[-1].positions, seconds


def fastest(case):
    return min((run(case, compiled=True) for _ in range(3)), key=lambda result: result[2])


def interpreter():
    ratios = []
    for name, case in GAMES.items():
        (answer, positions, ours), (expected, _, theirs) = fastest(case), run(case, compiled=False)
        assert answer == expected
        ratios.append(theirs / ours)
        detail = f"{positions:,} positions; {ours:.2f} s, {theirs:.1f} s"
        report(f"{name}: times the interpreter's speed", ratios[-1], None, detail)
    mean = statistics.geometric_mean(ratios)
    report("time / interpreter's, geometric mean", 1 / mean, 1 / 20, f"{mean:.1f} times as fast")


def bitboards():
    for name, case in BITBOARDS.items():
        (answer, positions, ours), (expected, _, theirs) = fastest(GAMES[name]), fastest(case)
        assert answer == expected
        detail = f"{positions:,} positions; {ours:.2f} s, {theirs:.2f} s"
        report(f"{name}: time / bitboards'", ours / theirs, 3, detail)


def start():
    """Time whole processes, on a machine that has compiled another game with sets before."""
    with tempfile.TemporaryDirectory() as folder:
        process(sys.executable, "-c", START.format("Dodgem(3, 2)"), CGT_CACHE_DIR=folder)
        for game in ("Hex(2)", "Hexapawn(3, 3)", "Gobblers(1, 2)"):
            for name, most in (("new rules", 3), ("cached", 1)):
                seconds = process(sys.executable, "-c", START.format(game), CGT_CACHE_DIR=folder)[1]
                report(f"{game}, {name}: seconds", seconds, most)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("start", "bitboards", "interpreter"):
        {"start": start, "bitboards": bitboards, "interpreter": interpreter}[part]()
