"""Hints that number a game's positions, and make its moves backwards."""

import logging

import attrs
import pytest

import cgt
from cgt.native.whole import dense, density, edges, unmoves
from cgt.solvers import Compiled

from comparing import assert_same


@attrs.frozen
class Rings(cgt.Hints, cgt.Game):
    """Two counters go round a ring, and it is all one which is which. A 5 earns another turn."""

    size: int = 41

    def start(self):
        return 1, 2, "a"

    def moves(self, position):
        x, y, seat = position
        for step in (2, 5, 5):
            after = seat if step == 5 else "b" if seat == "a" else "a"
            yield (x + step) % self.size, y, after
            yield x, (y + step) % self.size, after

    def result(self, position):
        x, y, _ = position
        if x * y % 29 == 5:
            return cgt.Outcome.DRAW
        return cgt.Outcome.LOSS if (x + y) % self.size < 2 else None

    def player(self, position):
        return int(position[2] == "b")

    def canonical(self, position):
        x, y, seat = position
        return min(x, y), max(x, y), seat

    def rank(self, position):
        return 2 * (position[0] * self.size + position[1]) + self.player(position)

    def unrank(self, rank):
        return rank // 2 // self.size, rank // 2 % self.size, "ab"[rank % 2]

    def rank_count(self):
        return 2 * self.size**2


class BothWays(Rings):
    def unmoves(self, position):
        x, y, seat = position
        for step in (2, 5):
            before = seat if step == 5 else "b" if seat == "a" else "a"
            yield (x - step) % self.size, y, before
            yield x, (y - step) % self.size, before


@pytest.fixture(autouse=True)
def _all_is_large(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "cgt")
    monkeypatch.setattr(density, "_FEWEST_POSITIONS", 8)
    monkeypatch.setattr(dense, "_FEWEST_TO_SHARE", 16)
    monkeypatch.setattr("cgt.native.whole.crew._MOST_EDGES", 64)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("game", [Rings(), BothWays(), cgt.misere(BothWays())], ids=repr)
def test_ranks_give_the_same_answers(game, threads, caplog, tmp_path):
    solution = cgt.solve(game, solver=Compiled(threads=threads))
    assert "indexes an array of 3,362 cells" in caplog.text
    assert_same(solution, game)
    cgt.save(solution, tmp_path / "table")
    assert_same(cgt.load(tmp_path / "table", game), game, 5)


@pytest.mark.parametrize(("limit", "value"), [("_MOST_MOVES", 3), ("_DEEP", 2)])
def test_moves_backwards_leave_no_edges_to_keep_unless_unsuited(limit, value, monkeypatch):
    logs, enter = [], edges.EdgeLog.__enter__
    monkeypatch.setattr(edges.EdgeLog, "__enter__", lambda log: logs.append(log) or enter(log))
    cgt.solve(BothWays(), solver="compiled")
    assert len(logs) == 1  # That of the first few positions, before the array is made.
    monkeypatch.setattr(unmoves, limit, value)
    assert_same(cgt.solve(BothWays(), solver="compiled"), BothWays(), 5)
    assert len(logs) == 3


class Forgetful(BothWays):
    def unmoves(self, position):
        return [one for one in super().unmoves(position) if one[0] != 7]


class Fanciful(BothWays):
    def unmoves(self, position):
        return [*super().unmoves(position), (1, 2, "a")]


class Colliding(Rings):
    def rank(self, position):
        return super().rank(position) // 2 * 2


class Overflowing(Rings):
    def rank_count(self):
        return 2000


class Incomplete(cgt.Hints, cgt.Game):
    def start(self):
        return 3

    def moves(self, n):
        return range(n)

    def unmoves(self, n):
        return range(n + 1, 4)


@pytest.mark.parametrize(
    ("game", "when_checked", "when_solved"),
    [
        (Forgetful(), "leaves it out", "does not give exactly"),
        (Fanciful(), "has no move to it", "does not give exactly"),
        (Colliding(), "but unrank", "but unrank"),
        (Overflowing(), "which is 1,999", "which is 1,999"),
        (Incomplete(), r"unmoves() but not rank()", "but not rank"),
    ],
)
def test_wrong_hints_are_errors(game, when_checked, when_solved):
    (problem,) = cgt.check_rules(game)
    assert problem.kind == "hint"
    assert when_checked in problem.message
    with pytest.raises(cgt.RulesError, match=when_solved):
        cgt.solve(game, solver="compiled")


def test_an_error_in_a_hint_names_the_position():
    class Raising(BothWays):
        def unmoves(self, position):
            return super().unmoves(position) if 1 // (position[1] - 20) < 2 else []

    with pytest.raises(ZeroDivisionError) as caught:
        cgt.solve(Raising(), solver="compiled")
    assert ", 20, " in caught.value.__notes__[0]


def test_right_hints_pass():
    assert not cgt.check_rules(BothWays())


def test_a_subclass_with_other_rules_loses_them():
    class Shorter(BothWays):
        def moves(self, position):
            return list(super().moves(position))[:2]

    assert_same(cgt.solve(Shorter(), solver="compiled"), Shorter(), 5)
    assert not cgt.check_rules(Shorter())


def test_hints_that_do_not_compile_are_done_without(caplog):
    class Exotic(Rings):
        def rank(self, position):
            return int(float(super().rank(position)) ** 1.0)

    assert_same(cgt.solve(Exotic(), solver="compiled"), Exotic(), 5)
    assert "does not go by ranks" in caplog.text
