import itertools

import pytest

import cgt
from cgt import Outcome, games

import rulebook


class Unfolded(games.ConnectFour):
    def canonical(self, board):
        return board


@pytest.mark.parametrize(("columns", "rows", "positions"), [(4, 4, 161_029), (4, 5, 1_706_255)])
def test_connect_four(columns, rows, positions):  # John Tromp's counts.
    solution = cgt.solve(Unfolded(columns, rows), solver="compiled")
    assert (solution.outcome, sum(solution.counts.values())) == (Outcome.DRAW, positions)


def test_connect_four_agrees_with_rules_written_another_way():
    ours, theirs = (cgt.solve(kind(5, 3)) for kind in (Unfolded, rulebook.ConnectFour))
    assert ours.counts == theirs.counts
    with pytest.raises(cgt.PositionError, match="column 0 cannot be played"):
        games.ConnectFour(2, 2).after([0, 0, 0])


def test_tic_tac_toe_is_an_mnk_game():
    assert cgt.solve(games.MNKGame(3, 3, 3)).counts == cgt.solve(games.TicTacToe()).counts
    assert cgt.count_paths(games.MNKGame(3, 3, 3)).total == 255_168


@pytest.mark.parametrize(
    ("rollover", "may_empty", "counts"),
    [
        (True, False, (25, 17, 162)),
        (True, True, (72, 35, 100)),
        (False, False, (42, 18, 111)),
        (False, True, (120, 61, 10)),
    ],
)
def test_chopsticks(rollover, may_empty, counts):
    solution = cgt.solve(games.Chopsticks(rollover=rollover, split_may_empty=may_empty))
    assert tuple(solution.counts[outcome] for outcome in Outcome) == counts


def test_mu_torere():
    game = games.MuTorere()
    # By Burnside's lemma there are 8 classes with the centre empty, and 19 with each stone in it.
    boards = set(itertools.permutations(game.start()[:-1]))
    assert len({game.canonical((*board, 1)) for board in boards}) == 8 + 2 * 19
    assert len(list(game.moves(game.start()))) == 2  # Only the two outer stones may begin.


@pytest.mark.parametrize(
    ("pits", "margins"),
    [(1, [0, -2, 6, -2, 2, 0]), (2, [2, -2, -2, -10, 6, 8]), (3, [0, 4, 2]), (4, [2])],
)
def test_kalah(pits, margins):
    assert [cgt.margin(games.Kalah(pits, seeds)) for seeds, _ in enumerate(margins, 1)] == margins


def test_dots_and_boxes():
    assert [cgt.margin(games.DotsAndBoxes(rows, 2)) for rows in (1, 2)] == [0, 2]
