"""Random programs, mixing every construct, must give Python's results and errors, or trap.

Run this file for a long search: ``python test_random_programs.py FIRST_SEED COUNT``.
"""

import collections
import faulthandler
import sys
import traceback

import pytest

import cgt

from differential import compare
from programs import random_program


def check(seed):
    """Return how often a program's inputs gave each kind of outcome."""
    program, bits = random_program(seed), 128 if seed % 8 == 7 else 64
    try:
        return compare(program.function, program.inputs, bits=bits, optimised=seed % 3 == 0)
    except cgt.UnsupportedError as error:
        return collections.Counter([f"refused: {str(error).partition(': ')[2]}"])
    except Exception as error:
        error.add_note(f"Seed {seed}:\n{program.source}")
        raise


@pytest.mark.parametrize("first", range(0, 30, 10))
def test_random_programs(first):
    tally = sum(map(check, range(first, first + 10)), collections.Counter())
    assert tally["result"] > tally.total() // 3


if __name__ == "__main__":
    faulthandler.enable()
    (start, count), failures, tally = map(int, sys.argv[1:]), 0, collections.Counter()
    for seed in range(start, start + count):
        print(seed, end="\r", file=sys.stderr)
        try:
            tally += check(seed)
        except Exception:
            failures += 1
            print(traceback.format_exc(limit=-3), flush=True)
    for outcome, times in tally.most_common():
        print(f"{times:8} {outcome}")
    print(f"{count - failures} of {count} programs agree with Python")
    sys.exit(bool(failures))
