"""A miscompilation is staged by translating other rules than those that the interpreter runs."""

import attrs
import pytest

import cgt
from cgt.native.encoding import audit, translation
from cgt.solvers import Budget, Compiled

SIDE = 60


def walk(position):
    x, y = position
    if x < SIDE:
        yield x + 1, y
    if y < SIDE:
        yield x, y + 1


def lacks_a_move(position):
    return list(walk(position))[:1]


def repeats_a_move(position):
    return list(walk(position)) + list(walk(position))[:1]


def goes_wrong_late(position):
    x, y = position
    return [] if x + y > 2 * SIDE - 31 else list(walk(position))


def in_another_order(position):
    return list(walk(position))[::-1]


class Tiered(cgt.Game):
    def moves(self, position):
        return walk(position)

    def tier(self, position):
        return sum(position) // 2


@pytest.fixture
def miscompile(monkeypatch):
    def stage(**wrong):
        real = translation.Translator
        monkeypatch.setattr(
            translation, "Translator", lambda asked, poll: real(attrs.evolve(asked, **wrong), poll)
        )

    return stage


def assert_caught(solution, caplog):
    assert solution.outcome is cgt.Outcome.LOSS  # Every play lasts 2 * SIDE plies.
    (warning,) = [record for record in caplog.records if record.levelname == "WARNING"]
    assert "disagree about position" in warning.getMessage()
    assert __file__ in warning.getMessage()


@pytest.mark.usefixtures("_compile_at_once")
@pytest.mark.parametrize("game", [walk, Tiered()], ids=["whole", "tiers"])
@pytest.mark.parametrize("solver", [None, "compiled", "alpha-beta"])
def test_every_engine_is_audited(game, solver, miscompile, caplog):
    miscompile(hook=lacks_a_move)
    solution = cgt.solve(game, (0, 0), solver=solver)
    assert_caught(solution, caplog)
    assert solution.solver != "compiled"
    assert sum(solution.counts.values()) == (SIDE + 1) ** 2


@pytest.mark.parametrize(
    "wrong",
    [{"hook": repeats_a_move}, {"result": lambda p: cgt.Outcome.WIN}, {"player": lambda p: 0}],
    ids=["moves", "ending", "turn"],
)
def test_all_of_the_answer_is_compared(wrong, miscompile, caplog):
    miscompile(**wrong)
    assert_caught(cgt.solve(walk, (0, 0), solver="compiled"), caplog)


def test_the_order_of_the_moves_is_no_fault(miscompile):
    miscompile(hook=in_another_order)
    assert cgt.solve(walk, (0, 0), solver="compiled").solver == "compiled"


@pytest.mark.parametrize("game", [walk, Tiered()], ids=["whole", "tiers"])
def test_the_end_of_a_run_is_audited_too(game, miscompile, caplog, monkeypatch):
    monkeypatch.setattr(audit.AuditClock, "is_due", lambda _: True)
    miscompile(hook=goes_wrong_late)
    assert_caught(cgt.solve(game, (0, 0), solver="compiled"), caplog)


def test_what_was_written_to_a_workdir_is_discarded(miscompile, caplog, monkeypatch, tmp_path):
    monkeypatch.setattr(audit.AuditClock, "is_due", lambda _: True)
    miscompile(hook=goes_wrong_late)
    assert_caught(cgt.solve(Tiered(), (0, 0), solver=Compiled(workdir=tmp_path)), caplog)
    assert not list(tmp_path.glob("*/*"))


def test_the_audit_keeps_to_its_share_and_is_spread_evenly(monkeypatch):
    now, checks = [0.0], []
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    clock = audit.AuditClock(Budget())
    while now[0] < 100:
        now[0] += 0.05
        while clock.is_due():
            with clock.timing():
                checks.append(now[0])
                now[0] += 0.002
    assert 1 < len(checks) * 0.002 <= 2
    assert {int(when) for when in checks} >= {0, *range(5, 100)}  # The first checks left a debt.
