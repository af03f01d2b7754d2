"""Positions of random shapes reach the rules as they were, and are written back as the same key."""

import random

import pytest

from cgt.compiler import Codec

from differential import assert_agrees, shown
from specimens import HUGE, Card, Colour, Mark, Piece, Point, Rank, Right

# No two of these are equal, so a position's types can always be kept.
ATOMS = [(-3, -1, 2, 70), (None, True, False), ("a", "é", "abc", ""), HUGE, (Rank.HIGH, Mark.CROSS)]
ATOMS += [tuple(Colour), (Right.KING, Right.KING | Right.QUEEN), range(6, 300)]


def random_shape(rng, depth):
    """Return a function that makes values of one random shape."""
    if depth == 0 or rng.random() < 0.15:
        atoms = [atom for some in rng.sample(ATOMS, rng.randint(1, 2)) for atom in some]
        return lambda: rng.choice(atoms)
    a, b, most = random_shape(rng, depth - 1), random_shape(rng, depth - 1), rng.choice((2, 5, 12))

    def tree(level=3):
        return tuple(tree(level - 1) for _ in range(rng.randint(0, 3))) if level else a()

    return rng.choice(
        [
            lambda: (a(), b()),
            lambda: tuple(a() for _ in range(most)),
            lambda: tuple(a() for _ in range(rng.randint(0, most))),
            lambda: frozenset(a() for _ in range(rng.randint(0, most))),
            lambda: "".join(rng.choices("XO.", k=rng.randint(0, 4 * most))),
            lambda: Point("point", a()),
            lambda: Piece(a(), b()),
            lambda: Card(rng.randint(0, 3), a()),
            lambda: rng.choice((a, b))(),
            tree,
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_random_positions(seed):
    make = random_shape(random.Random(seed), 1 + seed % 3)
    inputs = [(make(),) for _ in range(40)]
    codec = Codec.of(inputs[:3]).widened(inputs)
    assert [shown(codec.decode(codec.encode(one))) for one in inputs] == list(map(shown, inputs))
    assert_agrees(lambda position: position, inputs, codec=codec)
