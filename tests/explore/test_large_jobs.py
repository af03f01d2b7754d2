"""Tables and checks whose rows are small, but add up to a job for machine code."""

import itertools
import logging

import pytest

import cgt
from cgt import games
from cgt.core.rules import Rules
from cgt.explore import look_ahead
from cgt.native.encoding.audit import AuditClock
from cgt.native.grundy import dense

KNOWN = games.Subtraction([1, 3, 4])


def take_away(heap):
    return [heap - amount for amount in (1, 3, 4) if amount <= heap]


@pytest.fixture(autouse=True)
def _soon_large(monkeypatch, caplog):
    """Change over after 3,000 moves' worth of work, which no one row here comes near."""
    caplog.set_level(logging.DEBUG, "cgt")
    monkeypatch.setattr("cgt.solvers.policy.Startup.seconds", 0.005)
    monkeypatch.setattr(look_ahead, "_SECONDS_BEFORE_LOOKING", 0)


@pytest.mark.parametrize("column", ["grundy", "value", "outcome", "winning_moves"])
def test_columns(caplog, column):
    rows = [*range(1, 4000), 0]
    found = cgt.table(take_away, rows, column)[column]
    assert "using compiled" in caplog.text
    assert "declines: " not in caplog.text.replace("closed-form declines", "")
    assert found == cgt.table(KNOWN, rows, column)[column]


def true_grundy(heap):
    return (0, 1, 0, 1, 2, 3, 2)[heap % 7]


@pytest.mark.parametrize(
    "claim",
    [
        {"grundy": lambda heap: true_grundy(heap) + (heap == 4002)},
        {"losing": lambda heap: true_grundy(heap) == 0 or heap == 4002},
    ],
    ids=["grundy", "losing"],
)
def test_judges(caplog, claim):
    assert cgt.check(take_away, itertools.count(), **claim).position == 4002
    assert "using compiled" in caplog.text


def test_a_fault_in_a_later_row_waits_its_turn():
    def rows():
        yield from range(100)
        raise KeyError

    def fails(batch):
        assert 90 not in batch

    for solve_all in (len, fails):
        coming = look_ahead.look_ahead(rows(), solve_all)
        assert list(itertools.islice(coming, 100)) == list(range(100))
        with pytest.raises(KeyError):
            next(coming)


@pytest.mark.usefixtures("_compile_at_once")
@pytest.mark.parametrize("job", ["table", "check"])
def test_rows_from_wrong_machine_code_are_done_again(monkeypatch, caplog, job):
    def moves(heap):
        return take_away(heap)

    def miscompiled(_, *others, compile=dense.grundy_program):
        return compile(Rules(lambda heap: range(heap)), *others)

    calls = itertools.count()
    monkeypatch.setattr(look_ahead, "_SECONDS_BEFORE_LOOKING", 1000)
    monkeypatch.setattr(dense, "grundy_program", miscompiled)
    monkeypatch.setattr(AuditClock, "is_due", lambda _: next(calls) > 20)
    monkeypatch.setattr("cgt.native.encoding.translation.Translations.recall", lambda *_: None)
    rows = [*range(1, 60), 0]
    if job == "table":
        assert cgt.table(moves, rows, "grundy")["grundy"] == list(map(true_grundy, rows))
    else:
        assert cgt.check(moves, range(9, 60), grundy=lambda heap: heap).position == 9
    assert "disagree" in caplog.text
