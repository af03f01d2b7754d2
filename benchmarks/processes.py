"""Rules that do not compile, on one process and on several: king and rook against king.

The rules call python-chess. Each solve takes minutes. The argument is the number of processes, 2
unless given, and the target needs as many idle cores.
"""

import importlib.util
import os
import sys

from measure import report, timed

import cgt
from cgt.solvers import Minimax

if importlib.util.find_spec("chess") is None:
    print("Skipped: this needs python-chess, which pip installs under the name 'chess'.")
    sys.exit()

import chess

LONGEST = "8/8/8/8/8/8/2Rk4/1K6 b - -"
"""Black is mated in 16 moves, and no position holds out longer."""


class RookEnding(cgt.Game):
    """A position is an EPD string."""

    def moves(self, epd):
        board, after = chess.Board(epd), []
        for move in board.legal_moves:
            board.push(move)
            after.append(board.epd())
            board.pop()
        return after

    def result(self, epd):
        board = chess.Board(epd)
        is_drawn = board.is_insufficient_material() or board.is_stalemate()
        return cgt.Outcome.DRAW if is_drawn else None


def run(processes):
    """Return the answers, the seconds on the clock, and those of this and all processors."""
    before = os.times()
    solution, seconds = timed(cgt.solve, RookEnding(), LONGEST, solver=Minimax(processes=processes))
    spent = [after - start for start, after in zip(before, os.times(), strict=True)]
    assert (solution.outcome, solution.distance) == (cgt.Outcome.LOSS, 32)
    return (dict(solution.counts), list(solution.line())), seconds, sum(spent[:2]), sum(spent[:4])


def main(processes):
    expected, alone, _, work = run(1)
    report("one process, seconds", alone, None, f"{sum(expected[0].values()):,} positions")
    answers, seconds, own, total = run(processes)
    assert answers == expected
    detail = f"{seconds:.0f} s, {alone / seconds:.2f} times as fast"
    target = 1 / 1.7 if processes == 2 else None
    report(f"{processes} processes, against one", seconds / alone, target, detail)
    report("processor time, against one process", total / work, None, f"{total:.0f} s")
    report("the calling process's share of that", own / total, None, f"{own:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2)
