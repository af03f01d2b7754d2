"""Moves give the same game whether they are finished at once or listed first."""

import dataclasses

import pytest

import cgt


class OnePlace(cgt.Game):
    def start(self):
        return 5, 6, 7

    def moves(self, heaps):
        for place, heap in zip(range(len(heaps) + min(heaps)), heaps, strict=False):
            for left in range(heap):
                new = list(heaps)
                new[place] = left
                yield tuple(new)

    def canonical(self, heaps):
        return tuple(sorted(heaps))


class ManyPlaces(OnePlace):
    def moves(self, heaps):
        a, b, c = heaps
        yield from ((left, b, c) for left in range(a))
        if c:
            yield a, b, c - 1
        if a and b:
            yield a - 1, b - 1, c


class CheapToFinish(cgt.Game):
    start, moves = ManyPlaces.start, ManyPlaces.moves


@dataclasses.dataclass(unsafe_hash=True)
class Pile:
    size: int


class ChangedLater(cgt.Game):
    def start(self):
        return Pile(20)

    def moves(self, pile):
        shared = Pile(pile.size)

        def smaller():
            shared.size -= 1
            return shared

        return [smaller() for _ in range(min(3, pile.size))]


@pytest.mark.parametrize("game", [OnePlace(), ManyPlaces(), CheapToFinish(), ChangedLater()])
def test_the_interpreter_agrees(game):
    compiled, interpreted = (cgt.solve(game, solver=s) for s in ("compiled", "minimax"))
    assert (compiled.distance, compiled.counts) == (interpreted.distance, interpreted.counts)
