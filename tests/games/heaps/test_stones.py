import itertools
import random

import pytest

import cgt
from cgt.games import StoneGame


def naive_moves(heaps):
    for taken, heap in enumerate(heaps):
        ranges = [range(other, other + heap) if other else [0] for other in heaps]
        ranges[taken] = range(heap)
        yield from (move for move in itertools.product(*ranges) if sum(move) < sum(heaps))


def is_paired(heaps):
    return all(heaps.count(heap) % 2 == 0 for heap in heaps if heap)


@pytest.mark.parametrize("count", range(7))
def test_each_move_and_each_winning_move_comes_once(count):
    game, choose = StoneGame(), random.Random(count)
    for _ in range(25):
        heaps = tuple(choose.randrange(4 if count > 4 else 7) for _ in range(count))
        moves = sorted(naive_moves(heaps))
        assert sorted(game.moves(heaps)) == moves
        assert sorted(game.formula().winning_moves(heaps)) == list(filter(is_paired, moves))


def test_many_heaps():
    heaps = tuple(range(1, 4001))
    won = sorted(cgt.solve(StoneGame(), heaps).best_move)
    assert won[::2] == won[1::2]
    assert sum(cgt.solve(StoneGame(), heaps * 2).best_move) == 2 * sum(heaps) - 1
    assert len(cgt.solve(StoneGame(), (1,) * 21).winning_moves) == 21
