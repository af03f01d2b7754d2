"""Endless games end in LimitError, and an interrupted search leaves everything usable."""

import signal
import subprocess
import sys
import textwrap

import pytest

import cgt
from cgt import Limits

from rulebook import TakeAway, countdown


def endless_game(n):
    return [n + 1]


def endless_moves(n):
    while True:
        n += 1
        yield n


def the_same_move_for_ever(n):
    while n:
        yield 0


def _solver(name):
    return lambda game, position, **options: cgt.solve(game, position, solver=name, **options)


def _counter(mode):
    return lambda game, position, **options: cgt.count_paths(game, position, mode=mode, **options)


CALLS = {
    **{str(name): _solver(name) for name in (None, "minimax", "grundy", "compiled")},
    **{mode: _counter(mode) for mode in ("all", "simple", "first-visit")},
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@every_call
@pytest.mark.parametrize("rules", [endless_game, endless_moves, the_same_move_for_ever])
@pytest.mark.parametrize(
    "limits", [Limits(positions=500), Limits(seconds=0.05), Limits(memory=20_000_000)], ids=repr
)
def test_what_is_endless_meets_a_limit(call, rules, limits):
    with pytest.raises(cgt.LimitError):
        call(rules, 1, limits=limits)


@every_call
def test_the_position_limit_is_exact(call):
    call(countdown, 99, limits=Limits(positions=100))
    with pytest.raises(cgt.LimitError, match="100 positions"):
        call(countdown, 100, limits=Limits(positions=100))


@every_call
def test_progress_ends_with_the_total(call):
    reports = []
    call(countdown, 999, progress=reports.append)
    assert reports[-1].positions == 1000


def test_no_move_is_begun_after_the_deadline(monkeypatch):
    clock = [1.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])

    def turning_slow(n):
        clock[0] += n > 20_000
        return [n + 1]

    with pytest.raises(cgt.LimitError):
        cgt.solve(turning_slow, 0, solver="minimax", limits=Limits(seconds=2.5))
    assert clock == [4]


def test_the_bar_goes_to_standard_error(capsys):
    cgt.solve(countdown, 999, progress=True)
    printed = capsys.readouterr()
    assert (printed.out, "positions" in printed.err) == ("", True)


def test_what_is_worked_out_later_keeps_the_limits():
    solution = cgt.solve(cgt.games.Nim(), (10**30, 5), limits=Limits(positions=1000))
    with pytest.raises(cgt.LimitError):
        _ = solution.distance
    assert solution.best_move == (5, 5)


@pytest.mark.parametrize("solver", [None, "minimax", "grundy", "compiled"])
def test_a_solution_outlives_a_question_that_was_cut_short(solver):
    solution = cgt.solve(TakeAway((1, 2)), 10, solver=solver, limits=Limits(positions=5000))
    with pytest.raises(cgt.LimitError):
        solution.at(9000)
    # The default may search for one answer and list for the next, and the two share no work.
    heaps = (9, 3000) if solver is None else (9, 3000, 6000, 9000)
    assert [solution.at(n).distance for n in heaps] == [2 * n // 3 for n in heaps]


@pytest.mark.parametrize("limits", [{"positions": -1}, {"seconds": float("nan")}, {"memory": "1G"}])
def test_limits_that_make_no_sense(limits):
    with pytest.raises((TypeError, ValueError), match=next(iter(limits))):
        Limits(**limits)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a working RLIMIT_AS")
@pytest.mark.parametrize(
    "rules", ["lambda n: [n + 1]", "lambda n: itertools.count()", "lambda n: [0] * 10**10"]
)
def test_under_ulimit(python, rules):
    script = f"""
        import itertools, resource
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
        import cgt
        try:
            cgt.solve({rules}, 0)
        except cgt.LimitError as error:
            print(type(error).__name__)
    """
    assert python(textwrap.dedent(script)) == "LimitError"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("solver", ["minimax", "compiled"])
def test_ctrl_c_leaves_the_game_and_its_table_usable(solver, tmp_path):
    script = f"""
        import cgt, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def moves(n):
            return [n + 1, n + 2] if n > 100 else [n - 1] if n else []
        def progress(report):
            if report.positions > 1000:
                print("busy", flush=True)
        solution = cgt.solve(moves, 50, solver={solver!r}, progress=progress)
        try:
            solution.at(101)
        except KeyboardInterrupt:
            print(solution.at(100).distance, cgt.solve(moves, 7, solver={solver!r}).distance)
    """
    (tmp_path / "long.py").write_text(textwrap.dedent(script))
    command = [sys.executable, tmp_path / "long.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "busy\n"
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().splitlines()[-1] == "100 7"
