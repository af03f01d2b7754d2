"""Integers are exact at the edges of a boxed word, of a register, and of wider ones."""

import itertools
import math

import pytest

from differential import assert_agrees


def around(*widths):
    edges = [sign * (2**bits + off) for bits in widths for off in (-1, 0) for sign in (1, -1)]
    return list(itertools.product([0, -1, 3, *edges], repeat=2))


SMALL = list(itertools.product((-7, -2, -1, 0, 1, 2, 5), repeat=2)) + around(6, 27)
LARGE = around(31, 59, 63, 64, 127)


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: a + b,
        lambda a, b: a - b,
        lambda a, b: a * b,
        lambda a, b: divmod(a, b),
        lambda a, b: (a // 7, a % -7, 7 // b),
        lambda a, b: (-a, ~a, abs(b)),
        lambda a, b: (a & b, a | b, a ^ b),
        lambda a, b: a << b % 131,
        lambda a, b: a >> b,
        lambda a, b: (a.bit_length(), b.bit_count(), bin(a).count("1")),
        lambda a, b: (math.gcd(a, b), math.isqrt(a)),
        lambda a, b: (a ** (b % 4), pow(a, 5, b)),
        lambda a, b: (a < b, a in range(b), a in range(b, 0, -3)),
        lambda a, b: (sorted([a, b, -a, 1]), sorted([(a, b), (b, a)]), max([a], [b])),
        lambda a, b: ({a, b, a + 1}, {(a, b): a}.get((b, a)), [a, b][a > b] + 1, a in [b, 3][:]),
        lambda a, b: (str(a), f"{b:x}", int(str(a)), int(bin(b), 2)),
    ],
)
@pytest.mark.parametrize("inputs", [SMALL, LARGE], ids=["small", "large"])
def test_integers_are_exact(function, inputs):
    assert_agrees(function, inputs, may_trap="modulus of 0")
