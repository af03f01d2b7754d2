"""Tables and pickles that version 0.1.0 wrote must open in every later version.

`version-0.1.0.zip` holds a small table of every game and a pickle of every public type. It was
written by running this file as a script with that version on the path. Never write it again: pin
what a later version adds in an archive of its own.
"""

import functools
import inspect
import pickle
import tempfile
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

import cgt
from cgt import Outcome, Player, Sum, games, solvers

ARCHIVE = Path(__file__).with_name("version-0.1.0.zip")
KITE = [(0, 1), (1, 2), (2, 0), (2, 3)]


class OddKayles(games.HeapGame):
    """A user's subclass of a class of ours. Its table depends on its code, so do not edit it."""

    def moves(self, heap):
        for left in range(heap):
            yield Sum(left, heap - 1 - left)


# Each game, with the position to solve unless that is its start.
GAMES = [
    (games.AllBut([1, 4]), 9),
    (games.Bash(3), 9),
    (games.Chomp(2, 3),),
    (games.Chopsticks(fingers=3),),
    (games.ConnectFour(2, 4),),
    (games.Cram(2, 3),),
    (games.CuttingGame(), (4, 3)),
    (games.DawsonsKayles(), 7),
    (games.Euclid(), (7, 5)),
    (games.FibonacciNim(), (8, 7)),
    (games.GraphGame({0: [1, 2], 1: [0, 3], 2: []}, {3: Outcome.WIN}), 0),
    (games.GreenHackenbush(KITE),),
    (games.GrundysGame(), 7),
    (games.HandGame(3),),
    (games.Kayles(), 5),
    (games.LaskersNim(), 4),
    (games.MNKGame(2, 2, 2),),
    (games.MockTurtles(), frozenset({1, 3})),
    (games.MooresNim(2), (1, 2, 3)),
    (games.MuTorere(),),
    (games.Nim(), (1, 2, 3)),
    (games.NodeKayles(KITE),),
    (games.Octal("4.3F"), 5),
    (games.Ruler(), frozenset({1, 3})),
    (games.SilverDollar(), (2, 5)),
    (games.StaircaseNim(), (1, 2, 1)),
    (games.StoneGame(), (1, 2, 2)),
    (games.Subtraction([2, 3]), 9),
    (games.TakeAndBreak({1: [0, 1], 3: [2]}, unequal=True), 7),
    (games.Tartan(games.Ruler(), games.MockTurtles()), frozenset({(2, 1)})),
    (games.TicTacToe(), (1, 2, 0, 0, 1, 0, 0, 0, 2)),
    (games.VertexGeography(KITE, start=0),),
    (games.Wythoff(), (3, 4)),
]
SCORING = [games.DotsAndBoxes(1, 1), games.Kalah(2, 1)]
PARTIZAN = [
    (games.Amazons("x.|.o"),),
    (games.Clobber("xo|ox"),),
    (games.Col(KITE),),
    (games.Cutcake(), (2, 3)),
    (games.Domineering("...|..."),),
    (games.Fission("...|.x.|..."),),
    (games.Hackenbush([(0, 1, "l"), (1, 2, "r"), (0, 3, "e")]),),
    (games.Konane("xo.|ox."),),
    (games.PartizanSubtraction([1, 3], [2]), 6),
    (games.Snort(KITE),),
    (games.ToadsAndFrogs("tt.f"),),
    (games.TopplingDominoes("lre"),),
]
SOLVED = {
    **{type(game).__name__: (game, *start) for game, *start in GAMES},
    **{type(game).__name__: (game.alternating(), *start) for game, *start in PARTIZAN},
    "misere": (cgt.misere(games.Kayles()), 5),
    "no_repeats": (cgt.no_repeats(games.GraphGame({0: [1], 1: [2], 2: [0]})), 0),
    "alternating": (cgt.misere(games.Domineering("..|..").alternating(Player.RIGHT)),),
    "subclass": (OddKayles(), 4),
}
PUBLIC = {
    name: getattr(module, name)
    for module in (cgt, games, solvers, cgt.show)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}


