"""Lists whose length or items are guessed, or that are kept in registers, behave as Python's do."""

import itertools
import textwrap

import pytest

from cgt.compiler import Codec, Translator
from cgt.core.rules import Rules
from cgt.native.encoding.questions import Successors

import specimens
from differential import assert_agrees, define

INPUTS = list(itertools.product((-7, -1, 0, 1, 2, 5), repeat=2))
TABLES = """
PATHS = [[(k + step) % 6 for step in range(2 + k % 3)] for k in range(18)]
ROW = [3, 1, 4, 1, 5]

def grow(items):
    items.append(9)

def poke(items, place, depth):
    if depth > 0:
        return poke(items, place, depth - 1)
    items[place] = "x"

@functools.cache
def kept(n):
    return [n, n]
"""
REPORT = "\nreturn len(x), x[-1], tuple(item for item in x), [item for item in x], tuple(x)"


def check(body, may_trap=None, **options):
    source = f"{TABLES}\ndef function(a, b):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    assert_agrees(define(source, vars(specimens))["function"], INPUTS, may_trap=may_trap, **options)


CHANGES = {
    "none": "pass",
    "a known index": "x[1], x[-1] = x[-1], b",
    "an unknown index": "x[b] = a",
    "an index out of range": "if b > 1: x[5] = a",
    "another type": "x[-1] = 'x' if b else (a, None)",
    "a bool": "x[-1] = a > b",
    "on one path": "if a < b: x[-1] = -b",
    "in a loop": "for _ in range(a): x[-1] = x[0] + x[-1]",
    "through an alias": "y = x; y[-1] = b",
    "through either of two names": "y = x if a else [1, 2]; y[-1] = None",
    "through a container": "d = {0: x}; d[0][-1] = True",
    "grown through a container": "d = {0: x}; d[0].append(b)",
    "grown by a helper": "if b: grow(x)",
    "through recursion": "poke(x, -1, a)",
    "through a kept closure": "[lambda: x.pop(), lambda: 0][b % 2]()",
    "through a kept method": "[x.append, x.count][b % 2](a)",
    "by an operator": "x += [b] * (a > 0)",
    "by a slice": "x[1:] = 'ab'[:b]",
    "by del": "del x[b]",
    "by a heap": "heapq.heappush(x, b)",
    "by operator.setitem": "operator.setitem(x, -1, 'x')",
    "of a copy": "y, z = x[:], x.copy(); y[-1] = z[0] = 'x'",
}
MAKERS = ["list((a, b, 2, a, 4))", "[k * a for k in ROW]", "[a] * 5", "ROW[:]", "[b, a, 0, 1, 2]"]


@pytest.mark.parametrize(("maker", "change"), list(zip(itertools.cycle(MAKERS), CHANGES)))
def test_every_change_is_seen(maker, change):
    check(f"x = {maker}\n{CHANGES[change]}{REPORT}")


PROGRAMS = {
    "a change later in a loop": """
        x, seen = [a, b], []
        for _ in range(a):
            seen.append((len(x), x[-1]))
            x.append("x")
        return seen
    """,
    "a type that arrives later in a loop": """
        x, total = [0, 0], (Point(0), Point(1))[b % 2].x
        for turn in range(a):
            total += x[b].x if turn else 0
            x[b] = Point(turn)
        return total
    """,
    "a list from the turn before": """
        old, seen = [0, 0], []
        for turn in range(a):
            new = [turn, b]
            new[0] += old[0]
            seen.append(old[0])
            old = new
        return seen
    """,
    "a change while it is gone through": """
        x = [a, b, 3]
        def bump(item):
            x[2] += item
            return item
        return tuple(bump(item) for item in x), [bump(item) for item in x]
    """,
    "a generator reads it late": """
        x = [a, b]
        items = (item for item in x)
        x[1] = 7
        return tuple(items)
    """,
    "an exception sees the changes so far": """
        x = [a, b, 3]
        try:
            x[0] = 5
            x[1] = 6 // b
            x[3 if a > 1 else 2] = 7
        except (ZeroDivisionError, IndexError):
            x[1] -= 1
        return x[0], x[1], x[2]
    """,
    "rows that are shared": """
        shared, apart = [[a, b]] * 2, [[a, b] for _ in range(2)]
        shared[0][1], apart[0][1] = "x", 9
        return shared[1][1], apart[0][1], apart[1][1], shared[0] is shared[1]
    """,
    "rows of two types": """
        rows = [[a, b], ["x", "y"]]
        rows[b][0] = 1
        return rows[1][0], rows[0][0]
    """,
    "functions in a comprehension": "return [f() for f in [lambda: k + a for k in range(3)]]",
    "a list in a coroutine": """
        def pairs():
            x = [a, b]
            for _ in range(3):
                x[0], x[1] = x[1], x[0] + x[1]
                yield x[0]
        items = pairs()
        return next(items), next(items), next(items)
    """,
    "slices of a constant are copies": """
        x, y = ROW[1:], PATHS[a][::-1]
        x[b] = y[0] = None
        return x, y, ROW[1], PATHS[a], PATHS[a][b:], ROW[4:1], ROW[::-2]
    """,
    "a long table, whose indices become known": """
        board, made = (a, b, 2, -a, 4, b), []
        for path in PATHS:
            if board[path[0]] != -1:
                new = list(board)
                for i, j in zip(path, path[1:]):
                    new[i] = board[j]
                made.append(tuple(-item for item in new))
        return made
    """,
    "a long table, whose indices stay unknown": """
        total = 0
        for k in range(20):
            new = [a, b, k]
            new[(k + a) % 3] = 0
            total += new[0] * k
        return total
    """,
    "a filter": "x = [a, b, 0]; return tuple(k for k in x if k), [k for k in x if k]",
    "tables of one length": "return tuple(a * k for k in [ROW, ROW[::-1]][b]), PATHS[a][b]",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name):
    check(PROGRAMS[name])


@pytest.mark.parametrize("bits", [64, 128])
def test_large_items_are_exact(bits):
    body = """
        x = list((a << 57, b << 60, a, b))
        x[2] = -x[0] - x[1] - x[1]
        return tuple(k + k for k in x), x[b << 61]
    """
    check(body, bits=bits, optimised=True)


@pytest.mark.parametrize("change", ["kept(a)[0] = 1", "PATHS[a][b] = 1"])
def test_a_shared_list_is_not_changed(change):
    check(change, may_trap="change something made outside")


SLIDING = """
def moves(board):
    for path in PATHS:
        if board[path[0]] != -1:
            new = list(board)
            for i, j in zip(path, path[1:]):
                new[i] = board[j]
            yield tuple(-item for item in new)
"""


def test_a_copied_board_needs_no_heap():
    rules = Rules(define(TABLES + SLIDING, vars(specimens))["moves"])
    codec = Codec.of([(0, 1, -1, 0, 1, 1), (1, 0, 0, -1, 0, 0)])
    program = Translator(Successors.of(rules), lambda: None).program(codec)
    assert "cgt.objects.new" not in program.modules[0]
