"""Large games with cycles, solved in full: ``python benchmarks/whole.py [PART...]``.

The parts are ``quixo`` and ``ranked``. ``dobutsu`` and ``disk`` are run only if they are named: the
first takes 10 GB of memory, and each takes minutes. Every figure comes from a new process.
"""

import sys
import tempfile

from measure import report, solve_apart

QUIXO = "win", 21, 41_252_115


def quixo(name="Quixo", solver="Compiled()", seconds=37, megabytes=260):
    run = solve_apart(f"{name}(4)", solver, warm_up=f"{name}(3)")
    assert (run.outcome, run.distance, sum(run.counts)) == QUIXO
    report(f"{name} 4x4, seconds", run.seconds, seconds)
    detail = f"{run.growth * 1e6 / QUIXO[2]:.1f} bytes a position"
    report(f"{name} 4x4, MB above the idle process", run.growth, megabytes, detail)


def ranked():
    quixo("RankedQuixo", seconds=None, megabytes=None)


def disk():
    with tempfile.TemporaryDirectory() as folder:
        quixo(solver=f"Compiled(workdir={folder!r})", seconds=None, megabytes=None)


def dobutsu():
    run = solve_apart("Dobutsu()", "Compiled()", warm_up="Hands(5)")
    # Tanaka's 78 plies include the capture of the lion, before which these rules end play.
    assert (run.outcome, run.distance + 1, sum(run.counts)) == ("loss", 78, 246_803_167)
    report("Dobutsu shogi, minutes", run.seconds / 60, 30)
    report("Dobutsu shogi, GB", run.peak / 1000, 10)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quixo", "ranked"]:
        {"quixo": quixo, "ranked": ranked, "disk": disk, "dobutsu": dobutsu}[part]()
