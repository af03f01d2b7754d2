"""Deep searches let go of the moves on their stacks."""

import math
import weakref

import pytest
from hypothesis import given

import cgt
from cgt import Sum
from cgt.core.budget import Budget
from cgt.solvers import lightening

import oracle


@pytest.fixture(autouse=True, scope="module")
def _every_stack_is_heavy():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lightening, "_FREE_BYTES", -math.inf)
        patch.setattr(lightening, "_FRAMES_KEPT", 1)
        patch.setattr("cgt.core.budget._LONGEST_STRIDE", 1)
        patch.setattr("cgt.solvers.scoring.negamax._POSITIONS_OF_A_STEP", 1)
        yield


class Moves:
    def __init__(self, heap):
        self.heap = heap

    def __iter__(self):
        yield from (self.heap - taken for taken in (1, 2) if taken <= self.heap)


class Counted(cgt.ScoringGame):
    """Notes how many of the collections that it has returned are held at once."""

    def __init__(self):
        self.held, self.most = weakref.WeakSet(), 0

    def moves(self, heap):
        self.held.add(moves := Moves(heap))
        self.most = max(self.most, len(self.held))
        return moves

    def gain(self, heap, move):
        return 0


def test_few_moves_are_held():
    game = Counted()
    assert cgt.grundy(lambda heap: game.moves(heap), 200, solver="interpreted") == 2
    assert cgt.margin(game, 200, solver="interpreted") == 0
    assert game.most < 10


def test_grundy_values_of_a_game_that_splits():
    def moves(heap):
        return [heap - 1, *(Sum(left, heap - 2 - left) for left in range(heap - 1))] * bool(heap)

    values = []
    for heap in range(40):
        seen = {values[left] ^ values[heap - 2 - left] for left in range(heap - 1)} | {*values[-1:]}
        values.append(min({*range(99)} - seen))
    assert [cgt.grundy(moves, heap, solver="interpreted") for heap in range(40)] == values


@given(oracle.boards(acyclic=True, normal=True, largest=14))
def test_random_graphs(board):
    last = len(board.edges) - 1
    expected = oracle.grundy_function(board.options)(last)
    assert cgt.grundy(board, last, solver="interpreted") == expected


def test_margins():
    class Tolls(Counted):
        def gain(self, heap, move):
            return heap * move % 5

    margins = [0]
    for heap in range(1, 40):
        margins.append(max(heap * move % 5 - margins[move] for move in Moves(heap)))
    assert [cgt.margin(Tolls(), heap, solver="interpreted") for heap in range(40)] == margins


def test_a_frame_is_lightened_once():
    stack, lightened = [[depth] for depth in range(5)], []
    lightener = lightening.Lightener(Budget(), stack)
    for depth in (5, 2):
        stack[depth:] = [[new] for new in range(depth, 6)]
        lightener.lighten(0, lambda frame: lightened.append(frame[0]) or [*frame])
    assert lightened == [0, 1, 2, 3, 4, 2, 3, 4]