@functools.cache
def specimens():
    """Return an object of each public type that can be pickled, and of the types inside them."""
    hot = cgt.parse("{5||2|-1}")
    errors = [kind for kind in PUBLIC.values() if kind in cgt.CgtError.__subclasses__()]
    return {
        **{kind.__name__: kind("a message") for kind in [cgt.CgtError, *errors]},
        **{type(game).__name__: game for game in SCORING},
        **{type(game).__name__: game for game, *_ in GAMES + PARTIZAN},
        "BitGraph": games.BitGraph(KITE),
        "Grid": games.Grid(2, 3),
        "Counterexample": cgt.check(games.Bash(2), range(9), grundy=lambda n: n % 2),
        "Infinite": cgt.Infinite(frozenset({0, 1})),
        "Limits": cgt.Limits(positions=10, seconds=2),
        "Margin": cgt.margin(games.Kalah(2, 2)),
        "Nimber": cgt.Nimber(6),
        "Outcome": Outcome.DRAW,
        "OutcomeClass": hot.outcome,
        "PathCounts": cgt.count_paths(games.Bash(2), 4),
        "Period": cgt.Period(3, 1, proved=True),
        "Player": Player.RIGHT,
        "Progress": cgt.Progress(5, 0.5),
        "RuleProblem": cgt.RuleProblem("moves", 3, "a message"),
        "Sum": Sum(1, (2, 3)),
        "Table": cgt.table(games.Bash(2), range(4), ["outcome", "grundy", "winning_moves"]),
        "Thermograph": hot.thermograph,
        "Uptimal": cgt.parse("^^* - ^<3>").uptimal,
        "Value": hot + cgt.parse("^*") + Fraction(1, 2),
        "AlphaBeta": solvers.AlphaBeta(table_size=1024),
        "ClosedForm": solvers.ClosedForm(),
        "Compiled": solvers.Compiled(threads=2),
        "LoopyGrundy": solvers.LoopyGrundy(),
        "Minimax": solvers.Minimax(),
        "PathCounter": solvers.PathCounter("all", max_length=5),
        "SpragueGrundy": solvers.SpragueGrundy(),
        "Step": solvers.Step(3, 0, 1, Outcome.WIN),
        "alternating position": games.Domineering("..|..").alternating().start(),
        "no_repeats position": cgt.no_repeats(games.HandGame(3)).start(),
    }


def stored(folder):
    with zipfile.ZipFile(ARCHIVE) as archive:
        names = [name for name in archive.namelist() if name.startswith(f"{folder}/")]
        return {name.partition("/")[2]: archive.read(name) for name in names}


def summary(solution):
    return solution.position, solution.outcome, solution.distance, solution.counts


@pytest.mark.parametrize("name", SOLVED)
def test_a_table_opens_with_the_same_rules(name, tmp_path):
    game, *start = SOLVED[name]
    (tmp_path / "table").write_bytes(stored("tables")[name])
    loaded = cgt.load(tmp_path / "table", game)
    assert summary(loaded) == summary(cgt.solve(game, *start, solver="minimax"))
    assert loaded.solver == "saved"


def test_a_pickled_object_equals_a_new_one():
    pickles = stored("objects")
    assert pickles.keys() == specimens().keys()
    for name, new in specimens().items():
        old = pickle.loads(pickles[name])
        assert (type(old), repr(old), str(old)) == (type(new), repr(new), str(new))
        assert old == new or type(new).__eq__ is object.__eq__


def test_a_pickled_game_plays_as_a_new_one():
    for name, data in stored("games").items():
        game, *start = SOLVED[name]
        assert summary(cgt.solve(pickle.loads(data), *start)) == summary(cgt.solve(game, *start))
    for game in SCORING:
        assert cgt.margin(pickle.loads(stored("objects")[type(game).__name__])) == cgt.margin(game)


def test_a_pickled_margin_keeps_its_line():
    old, new = pickle.loads(stored("objects")["Margin"]), specimens()["Margin"]
    assert (old.best_move, list(old.line())) == (new.best_move, list(new.line()))


def test_a_pickled_class_or_function_is_the_public_one():
    pickles = stored("names")
    assert {name: pickle.loads(data) for name, data in pickles.items()} == {
        name: PUBLIC[name] for name in pickles
    }


def test_pickles_open_before_cgt_is_imported(python):
    data = [stored("objects")[name] for name in ("Kayles", "Value")]
    printed = python(f"import pickle; print(*map(pickle.loads, {data!r}))")
    assert printed == f"{specimens()['Kayles']} {specimens()['Value']}"


def write_archive():
    with zipfile.ZipFile(ARCHIVE, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, (game, *start) in SOLVED.items():
            with tempfile.TemporaryDirectory() as folder:
                cgt.save(cgt.solve(game, *start), Path(folder, "table"))
                archive.write(Path(folder, "table"), f"tables/{name}")
            if name != "subclass":  # It is pickled after use, with whatever it has cached.
                archive.writestr(f"games/{name}", pickle.dumps(game))
        for folder, things in (("objects", specimens()), ("names", PUBLIC)):
            for name, thing in things.items():
                archive.writestr(f"{folder}/{name}", pickle.dumps(thing))


if __name__ == "__main__":
    write_archive()
