"""Keys tell positions apart exactly, and machine code reads and writes them as Python does."""

import dataclasses
import enum
import random
from typing import NamedTuple

import attrs
import numpy as np
import pytest

import cgt
from cgt.compiler import Codec, transcoder
from cgt.native.encoding.expander import Transcoder
from cgt.solvers import Budget


class Piece(enum.Enum):
    PAWN = "p"
    KING = "k"


class Seat(enum.IntEnum):
    FIRST = 0
    SECOND = 1


class Mark(enum.StrEnum):
    CROSS = "x"
    BOTH = "xo"


class Square(NamedTuple):
    row: int
    column: int


@dataclasses.dataclass(frozen=True)
class State:
    board: object
    turn: object


@attrs.frozen(cache_hash=True)
class Hand:
    cards: object


def some(rng, make, most=6):
    return [make(rng) for _ in range(rng.randrange(most + 1))]


def tree(rng, depth=6):
    return None if not depth or rng.random() < 0.3 else (tree(rng, depth - 1), tree(rng, depth - 1))


def anything(rng, depth=3):
    atoms = [None, Piece.KING, "", "x", "word", rng.randrange(-99, 99), -(2**70), 2**59]
    if not depth or rng.random() < 0.3:
        return rng.choice(atoms)
    parts = some(rng, lambda rng: anything(rng, depth - 1), 3)
    return rng.choice([tuple, frozenset, lambda parts: Hand(tuple(parts))])(parts)


POSITIONS = {
    "integers": lambda rng: (rng.randrange(-9, 9), (rng.getrandbits(63), rng.random() < 0.5)),
    "wide integers": lambda rng: rng.choice([-1, 1]) * rng.getrandbits(rng.randrange(1, 200)),
    "strings": lambda rng: "".join(some(rng, lambda rng: rng.choice("x.o●"), 40)),
    "cells": lambda rng: tuple(rng.choice([None, *Piece, *Mark, Seat.SECOND]) for _ in range(9)),
    "rows": lambda rng: tuple("".join(rng.choices("ab", k=3)) for _ in range(3)),
    "heaps": lambda rng: tuple(some(rng, lambda rng: rng.randrange(300), 12)),
    "sets": lambda rng: frozenset(
        some(rng, lambda rng: Square(rng.randrange(9), rng.randrange(9)))
    ),
    "stacks": lambda rng: (
        tuple(tuple(some(rng, lambda rng: rng.choice("ab"), 2)) for _ in "abcde"),
        0,
    ),
    "records": lambda rng: State(
        Hand(frozenset(some(rng, lambda r: r.randrange(9)))), rng.choice([*Seat])
    ),
    "optional": lambda rng: rng.choice([None, rng.randrange(5), (1, rng.randrange(5))]),
    "trees": tree,
    "anything": anything,
}


def spelling(value):
    """Describe a value with all its types, and without the order of its sets."""
    if isinstance(value, frozenset):
        return sorted(map(repr, map(spelling, value)))
    if isinstance(value, Hand | State):
        return type(value), spelling(getattr(value, "cards", None) or getattr(value, "board", ()))
    return (type(value), [*map(spelling, value)]) if isinstance(value, tuple) else repr(value)


@pytest.mark.parametrize("kind", POSITIONS)
def test_positions_come_back_as_they_were_while_the_codec_grows(kind):
    rng = random.Random(0)
    positions = list(dict.fromkeys(POSITIONS[kind](rng) for _ in range(300)))
    first = codec = Codec.of(positions[:3])
    for count in (10, 40, len(positions)):
        old, codec = codec, codec.widened(positions[:count])
        if codec.keeps_keys_of(old):
            assert [codec.encode(one) for one in positions[:3]] == [*map(old.encode, positions[:3])]
    rows = [codec.encode(position) for position in positions]
    assert len(set(map(tuple, rows))) == len(positions)
    assert [codec.decode(row) for row in rows] == positions
    assert [spelling(codec.decode(row)) for row in rows] == list(map(spelling, positions))
    for old, held in ((first, positions[:3]), (codec, positions)):
        convert = Transcoder(transcoder(old, codec), old.lanes, codec.lanes, Budget())
        converted = convert(np.array([old.encode(one) for one in held], np.uint64))
        assert converted.tolist() == rows[: len(held)]


def test_a_board_of_three_letters_takes_two_bits_a_square():
    codec = Codec.of(["x.o" * 5 + "x", "o" * 16])
    (lane,) = codec.encode("x" * 16)
    assert lane.bit_length() <= 32


@pytest.mark.parametrize(
    "twins",
    [(1, True), ((0, 1), Square(0, 1)), ((0,) * 9, (False,) * 9), ((None, 0), (None, Seat.FIRST))],
)
def test_equal_positions_of_different_types_share_a_key(twins):
    codec = Codec.of(twins[:1]).widened(twins)
    assert codec.encode(twins[0]) == codec.encode(twins[1]) is not None


@dataclasses.dataclass(frozen=True)
class Annotated:
    heap: int
    note: str = dataclasses.field(compare=False)


@pytest.mark.parametrize("position", [1.5, (1, b"x"), object(), Annotated(1, "a"), 2**1024])
def test_what_cannot_be_held_is_refused(position):
    with pytest.raises(cgt.UnsupportedError, match="position"):
        Codec.of([position])


@pytest.mark.parametrize("wrap", [lambda tree: tree, lambda tree: (0, tree)])
def test_learning_can_be_stopped_between_positions(wrap):
    trees = [()]
    for _ in range(200):
        trees.append((trees[-1],))
    polls = []
    Codec.of(map(wrap, trees[:20]), lambda: polls.append("few"))
    Codec.of(map(wrap, trees), lambda: polls.append("many"))
    assert polls.count("many") >= 5 * polls.count("few") > 0
