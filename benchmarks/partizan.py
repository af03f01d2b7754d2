"""Partizan values against cgt-py: ``python benchmarks/partizan.py``.

It needs ``pip install cgt-py anywidget``. Each figure comes from a new process, so no cache helps,
and leaves out the imports.
"""

import sys

from measure import process, report

import cgt

TIMED = """
import time
{}
start = time.perf_counter()
value = {}
print(time.perf_counter() - start, value)
"""


def board(rows, columns):
    return "|".join(["." * columns] * rows)


GRID = [(v, v + step) for v in range(15) for step in (1, 5) if (v % 5 < 4 if step == 1 else v < 10)]
# Our game, the peer's if it is written differently, and the most that our time may be of theirs.
RACES = {
    "Domineering 5x5": (f"Domineering({board(5, 5)!r})", None, 1 / 3),
    "Domineering 2x16": (f"Domineering({board(2, 16)!r})", None, 1 / 3),
    "Amazons 2x6": ("Amazons('x.....|o.....')", None, 1),
    "Snort 3x5": (f"Snort({GRID})", f"Snort(Graph(15, {GRID}))", 1),
}
SUMS = {
    "sum of {2k||0|-k} to k = 8": "sum(cgt.parse(f'{{{2 * k}||0|{-k}}}') for k in range(1, 9))",
    "64 copies of {3||1|-2}": "64 * cgt.parse('{3||1|-2}')",
}


def run(imports, expression):
    output, _, memory = process(sys.executable, "-c", TIMED.format(imports, expression))
    seconds, _, value = output.partition(" ")
    return float(seconds), value, memory


def ours(expression):
    return run("import cgt; from cgt.games import *; cgt.value, cgt.parse", expression)


def main():
    for name, (game, theirs, target) in RACES.items():
        seconds, value, _ = min(ours(f"cgt.value({game})") for _ in range(3))
        peer, expected, _ = min(
            run("from cgt_py import *", f"{theirs or game}.canonical_form") for _ in range(2)
        )
        assert cgt.parse(value) == cgt.parse(expected.split("'")[1])
        report(f"{name}: time / cgt-py", seconds / peer, target, f"{seconds:.2f} s, {peer:.2f} s")
    for name, expression in SUMS.items():
        report(f"{name}, seconds", min(ours(f"({expression}).outcome") for _ in range(3))[0], 0.15)
    seconds, value, memory = ours("cgt.value(Domineering('5x6'))")
    assert value == "-3/2"
    report("Domineering 5x6, seconds", seconds, 40)
    report("Domineering 5x6, MB", memory, 1000)
    slow, value, _ = ours("cgt.value(Domineering('5x6'), solver='interpreted')")
    assert value == "-3/2"
    report("Domineering 5x6: default / interpreted", seconds / slow, 1)


if __name__ == "__main__":
    main()
