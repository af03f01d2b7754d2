from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cgt
from cgt import Player, Sum, games, parse

import naive_values as naive


class Trees(cgt.PartizanGame):
    def left_moves(self, tree):
        return tree[0]

    def right_moves(self, tree):
        return tree[1]


def rules(left, right=lambda n: [], **hooks):
    return SimpleNamespace(left_moves=left, right_moves=right, **hooks)


@given(naive.trees, naive.trees, st.sampled_from(Player))
def test_a_sum_is_won_exactly_when_it_can_be(g, h, player):
    sign = 1 if player is Player.LEFT else -1
    total = cgt.value(Trees(), Sum(g, h))
    assert total is naive.value(naive.plus(g, h))
    found = cgt.winning_move([(Trees(), g), naive.value(h)], player=player)
    assert (found is None) == (sign * total <= 0)
    if found:
        index, move = found
        assert (
            sign * (naive.value(move) + naive.value(h) if index == 0 else naive.value(g) + move)
            >= 0
        )


@given(naive.trees)
def test_the_sensible_moves_are_enough(g):
    kept = tuple(cgt.sensible_moves(Trees(), g, player=player) for player in Player)
    assert naive.equal(kept, g)
    assert all(set(some) <= set(every) for some, every in zip(kept, g, strict=True))


def test_an_impartial_game_has_a_nimber():
    assert cgt.value(games.Kayles(), Sum(5, 10**50)) is parse(
        f"*{cgt.grundy(games.Kayles(), Sum(5, 10**50))}"
    )


def test_a_long_game_needs_no_stack():
    assert cgt.value(rules(lambda n: [n - 1] * (n > 0)), 20_000) == 20_000


def test_a_partizan_sum_is_never_xored():
    game = games.Cutcake().alternating()
    assert cgt.solve(game, Sum((1, 2), (1, 2))).outcome is cgt.Outcome.WIN


@pytest.mark.parametrize(
    ("game", "error", "message"),
    [
        (rules(lambda n: [(n + 1) % 3]), cgt.CycleError, "0 -> 1 -> 2 -> 0"),
        (rules(lambda n: [Sum(n, 1)]), cgt.CycleError, "0 -> 0"),
        (rules(lambda n: [], lambda n: None), cgt.RulesError, r"right_moves\(0\) returned None"),
        (rules(lambda n: [[n]]), cgt.RulesError, "not hashable"),
        (rules(lambda n: [n + 1]), cgt.LimitError, "5,000 positions"),
        (rules(lambda n: iter(int, 1)), cgt.LimitError, "does its moves"),
        (rules(lambda n: [1 // n]), ZeroDivisionError, "at position 0"),
        (SimpleNamespace(left_moves=list), cgt.RulesError, "no method right_moves"),
        (rules(lambda n: [], canonical=lambda n: Sum(n, 1)), cgt.RulesError, "a sum of itself"),
        (games.Cutcake, cgt.RulesError, "is a class"),
    ],
)
def test_bad_rules(game, error, message):
    with pytest.raises(error, match=message):
        cgt.value(game, 0, limits=cgt.Limits(positions=5000))


def test_solve_points_to_alternating():
    with pytest.raises(cgt.RulesError, match="alternating"):
        cgt.solve(games.Domineering("2x2"))


def test_a_table_of_boards():
    assert cgt.table(games.Snort, [[(0, 1)]])["value"] == [parse("+-1")]
    assert isinstance(games.Snort([]), cgt.PartizanGame)
    table = cgt.table(games.Domineering, ["2x2", "2x3"], ["value", "mean", "outcome_class"])
    assert table.to_csv().splitlines()[1:] == ["2x2,'+-1,0,N", "2x3,{2|-1/2},3/4,N"]
    assert r"2x2 & ${\pm}1$ & $0$ & N" in table.to_latex()
    assert '"value": "{2|-1/2}", "mean": "3/4"' in table.to_json()


@given(naive.trees, naive.trees, st.sampled_from(Player))
def test_the_sensible_moves_of_a_sum_are_those_of_its_tree(g, h, player):
    def worths(position):
        moves = cgt.sensible_moves(Trees(), position, player=player)
        return {cgt.value(Trees(), move) for move in moves}

    assert worths(Sum(g, h)) == worths(naive.plus(g, h))
