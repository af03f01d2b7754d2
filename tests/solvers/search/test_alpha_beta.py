import pytest
from hypothesis import given, settings

import cgt
from cgt import Outcome, games
from cgt.solvers import AlphaBeta
from cgt.solvers.policy import Startup
from cgt.solvers.search import alpha_beta

import oracle
import rulebook


@pytest.fixture(params=[10**9, -1], ids=["interpreted", "compiled"], scope="module", autouse=True)
def _either_way(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alpha_beta, "_STARTUP", Startup(request.param, request.param))
        yield


@settings(max_examples=25)
@given(oracle.boards(acyclic=True) | oracle.boards())
def test_it_is_right_or_else_shows_a_cycle(board):
    for misere in (False, True):
        game = cgt.misere(board) if misere else board
        for vertex, (outcome, _) in oracle.verdicts(board, misere).items():
            try:
                assert cgt.solve(game, vertex, solver="alpha-beta").outcome is outcome
            except cgt.CycleError as error:
                cycle = error.cycle
                assert all(b in board.options(a) for a, b in zip(cycle, cycle[1:], strict=False))  # noqa: RUF007


@pytest.mark.parametrize("size", [None, 4096])
@pytest.mark.parametrize(
    "game", [games.MNKGame(3, 4, 3), rulebook.DotsAndBoxes(), games.ConnectFour(4, 3)], ids=type
)
def test_it_agrees_with_minimax_whatever_its_table(game, size):
    found, expected = cgt.solve(game, solver=AlphaBeta(table_size=size)), cgt.solve(game)
    for position in [found.position, *found.line()]:
        assert found.at(position).winning_moves == expected.at(position).winning_moves
        assert found.at(position).outcome is expected.at(position).outcome


def test_a_long_game_needs_no_stack():
    assert cgt.solve(rulebook.countdown, 30_001, solver="alpha-beta").outcome is Outcome.WIN


def test_a_cycle_is_refused():
    with pytest.raises(cgt.CycleError, match="use minimax"):
        cgt.solve(games.HandGame(10), solver="alpha-beta")


def test_rules_that_do_not_compile():
    assert cgt.solve(rulebook.strip, 9, solver="alpha-beta").outcome is Outcome.LOSS


def test_limits():
    with pytest.raises(cgt.LimitError):
        cgt.solve(games.ConnectFour(), solver="alpha-beta", limits=cgt.Limits(positions=20_000))
