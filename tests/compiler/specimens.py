"""The modules, classes, tables and helpers that the programs under test may use."""

# ruff: noqa: F401
import bisect
import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import typing
from collections import Counter, defaultdict, deque
from itertools import islice

import attrs

from cgt import Sum
from cgt.core.sums import parts_of


class Colour(enum.Enum):
    RED = 1
    GREEN = 2
    BLUE = 3
    CRIMSON = RED

    @property
    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED

    def times(self, n):
        return self.value * n


class Rank(enum.IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 5


class Mark(enum.StrEnum):
    CROSS = "x"
    BOTH = "ab"
    EMPTY = ""


class Step(enum.Enum):
    UP = (0, 1)
    LEFT = (-1, 0)

    def __init__(self, dx, dy):
        self.dx, self.dy = dx, dy


class Right(enum.Flag):
    KING = 1
    QUEEN = 2


class Sparse(enum.Flag):
    """Flags with a gap between their bits, which do not compile."""

    NEAR = 1
    FAR = 8


Pair = collections.namedtuple("Pair", "first count", defaults=[7])


class Point(typing.NamedTuple):
    x: int
    y: int = 1

    def moved(self, by=1):
        return self._replace(x=self.x + by)

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


@dataclasses.dataclass(frozen=True, order=True)
class Piece:
    x: int
    cells: tuple = ()

    @property
    def size(self):
        return len(self.cells)

    @functools.cached_property
    def weight(self):
        return sum(self.cells)

    @classmethod
    def at(cls, x):
        return cls(x, (x,))

    def moved(self, by=1):
        return dataclasses.replace(self, x=self.x + by)

    def __add__(self, other):
        return Piece(self.x + other.x, self.cells)

    def __neg__(self):
        return Piece(-self.x)


@attrs.frozen
class Card:
    x: int = attrs.field(converter=abs)
    cells: tuple = attrs.Factory(tuple)

    @x.validator
    def _check(self, _, value):
        if value == 4:
            raise ValueError("no fours")

    @property
    def size(self):
        return self.x % 3

    def moved(self, by=1):
        return attrs.evolve(self, x=self.x - by)


@dataclasses.dataclass(frozen=True)
class Sorted:
    cells: tuple
    note: int = dataclasses.field(default=0, compare=False)

    def __post_init__(self):
        object.__setattr__(self, "cells", tuple(sorted(self.cells)))


@dataclasses.dataclass
class Tray:
    x: int
    cells: list = dataclasses.field(default_factory=list)

    def push(self, item):
        self.cells.append(item)
        self.x += 1
        return self.x


class Stack:
    pushes = 0

    def __init__(self, x, cells):
        self.x, self.cells = x, cells

    def push(self, item):
        self.pushes += 1
        self.cells.append(item)
        return self.pushes

    @property
    def top(self):
        return self.cells[-1]

    @top.setter
    def top(self, item):
        self.cells[-1] = item

    @staticmethod
    def twice(n):
        return 2 * n

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        yield from self.cells

    def __contains__(self, item):
        return item == self.x

    def __getitem__(self, index):
        return self.cells[index] + self.x

    def __setitem__(self, index, item):
        self.cells[index] = -item

    def __call__(self, n):
        return n - self.x


class Pile(Stack):
    def __init__(self, x):
        super().__init__(x, [x])
        self.__secret = x + 1

    def push(self, item):
        return super().push(item) + self.__secret


class Loose:
    """It has its own equality and order."""

    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x % 2 == other.x % 2

    def __lt__(self, other):
        return self.x > other.x


class Square:
    """It has its own text, and an equality that only compares fields."""

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __eq__(self, other):
        return isinstance(other, Square) and self.x == other.x

    def __hash__(self):
        return hash(self.x)

    def __repr__(self):
        return f"<{self.x}>"


class IllegalMove(ValueError):
    pass


GRID = [[1, 2, 3], [4], [-5, 6]]
LINES = ((0, 1, 2), (3,), (), (4, 5), (1, 1), (6, 7, 8, 9), (2,), (0,), (5, 3), (9, 9))
COSTS = {(0, 1): 4, (1, 2): -3, (2, 2): 0}
NEXT = {0: [1, 2], 1: [0], 2: [], 5: [5]}
SQUARES = {n * n: n for n in range(40)}
NESTED = {"a": {"b": (1, [2, {3}])}, "x": {"": (4, [5, frozenset()])}}
PRIMES = frozenset({2, 3, 5, 7, 11, 13})
WORDS = ("", "a", "ab", "xo", " a b ", "-12", "7", "Ab.aB", "a\nb\n", "aaa")
COLOURS = tuple(Colour)
PIECES = {Colour.RED: Piece(1, (2,)), Colour.BLUE: Card(2)}
SWAP = str.maketrans("xo", "ox", ".")
HUGE = (1 << 59, -(1 << 59) - 1, 1 << 63, -(1 << 64), (1 << 100) + 1)
FUNCTIONS = (abs, operator.neg, lambda n: n % 3, Stack(2, []), functools.partial(max, 1))
END = object()
SECOND = operator.itemgetter(1)


def scaled(n, /, *more, by=2):
    return (n + sum(more)) * by


def wrapped(*arguments, **keywords):
    return scaled(*arguments, **keywords)


def maybe(n):
    if n % 3:
        return n - 1


def noted(log, value):
    """Return a value, leaving a trace of when it was worked out."""
    log.append(len(log) % 7)
    return value


def checked(n):
    if n % 4 == 3:
        raise IllegalMove(f"{n} is not allowed")
    return n


def walk(n, items):
    if n % 2:
        yield n
    yield from (item for item in items if item != n)


def adder(n):
    return lambda k: k + n


def counter(n):
    def count(k):
        nonlocal n
        n += k
        return n

    return count


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def descend(n, log):
    """Recurse, and raise from the bottom."""
    log.append(n)
    return descend(n - 1, log) + 1 if n > 0 else checked(len(log))


def subsets(items, chosen):
    """Yield sums by backtracking, in a list that the caller shares."""
    if not items:
        yield sum(chosen)
        return
    yield from subsets(items[1:], chosen)
    chosen.append(items[0])
    yield from subsets(items[1:], chosen)
    chosen.pop()


def leaves(tree):
    if isinstance(tree, tuple | list):
        for branch in tree:
            yield from leaves(branch)
    else:
        yield tree


_ANYTHING = (
    *(0, 1, -1, 2, 3, True, False, None, Rank.LOW, Rank.MIDDLE, Colour.RED, Mark.CROSS, Mark.BOTH),
    *(
        "",
        "a",
        "x",
        "ab",
        "1",
        "é",
        (),
        (1,),
        (0, 1),
        (True, 2),
        (2, 0, 1),
        ("a", "b"),
        ((0, 1), (1, 2)),
    ),
    *([], [1], [2, 0, 1], [[1], [0]], ["a"], [(0, 1)], range(0), range(1, 4), deque([1, 0])),
    *(set(), {1}, {True}, {0, 1}, frozenset(), frozenset({1}), {}, {1: 2}, {1: True, "a": 0}),
    *(Counter([1, 1, 0]), Counter({1: -1}), defaultdict(int, {0: 1}), Point(0, 1), Pair(1, 0)),
    *(
        Piece(1),
        Piece(0, (1,)),
        Card(1),
        Tray(1, [0]),
        Stack(1, [1]),
        abs,
        Right.KING,
        Square(1, 2),
    ),
    *(math.inf, slice(1, None), Sparse.NEAR, Sparse.FAR),
)
KINDS = len(_ANYTHING)


def anything(number):
    """Return a fresh value of some type, which the compiler cannot foresee."""
    value = _ANYTHING[number]
    return value if number >= KINDS - 3 else copy.deepcopy(value)
