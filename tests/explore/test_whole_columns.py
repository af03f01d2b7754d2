"""Long tables, whose columns are made at once."""

import itertools
import logging
import math
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgt
from cgt import Outcome, Sum, games
from cgt.explore import columns, whole_columns

import oracle

SOLVED = ["outcome", "distance", "best_move", "winning_moves"]


@pytest.fixture(autouse=True, scope="module")
def _every_table_is_long():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "_MANY_ROWS", 1)
        patch.setattr(whole_columns, "_BATCH", 4)
        patch.setattr("cgt.solvers.policy.Startup.seconds", math.inf)
        yield


def take_away(heap):
    return [heap - amount for amount in (1, 3, 4) if amount <= heap]


def rows_of(board):
    vertices = range(len(board.edges))
    return st.permutations(vertices) | st.lists(st.sampled_from(vertices), min_size=1)


def least_hooks(board):
    """Return the game without the hooks that it makes no use of."""
    used = {"result": any(board.results), "player": board.players[0] is not None}
    return SimpleNamespace(moves=board.moves, **{n: getattr(board, n) for n in used if used[n]})


@settings(max_examples=200)
@given(oracle.boards(acyclic=True) | oracle.boards(), st.booleans(), st.data())
def test_solutions_against_the_oracle(board, misere, data):
    known, rows, game = (
        oracle.verdicts(board, misere),
        data.draw(rows_of(board)),
        least_hooks(board),
    )
    for row in cgt.table(cgt.misere(game) if misere else game, rows, SOLVED):
        vertex, moves = row["position"], board.options(row["position"])
        outcome, distance = known[vertex]
        keeping = [one for one in moves if oracle.worth(board, known, vertex, one) is outcome]
        best = [one for one in keeping if distance is None or known[one][1] == distance - 1]
        assert (row["outcome"], row["distance"]) == (outcome, distance)
        assert row["best_move"] == (best[0] if best else None)
        assert row["winning_moves"] == tuple(sorted({*keeping}) if outcome is Outcome.WIN else ())


@given(oracle.boards(acyclic=True, normal=True), st.data())
def test_grundy_values_against_the_oracle(board, data):
    rows, grundy = data.draw(rows_of(board)), oracle.grundy_function(board.options)
    assert cgt.table(least_hooks(board), rows, "grundy")["grundy"] == list(map(grundy, rows))


@given(oracle.boards(acyclic=True), st.data())
def test_margins_against_the_oracle(board, data):
    def gain(vertex, move):
        return (3 * vertex + move) % 4 - 1

    board.results = (None,) * len(board.edges)
    game = SimpleNamespace(moves=board.moves, player=board.player, gain=gain)
    rows = data.draw(rows_of(board))
    for vertex, margin in zip(rows, cgt.table(game, rows)["margin"], strict=True):
        assert margin._score == oracle.scores(board, gain)(vertex)
        assert list(margin.line()) == list(cgt.margin(game, vertex).line())


class Folded(cgt.Game):
    def moves(self, pair):
        return games.Wythoff().moves(pair)

    def canonical(self, pair):
        return min(pair), max(pair)


class Evens(cgt.Formula):
    def grundy(self, heap):
        return None if heap % 2 else heap % 4


class HalfKnown(cgt.Game):
    def moves(self, heap):
        return games.Bash(3).moves(heap)

    def formula(self):
        return Evens()


PAIRS = list(itertools.product(range(6), repeat=2))


@pytest.mark.parametrize(
    ("game", "rows"),
    [
        (games.Bash(3), range(20)),
        (games.Kayles(), range(9)),
        (games.Wythoff(), PAIRS),
        (Folded(), PAIRS),
        (HalfKnown(), range(20)),
        (take_away, [5, Sum(1, 2), Sum(), 7]),
        (take_away, [90, 80]),
        (lambda n: [Sum(left, n - 2 - left) for left in range(n - 1)], range(9)),
        (cgt.no_repeats(lambda n: [(n + 1) % 4, (n + 2) % 4]), range(4)),
    ],
)
def test_they_are_what_the_cells_would_be(monkeypatch, game, rows):
    wanted = [[*SOLVED, "grundy", repr], ["outcome"], ["value", "outcome_class", "mean"]]
    at_once = [list(cgt.table(game, rows, names)) for names in wanted]
    monkeypatch.setattr(columns, "_MANY_ROWS", math.inf)
    assert at_once == [list(cgt.table(game, rows, names)) for names in wanted]


@pytest.mark.parametrize("column", ["outcome", "grundy"])
@pytest.mark.parametrize("rows", [range(300), range(300, 0, -1), range(2, 300)])
def test_a_row_is_expanded_about_once(column, rows):
    asked = []
    cgt.table(lambda heap: asked.append(heap) or take_away(heap), rows, column)
    assert len(asked) < 310


def test_a_cycle_among_heaps_is_left_to_listing():
    def moves(heap):
        return [heap - 1, heap] if heap % 2 else [heap - 1] if heap else []

    outcomes = cgt.table(moves, range(40))["outcome"]
    assert outcomes == [cgt.solve(moves, heap, solver="minimax").outcome for heap in range(40)]
    with pytest.raises(cgt.CycleError):
        cgt.table(moves, range(40), "grundy")


@pytest.mark.parametrize("column", ["outcome", "grundy"])
def test_dear_rows_go_to_machine_code(monkeypatch, caplog, column):
    caplog.set_level(logging.DEBUG, "cgt")
    monkeypatch.setattr("cgt.solvers.policy.Startup.seconds", -1)
    found = cgt.table(take_away, range(200), column)[column]
    assert "machine code will be quicker" in caplog.text
    assert "cell by cell" not in caplog.text
    assert found == cgt.table(games.Subtraction([1, 3, 4]), range(200), column)[column]


def test_pairs_are_read_from_machine_code(monkeypatch):
    def moves(pair):
        a, b = pair
        return [(left, b) for left in range(a)] + [(a, left) for left in range(b)]

    monkeypatch.setattr("cgt.solvers.policy.Startup.seconds", -1)
    rows = list(itertools.product(range(7), range(23)))
    assert cgt.table(moves, rows, "grundy")["grundy"] == [a ^ b for a, b in rows]


@pytest.mark.parametrize("column", ["outcome", "grundy"])
def test_errors_name_the_row(column):
    with pytest.raises(ZeroDivisionError) as caught:
        cgt.table(lambda heap: take_away(heap + 0 // (heap - 7)), range(20), column)
    assert "at position 7" in caught.value.__notes__[0]
    with pytest.raises(cgt.PositionError, match="-1"):
        cgt.table(games.Bash(2), [1, -1, 2], column)
    with pytest.raises(cgt.PositionError, match="not hashable"):
        cgt.table(take_away, [1, [2], 3], column)
    limits = cgt.Limits(positions=99)
    with pytest.raises(cgt.LimitError, match="ever end"):
        cgt.table(lambda heap: itertools.repeat(0) if heap else [], range(5), column, limits=limits)
