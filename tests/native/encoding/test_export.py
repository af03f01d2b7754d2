"""Positions of every type go from machine code into a table file, and come back."""

import dataclasses
import enum
from typing import NamedTuple

import attrs
import pytest

import cgt
from cgt.storage.trees import Speller, text_of, tree_of


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


class Pile(NamedTuple):
    size: int
    name: str


@dataclasses.dataclass(frozen=True)
class State:
    words: frozenset
    turn: Side
    piles: tuple = ()


@attrs.frozen
class Note:
    zebra: object
    apple: object
    ignored: int = attrs.field(default=0, eq=False)


def moves(state):
    turn = Side.RIGHT if state.turn is Side.LEFT else Side.LEFT
    for word in state.words:
        pile = Pile(len(word), word) if word < "c" else None
        yield State(state.words - {word}, turn, (*state.piles, pile))


def test_a_mixture_is_saved_as_the_interpreter_would_save_it(tmp_path):
    start = State(frozenset({"a", "bb", 'q"é', "d"}), Side.LEFT)
    for solver in ("compiled", "minimax"):
        cgt.save(cgt.solve(moves, start, solver=solver), tmp_path / solver)
    assert (tmp_path / "compiled").stat().st_size == (tmp_path / "minimax").stat().st_size
    loaded = cgt.load(tmp_path / "compiled", moves)
    assert {loaded.at(position).solver for position in loaded.line()} == {"saved"}
    assert cgt.verify(loaded) is None


@pytest.mark.parametrize(
    "position",
    [
        (),
        (True, None, "é\n", b"x", -(2**70), Side.LEFT, Pile(1, "a")),
        State(frozenset({10, 9, "9", (1, 2), frozenset()}), Side.RIGHT, ((), ((),))),
        Note(Note(1, cgt.Sum(2, 1)), frozenset({Note(0, 0, 5)})),
    ],
)
def test_the_quick_spelling_is_the_plain_one(position):
    assert Speller().spell(position) == text_of(tree_of(position))
