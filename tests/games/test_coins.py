import random

import pytest

import cgt
from cgt import games


@pytest.mark.parametrize("game", [games.MockTurtles(), games.Ruler()], ids=repr)
def test_moves_to_a_value_are_those_of_the_rules(game):
    formula, choose = game.formula(), random.Random(0)
    for _ in range(20):
        heads = frozenset(choose.sample(range(game.first, 19), choose.randrange(5)))
        worths = [(move, formula.grundy(move)) for move in game.moves(heads)]
        for value in range(66):
            expected = [move for move, worth in worths if worth == value]
            assert list(formula.moves_to_value(heads, value)) == expected


@pytest.mark.parametrize("game", [games.MockTurtles(), games.Ruler()], ids=repr)
def test_a_long_row_is_won_without_listing_its_moves(game):
    heads = frozenset({3, 50_001, 70_000})
    assert cgt.grundy(game, cgt.solve(game, heads).best_move) == 0
