"""How any value fits in one 64-bit word, and the vocabulary of the runtime library.

A value whose type is not known while compiling is *boxed*. The low bits of its word tell:

======== ======================================================================================
``fff0`` a number of 60 bits. Its *flavour* ``fff`` tells an int from a bool or an ``IntEnum``
``000001`` a pointer: the index in the heap of an object's header
``010001`` a string of one character
``100001`` a symbol: ``None``, an enum member, or a function
``110001`` a pair: a plain tuple of two small ints, such as a square of a board
======== ======================================================================================

What can be immediate always is, so two words that are not pointers are equal just when they differ
in nothing but flavour. Every object has a header, a length, and the index of its items, which are
boxed. So one loop serves strings, tuples, lists, sets and the keys of dicts.

The heap begins with the cells of state, and then the rules' constants. The rest is handed out in
order, and all of it is taken back before each position.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from cgt.compiler.ir.builder import FUEL

F = TypeVar("F", bound=Callable[..., Any])

# Words.
TAG, POINTER, CHARACTER, SYMBOL, PAIR = 63, 1, 17, 33, 49
FLAVOUR = 14
INT, BOOL, BLURRED = 0, 1, 7
"""Flavours. A number is blurred if equal positions disagree on its type, which is then unknown."""
FALSE, TRUE = BOOL << 1, 1 << 4 | BOOL << 1
FALSY = 64
"""The bit of a symbol that is false. Above it are its class, and then its number."""
SYMBOL_CLASS, SYMBOL_NUMBER = 7, 23
NONE = FALSY | SYMBOL
ABSENT = 1 << SYMBOL_NUMBER | SYMBOL
"""No value: an attribute that is not set, an argument left out, or the end of an iterator."""
INFINITY, MINUS_INFINITY = (number << SYMBOL_NUMBER | SYMBOL for number in (2, 3))
"""The only floats, which serve as the start of a minimum or a maximum."""
FIXED_SYMBOLS = 4
PAIR_BIAS, PAIR_FIRST, PAIR_SECOND = 1 << 27, 34, 6
"""Both halves are stored with a bias, so that pairs are ordered as their words are."""
SMALLEST, LARGEST = -(1 << 59), (1 << 59) - 1
DIGIT_BITS = 32
"""A larger integer is an object whose items are its digits, from the top one, which is signed."""
MARKER = 1 << 62
"""The bit of a symbol that stands, in a key, for a header and a length."""
MARKER_HEADER, MARKER_LENGTH = 27, 7

# The kinds of value. Those up to DEQUE can be indexed, and those up to DICT gone through.
TUPLE, STR, LIST, RANGE, DEQUE, FROZENSET, SET, DICT = range(1, 9)
SUM, BIG, RECORD, CLOSURE, ITERATOR, NUMBER, NAMED = range(9, 16)

# What the compiler may know of a word is a set of these bits, or of 1 << kind for a pointer.
INTS, SYMBOLS, FLAVOURED, CHARACTERS, PAIRS = (1 << bit for bit in range(NUMBER, NUMBER + 5))
POINTERS = INTS - 2
ANYTHING = 2 * PAIRS - 2

# A header is a kind, these flags, and the number of a class of the user's.
KIND, CLASS = 31, 16
READ_ONLY, KNOWN_ORDER, COUNTER, DEFAULTING = (1 << bit for bit in range(5, 9))
BY_IDENTITY, UNHASHABLE, OPAQUE, ORDERED = (1 << bit for bit in range(9, 13))
"""How a record compares. Nothing is known of an opaque one, so asking is a trap."""
OWN_COPY, BOUNDED = 1 << 13, 1 << 14
"""A record that says how it is copied; a deque with a ``maxlen``, which its FACTORY holds."""
CHANGE = 1 << 32
"""Above the class, a set, a dict or a deque counts the changes that its length may not show."""
TRANSIENT_FLAGS = READ_ONLY | KNOWN_ORDER | -CHANGE

# The fields of an object. Only sets and dicts have those after CAPACITY.
HEADER, LENGTH, ITEMS, CAPACITY, MASKS = range(5)
INDEX, INDEX_MASK, SCANS, FACTORY, TABLE_FIELDS = range(MASKS + 4, MASKS + 9)
OBJECT_FIELDS = MASKS

# The cells of state, after those that the builder knows.
TOP, LIMIT, START, DEPTH, TRIAL, TRIALS, TRIED, TABLES, ALPHABETS, SCRATCH = range(FUEL + 1, 13)
CELLS = SCRATCH + 16
SLACK = 8
"""Words at the end of the heap that a quick copy may run over into."""

DEEPEST = 800
"""How far calls and comparisons may nest. Python's own limit is a little higher."""
GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)

# Annotations tell the compiler how to pass a value. `int` and `bool` are bare numbers.
Box: TypeAlias = Any
Items: TypeAlias = Any
"""Any iterable, which is passed as a pointer to an object with its items in order."""
Members: TypeAlias = Any
"""The same, for a function to which their order does not matter."""
Str: TypeAlias = Any
Tuple: TypeAlias = Any
List: TypeAlias = Any
Set: TypeAlias = Any
Dict: TypeAlias = Any
Deque: TypeAlias = Any

state: Any = "state"
fields: Any = "fields"
items: Any = "items"
"""The heap, by the part of it that is meant."""


class Misfit(Exception):
    """Raised for a position that the codec has no room for."""


def inline(function: F) -> F:
    """Have a function copied into its callers."""
    vars(function)["inline"] = True
    return function


def recursive(function: F) -> F:
    """Mark a function that may be called while it runs. It is taken to be able to fail."""
    vars(function)["recursive"] = True
    return function


def mutates(function: F) -> F:
    """Mark a function that changes its first argument."""
    vars(function)["mutates"] = True
    return function


def _instruction(*words: int) -> Any:
    raise NotImplementedError("only machine code can run the runtime library")


def below(a: int, b: int) -> bool:
    """Compare as unsigned numbers, so that a negative ``a`` is not below."""
    return bool(_instruction(a, b))


def shift_down(word: int, count: int) -> int:
    """Shift right, bringing in zeros."""
    return int(_instruction(word, count))


def pointer_to(start: int) -> Box:
    """Box the place of an object, so that LLVM can see that unboxing gives it back."""
    return _instruction(start)


def lowest_bit(word: int) -> int:
    """Return the number of trailing zeros."""
    return int(_instruction(word))


def copy_four(target: int, source: int, step: int = 1) -> None:
    """Copy four items at once, reading forwards or backwards."""
    _instruction(target, source, step)
