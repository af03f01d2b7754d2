import pytest

import cgt
from cgt.games import TicTacToe
from cgt.solvers import PathCounter

from rulebook import TakeAway, strip

RING = {"a": ["b"], "b": ["c", "end"], "c": ["b"], "end": []}.get


def test_tic_tac_toe_as_in_oeis_a061526():
    counts = cgt.count_paths(TicTacToe())
    assert (counts.total, counts.first, counts.second) == (255_168, 131_184, 77_904)
    assert counts.by_length == {5: 1440, 6: 5328, 7: 47952, 8: 72576, 9: 127872}


def test_counts_are_big_integers():
    a, b = 1, 1
    for _ in range(500):
        a, b = b, a + b
    assert cgt.count_paths(TakeAway((1, 2)), 500).total == a


def test_a_sum_has_the_moves_of_each_copy():
    assert cgt.count_paths(strip, cgt.Sum(2, 2)).by_length == {2: 2}


def test_max_length_bounds_an_endless_game():
    assert cgt.count_paths(lambda n: [n + 1, 0] if n else [], 1, max_length=9).total == 9


@pytest.mark.parametrize(
    "call",
    [cgt.grundy, cgt.count_paths, lambda *given: cgt.count_paths(*given, visit=id)],
)
def test_a_cycle_is_shown(call):
    with pytest.raises(cgt.CycleError, match="'b' -> 'c' -> 'b'") as caught:
        call(RING, "a")
    assert caught.value.cycle == ("b", "c", "b")


def test_first_visit_marks_by_the_key_and_never_marks_an_ending():
    graph = {"a": ["b", "c"], "b": ["c", "end"], "c": ["end", "end"], "end": []}.get
    steps = []
    counts = cgt.count_paths(graph, "a", mode="first-visit", key=lambda p, _: p, visit=steps.append)
    assert [(step.position, step.depth) for step in steps] == [
        ("a", 0), ("b", 1), ("c", 2), ("end", 3), ("end", 3), ("end", 2),
    ]  # fmt: skip
    assert (counts.first, counts.second) == (2, 1)
    assert cgt.count_paths(graph, "a", mode="first-visit").total == 5


@pytest.mark.parametrize("options", [{"mode": "some"}, {"max_length": -1}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        PathCounter(**options)
