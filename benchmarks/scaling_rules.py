"""Games whose size is one number, for ``scaling.py``. They are written as a user would."""

import math
import random

from rules import take_away

import cgt


def squares(heap):
    return [heap - root * root for root in range(1, math.isqrt(heap) + 1)]


def named_squares(position):
    """Subtract a square, with a position that cannot index an array."""
    name, heap = position
    return [(name, left) for left in squares(heap)]


def wide(heap):
    """Take any number. The moves are as many as the square of the positions."""
    return list(range(heap - 1, -1, -1))


def looping(heap):
    """Take 1, 3 or 4, or now and then put one back."""
    return [*take_away(heap), heap + 1] if heap % 7 == 3 else list(take_away(heap))


def halving(heap):
    """Take one or two, or split the heap in the middle."""
    if heap < 2:
        return [0] * heap
    return [heap - 1, heap - 2, cgt.Sum(heap // 2, heap - 1 - heap // 2)]


class Tolls(cgt.ScoringGame):
    def moves(self, heap):
        return take_away(heap)

    def gain(self, heap, move):
        return heap * move % 5


class WideTolls(Tolls):
    def moves(self, heap):
        return squares(heap)


class OneTier(cgt.Game):
    def moves(self, heap):
        return take_away(heap)

    def tier(self, heap):
        return 0


class Tiers(cgt.Game):
    """Forty moves on a ring. A start beyond the ring has the options of one that is on it."""

    def __init__(self, places):
        self.places = places

    def moves(self, position):
        ply, place = position
        return [(ply + 1, (3 * place + step) % self.places) for step in range(3) if ply < 40]

    def tier(self, position):
        return position[0]


class Heaps(cgt.games.HeapGame):
    def moves(self, heap):
        return take_away(heap)


def heaps(count, largest=1000):
    """Return so many heaps, the same each time."""
    choose = random.Random(count)
    return tuple(choose.randint(1, largest) for _ in range(count))


def path(count):
    return [(vertex, vertex + 1) for vertex in range(count)]
