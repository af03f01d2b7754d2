"""Timing, and reporting a figure against its target."""

import gc
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


def fastest(*calls, rounds=5):
    """Return each call's best time, taking turns so that a busy spell hits them all alike."""
    times, answers = [[] for _ in calls], []
    for _ in range(rounds):
        for call, record in zip(calls, times, strict=True):
            gc.collect()
            start = time.perf_counter()
            answers.append(call())
            record.append(time.perf_counter() - start)
    assert all(answer == answers[0] for answer in answers), answers
    return [min(record) for record in times]


def timed(function, *arguments, **options):
    """Return a call's answer and its seconds."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def process(*command, **environment):
    """Run a command, and return its output, its seconds and its peak memory in MB (on Linux)."""
    start = time.perf_counter()
    options = {
        "stdout": subprocess.PIPE,
        "text": True,
        "cwd": HERE,
        "env": os.environ | environment,
    }
    with subprocess.Popen(command, **options) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return output.strip(), time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def report(what, figure, target, detail=""):
    """Print a figure that should be no more than its target, if it has one."""
    if target is not None:
        detail = f"(at most {target:.3g}: {'met' if figure <= target else 'MISSED'})  {detail}"
    print(f"{what:<48}{figure:>8.3g}  {detail}", flush=True)


class Run(NamedTuple):
    outcome: str
    distance: int | None
    counts: list[int]
    seconds: float
    growth: float
    """The peak memory in MB, less what the process held before it began."""
    peak: float


_SOLVE = """
import json, resource, time, cgt
from cgt.games import *
from cgt.solvers import *
from rules import *
from whole_rules import *
cgt.solve({warm_up}, solver={warm_solver})
before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
solution = cgt.solve({game}, solver={solver})
is_whole = solution.solver == "compiled"
counts = [solution.best_move, *solution.counts.values()][1:] if is_whole else []
seconds, distance = time.perf_counter() - start, solution.distance if is_whole else None
print(json.dumps([solution.outcome.value, distance, counts, seconds, before]))
{then}
"""


def solve_apart(game, solver, warm_up, then=""):
    """Solve in a new process, after a small game that loads the engine."""
    warm_solver = "Compiled()" if solver.startswith("Compiled") else solver
    script = _SOLVE.format(
        game=game, solver=solver, warm_up=warm_up, warm_solver=warm_solver, then=then
    )
    output, _, peak = process(sys.executable, "-c", script)
    outcome, distance, counts, seconds, before = json.loads(output)
    return Run(outcome, distance, counts, seconds, peak - before * 1024 / 1e6, peak)
