import datetime

import pytest

import cgt
from cgt import Outcome
from cgt.core.rules import Rules
from cgt.games import HandGame
from cgt.solvers.retrograde.escalating import EscalatingTable

from rulebook import Chopsticks, ConnectFour, DotsAndBoxes, TakeAway, countdown, nim


def assert_as_minimax(game, *position):
    compiled, minimax = (cgt.solve(game, *position, solver=s) for s in ("compiled", "minimax"))
    assert compiled.solver == "compiled"
    for name in ("outcome", "distance", "counts", "winning_moves", "best_move"):
        assert getattr(compiled, name) == getattr(minimax, name)
    return compiled


def test_connect_four_has_the_positions_that_john_tromp_counted():
    solution = cgt.solve(ConnectFour(4, 4), solver="compiled")
    assert (solution.outcome, sum(solution.counts.values())) == (Outcome.DRAW, 161_029)


@pytest.mark.parametrize(
    ("rollover", "may_empty", "distance", "counts"),
    [
        (True, False, None, [25, 17, 162]),
        (True, True, None, [72, 35, 100]),
        (False, False, None, [42, 18, 111]),
        (False, True, 26, [120, 61, 10]),
    ],
)
def test_chopsticks(rollover, may_empty, distance, counts):
    solution = assert_as_minimax(Chopsticks(rollover, may_empty))
    assert solution.distance == distance
    assert [solution.counts[outcome] for outcome in Outcome] == counts


def test_a_lookup_reports_no_progress():
    reports = []
    solution = cgt.solve(HandGame(4), solver="compiled", progress=reports.append)
    assert sum(solution.counts.values()) == reports[-1].positions == 210


def test_named_tuples_and_extra_turns():
    assert assert_as_minimax(DotsAndBoxes()).outcome is Outcome.DRAW


def test_misere():
    assert assert_as_minimax(cgt.misere(nim), (1, 1, 1)).outcome is Outcome.LOSS


def test_the_empty_position():
    assert assert_as_minimax(nim, ()).distance == 0


@pytest.mark.parametrize("offset", [-50, -(2**63), 2**63 - 60, 2**64, -(10**40), 10**250])
def test_negative_and_wide_positions(offset):
    def moves(n):
        return [n + step for step in (1, 3, 4) if n + step <= offset + 100]

    assert_as_minimax(moves, offset)


def test_keys_of_several_words_are_repacked_as_they_grow():
    def moves(p):
        a, b, c = p
        if abs(a) + b + c < 2**61:
            yield -3 * a, b, c
            yield a, b * 1000, c + 1
            yield a, b, c << 20

    assert_as_minimax(moves, (1, 1, 1))


def test_an_overflow_in_the_middle_of_a_sum_is_not_wrapped():
    def moves(n):
        return [n - 1] if n and (n << 62) * n > 0 else []

    assert assert_as_minimax(moves, 40).distance == 40


def test_more_moves_and_longer_lists_than_the_buffers_begin_with():
    def moves(n):
        return [k + 1 for k in range(100_000)] if n == 0 else []

    assert cgt.solve(moves, 0, solver="compiled").counts[Outcome.LOSS] == 100_000


def test_a_chain_of_a_million_moves():
    assert cgt.solve(countdown, 10**6, solver="compiled").distance == 10**6


def test_at_takes_other_lengths_and_wider_integers():
    assert cgt.solve(nim, (1, 2), solver="compiled").at((1, 2, 3)).outcome is Outcome.LOSS
    solution = cgt.solve(lambda n: [n // 2] if n else [], 5, solver="compiled")
    assert (solution.at(2**100).distance, solution.at(6).distance) == (101, 3)


def test_an_error_deep_in_the_rules_is_the_users_own():
    def moves(n):
        yield n + (1, 1)[n // 500]

    with pytest.raises(IndexError) as caught:
        cgt.solve(moves, 0, solver="compiled")
    assert "position 1000" in caught.value.__notes__[0]


def test_automatic_choice_compiles_a_large_game_and_not_a_small_one(monkeypatch):
    monkeypatch.setattr("cgt.solvers.policy.Escalation._seconds", lambda _: 0.0)  # Moves decide.
    assert cgt.solve(HandGame(10)).solver == "minimax"
    large = cgt.solve(HandGame(30))
    assert large.solver == "compiled"
    assert [large.counts[outcome] for outcome in Outcome] == [15_406, 5_442, 808_604 - 20_848]


@pytest.mark.parametrize("late", [False, True], ids=["at once", "during the search"])
def test_automatic_choice_interprets_what_does_not_compile(late, monkeypatch):
    monkeypatch.setattr("cgt.solvers.policy._MOVES_PER_SECOND", 10)

    def moves(n):
        if late:
            return [n - 1] if n > 0 and (n > 9 or 2 ** (2000 + n)) else []
        return [datetime.timedelta(n - 1).days] if n > 0 else []

    solution = cgt.solve(moves, 500)
    assert (solution.solver, solution.distance) == ("minimax", 500)


def test_many_positions_are_solved_in_one_search(monkeypatch):
    monkeypatch.setattr("cgt.solvers.policy._MOVES_PER_SECOND", 10)
    table = EscalatingTable(Rules(nim), cgt.solvers.Budget())
    heaps = [(a, b) for a in range(12) for b in range(12)]
    losses = [verdict[0] is Outcome.LOSS for verdict in table.verdicts(heaps[::-1])][::-1]
    assert (table.name, losses) == ("compiled", [a == b for a, b in heaps])


def test_at_escalates_too(monkeypatch):
    monkeypatch.setattr("cgt.solvers.policy._MOVES_PER_SECOND", 1000)
    small = cgt.solve(TakeAway((1, 2)), 10)
    large = small.at(30_000)
    assert (small.solver, large.solver, large.distance) == ("minimax", "compiled", 20_000)
    assert (sum(small.counts.values()), sum(large.counts.values())) == (11, 30_001)
