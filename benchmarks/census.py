"""The hand game's census against hand-written C++: ``python benchmarks/census.py``.

It needs g++ and the ``fast`` extra, and takes a few minutes. Each figure is for a whole process,
with the default choice of engine and its kernels already in the cache.
"""

import sys
import tempfile

from measure import process, report

CENSUS = "import cgt; c = cgt.games.HandGame({}).census(); print(c.first, c.second)"
# The target, its counts, the rounds, and the most for our time over C++'s and for our gigabytes.
CASES = [
    (50, "4695 4698", 3, None, None),
    (75, "10578 10645", 3, 3, None),
    (100, "18937 18991", 1, None, 2),
]


def compare(program, target, counts, rounds, most_time, most_memory):
    commands = (sys.executable, "-c", CENSUS.format(target)), (program, str(target))
    runs = [[process(*command) for command in commands] for _ in range(rounds)]
    assert all(output == counts for pair in runs for output, _, _ in pair), runs
    ours, theirs = (min(some, key=lambda run: run[1]) for some in zip(*runs, strict=True))
    times = f"{ours[1]:.1f} s; {theirs[1]:.1f} s"
    report(f"target {target}: time / C++", ours[1] / theirs[1], most_time, times)
    report(f"target {target}: GB", ours[2] / 1000, most_memory, f"C++ {theirs[2] / 1000:.2f}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        process("g++", "-O3", "-march=native", "-o", f"{folder}/census", "census.cpp")
        process(sys.executable, "-c", CENSUS.format(30))  # This compiles the engine.
        for case in CASES:
            compare(f"{folder}/census", *case)


if __name__ == "__main__":
    main()
