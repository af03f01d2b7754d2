"""When the interpreter is left, and what is said when it cannot be."""

import datetime
import inspect
import sys

import pytest

import cgt
from cgt.core.rules import Rules
from cgt.solvers import Budget, policy
from cgt.solvers.policy import Escalation
from cgt.solvers.retrograde.escalating import EscalatingTable

from rulebook import TakeAway


def by_the_calendar(day):
    if day < 400:
        later = datetime.date.fromordinal(day + 1) + datetime.timedelta(0)
        yield later.toordinal()
        yield day + 2


@pytest.fixture
def _impatient(monkeypatch, _compile_at_once):
    monkeypatch.setattr(policy, "_SECONDS_BEFORE_WARNING", 0)


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.usefixtures("_impatient")
@pytest.mark.parametrize("solver", [None, "alpha-beta"])
def test_rules_that_do_not_compile_get_one_warning_with_their_line(solver, caplog):
    solution = cgt.solve(by_the_calendar, 1, solver=solver)
    assert solution.counts == cgt.solve(by_the_calendar, 1, solver="minimax").counts
    (warning,) = warnings_in(caplog)
    line = inspect.getsourcelines(by_the_calendar)[1] + 2
    assert f"{__file__}, line {line}: " in warning
    assert "What compiles" in warning


@pytest.mark.usefixtures("_impatient")
def test_the_warning_offers_processes_only_for_a_solve(caplog):
    cgt.solve(by_the_calendar, 1)
    cgt.grundy(by_the_calendar, 1)
    listed, valued = warnings_in(caplog)
    assert "Minimax(processes=N)" in listed
    assert "Minimax" not in valued


@pytest.mark.usefixtures("_impatient")
def test_a_late_trap_gets_the_warning_too(caplog):
    def moves(n):
        return [n * n + 2] if n.bit_length() < 3000 else []

    assert cgt.solve(moves, 0).solver == "minimax"
    (warning,) = warnings_in(caplog)
    assert f"{__file__}, line " in warning


@pytest.mark.usefixtures("_impatient")
def test_a_missing_extra_is_named(caplog, monkeypatch):
    for package in ("numba", "numpy", "llvmlite", "llvmlite.binding"):
        monkeypatch.setitem(sys.modules, package, None)
    assert cgt.solve(TakeAway((1, 2)), 100).solver == "minimax"
    (warning,) = warnings_in(caplog)
    assert "pip install" in warning
    assert "do not compile" not in warning


@pytest.mark.usefixtures("_compile_at_once")
def test_a_short_search_gets_no_warning(caplog, monkeypatch):
    monkeypatch.setattr(policy, "_SECONDS_BEFORE_WARNING", 3600)
    assert cgt.solve(by_the_calendar, 1).solver == "minimax"
    assert not warnings_in(caplog)


@pytest.mark.usefixtures("_impatient")
def test_the_command_line_shows_the_warning(tmp_path, capsys, monkeypatch):
    from cgt.cli import main

    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "set_int_max_str_digits", lambda _: None)
    rules = tmp_path / "calendar_rules.py"
    rules.write_text(f"import datetime\n{inspect.getsource(by_the_calendar)}")
    assert main(["solve", f"{rules}:by_the_calendar", "1"]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("cgt: warning: ")
    assert "calendar_rules.py, line 4: " in line


def two_heaps(position):
    row, heap = position
    return [(row, less) for less in range(heap)]


@pytest.mark.parametrize(("heap", "solver"), [(3, "minimax"), (100, "compiled")])
def test_questions_add_up_unless_each_is_too_small_to_gain(heap, solver, monkeypatch):
    monkeypatch.setattr(Budget, "_seconds", lambda _: 0.0)  # Only moves are counted.
    table = EscalatingTable(Rules(two_heaps), Budget())
    table.verdict((0, heap))
    assert table.name == "minimax"
    for row in range(200):
        table.verdict((row, heap))
    assert table.name == solver


@pytest.mark.parametrize("solver", ["minimax", "", 3, ["compiled"]])
def test_an_engine_that_does_not_exist(solver):
    with pytest.raises(cgt.UnsupportedError, match="choose 'compiled' or 'interpreted'"):
        Escalation(Budget(), solver)
