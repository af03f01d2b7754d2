"""The compiled solver against hand-written C++: ``python benchmarks/compiled.py``.

It needs g++ and the ``fast`` extra. Each figure comes from a new process.
"""

import sys
import tempfile

from measure import process, report, solve_apart

POSITIONS = {34: 1_333_090, 60: 12_955_364}
START = "import cgt, rules; cgt.solve(rules.Hands({}), solver='compiled')"


def starting(folder):
    caches = {"CGT_CACHE_DIR": f"{folder}/rules", "NUMBA_CACHE_DIR": f"{folder}/engine"}
    cases = ("first compile ever", 5, 10), ("first compile of new rules", 6, 10), ("cached", 6, 2)
    for name, target, most in cases:
        seconds = process(sys.executable, "-c", START.format(target), **caches)[1]
        report(f"{name}, seconds", seconds, most)


def ours(target, threads):
    run = solve_apart(f"Hands({target})", f"Compiled(threads={threads})", warm_up="Hands(5)")
    assert sum(run.counts) == POSITIONS[target]
    return run


def main():
    with tempfile.TemporaryDirectory() as folder:
        starting(folder)
        build = "g++", "-O3", "-march=native", "-DTARGET=60", "-o"
        process(*build, f"{folder}/hand", "hand.cpp")
        process(*build, f"{folder}/tuned", "hand_tuned.cpp")
        hashed = process(f"{folder}/hand", "60", "hash")
        # They take turns, so that a busy spell hits them all alike.
        rounds = [
            (process(f"{folder}/tuned"), ours(60, 1), ours(60, 2), ours(34, 2)) for _ in range(7)
        ]
    theirs, *own = zip(*rounds, strict=True)
    tuned = min(theirs, key=lambda run: run[1])
    one, two, small = (min(runs, key=lambda run: run.seconds) for runs in own)
    for run in (one, two):
        answer = f"positions {sum(run.counts)} wins {run.counts[0]} losses {run.counts[1]}"
        assert answer == hashed[0] == tuned[0]
    for name, run, (_, seconds, memory), most in [
        ("1 thread / C++ hash", one, hashed, 0.5),
        ("1 thread / tuned C++", one, tuned, 1),
    ]:
        detail = f"{run.seconds:.2f} s, {run.peak:.0f} MB; {seconds:.2f} s, {memory:.0f} MB"
        report(f"time: {name}", run.seconds / seconds, most, detail)
    report("time: 2 threads / 1", two.seconds / one.seconds, 1 / 1.6, f"{two.seconds:.2f} s")
    report("memory: 1 thread / C++ hash", one.peak / hashed[2], 1)
    whole = f"{two.peak * 1e6 / POSITIONS[60]:.0f} with Python and LLVM"
    report("bytes a position", two.growth * 1e6 / POSITIONS[60], 50, whole)
    scale = POSITIONS[60] / POSITIONS[34]
    report("time a position, target 60 / 34", two.seconds / small.seconds / scale, 1.5)
    report("memory a position, target 60 / 34", two.growth / small.growth / scale, 1.5)


if __name__ == "__main__":
    main()
