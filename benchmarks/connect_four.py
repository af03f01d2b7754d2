"""Connect Four by tiers and by alpha-beta: ``python benchmarks/connect_four.py [PART...]``.

The parts are ``counts``, ``table`` and ``peers``, which needs ``pip install open_spiel cvxpy
easyAI``. ``billion`` is run only if it is named: it takes minutes, and 20 GB in the temporary
folder.
"""

import os
import sys
import tempfile

from measure import report, solve_apart, timed

import cgt
from cgt.games import ConnectFour

# Columns and rows: John Tromp's count of positions, and the outcome for the first player.
KNOWN = {
    (4, 4): (161_029, "draw"),
    (4, 5): (1_706_255, "draw"),
    (5, 4): (3_945_711, "draw"),
    (4, 6): (15_835_683, "draw"),
    (5, 5): (69_763_700, "draw"),
    (6, 4): (94_910_577, "loss"),
}


def solve(game, solver="Compiled()", then=""):
    return solve_apart(game, solver, "ConnectFour(2, 2)", then)


def counts():
    for size, known in KNOWN.items():
        run = solve(f"UnfoldedConnectFour{size}")
        assert (sum(run.counts), run.outcome) == known
        report(f"{size} unfolded, seconds", run.seconds, None, f"{run.peak:.0f} MB")


def table():
    run = solve("ConnectFour(5, 5)")
    report("(5, 5) folded, seconds", run.seconds, 45)
    report("(5, 5) folded, MB", run.peak, 1500)
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/table.cgt"
        solve("ConnectFour(5, 5)", then=f"cgt.save(solution, {path!r})")
        loaded, seconds = timed(cgt.load, path, ConnectFour(5, 5))
        assert cgt.verify(loaded, sample=2000) is None
        report("opening its table, seconds", seconds, 0.2)
        report("its table, bytes a position", os.path.getsize(path) / sum(run.counts), 10)


def billion():
    with tempfile.TemporaryDirectory() as folder:
        run = solve("ConnectFour(6, 5)", f"Compiled(workdir={folder!r})")
    # Folding halves the positions, except for the few that are their own mirror images.
    assert 0 <= 2 * sum(run.counts) - 2_818_972_642 < 100_000
    assert run.outcome == "draw"
    detail = f"{sum(run.counts):,} positions, {run.peak:.0f} MB"
    report("(6, 5) folded, with a workdir, seconds", run.seconds, 600, detail)


def without_compiling(game, solver):
    """Return a solution's outcome and its best seconds. Only the first calls compile."""
    runs = [timed(cgt.solve, game, solver=solver) for _ in range(20)]
    return runs[0][0].outcome, min(seconds for _, seconds in runs)


def open_spiel():
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game("connect_four", {"rows": 4, "columns": 4})
    values, theirs = timed(value_iteration, game, -1, 0.01, cyclic_game=True)  # Its faster mode.
    assert values[str(game.new_initial_state())] == 0
    ours = without_compiling(ConnectFour(4, 4), "compiled")[1]
    report("(4, 4): time / OpenSpiel", ours / theirs, 1 / 100, f"{ours:.3f} s, {theirs:.1f} s")


def easy_ai():
    from easyAI import Negamax, TranspositionTable, TwoPlayerGame

    rules = ConnectFour(5, 4)

    class Theirs(TwoPlayerGame):
        """Our own rules, with their symmetry and their order of moves, and no copying."""

        def __init__(self):
            self.players, self.current_player, self.line = [None, None], 1, [rules.start()]

        def possible_moves(self):
            return list(rules.moves(self.line[-1]))

        def make_move(self, move):
            self.line.append(rules.canonical(move))

        def unmake_move(self, move):
            self.line.pop()

        def is_over(self):
            return rules.result(self.line[-1]) is not None

        def scoring(self):
            return -100 if rules.result(self.line[-1]) is cgt.Outcome.LOSS else 0

        def ttentry(self):
            return self.line[-1]

    search = Negamax(20, win_score=100, tt=TranspositionTable())
    theirs = timed(search, Theirs())[1]
    outcome, ours = without_compiling(rules, "alpha-beta")
    assert (search.alpha, outcome) == (0, cgt.Outcome.DRAW)
    report("(5, 4): alpha-beta / easyAI", ours / theirs, 1 / 30, f"{ours:.3f} s, {theirs:.1f} s")


def peers():
    open_spiel()
    easy_ai()


if __name__ == "__main__":
    for part in sys.argv[1:] or ["counts", "table", "peers"]:
        {"counts": counts, "table": table, "peers": peers, "billion": billion}[part]()
