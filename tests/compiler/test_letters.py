"""The short cuts for single characters and short strings agree with Python at their edges."""

import itertools

import pytest

from differential import assert_agrees

WORDS = ["", "a", "A", ".", "aa", "a.", "aA.a", "Za@[`{z", "abcdefghi"]
PAIRS = list(itertools.product(WORDS, repeat=2))
STEPS = {"a": [1], "A": (2, 3), "aa": None, "": 4}


def classes(text):
    tests = [(c.isupper(), c.islower(), c.isdigit(), c.isspace(), c.isalnum()) for c in text]
    cases = [c.upper() + c.lower() + c.swapcase() for c in text]
    return tests, cases, text.upper(), text.lower(), text.swapcase(), text.isalpha()


def test_every_ascii_character():
    texts = ["".join(map(chr, range(start, start + 8))) for start in range(0, 128, 8)]
    assert_agrees(classes, [(text,) for text in texts])


@pytest.mark.parametrize("function", [lambda s: s.upper(), lambda s: s.islower()])
def test_other_characters_trap(function):
    assert_agrees(function, [("é",), ("aé",), ("éa",), ("ab",)], may_trap="ASCII")


def edited(a, b):
    replaced = [a.replace(b, new, times) for new in ("", "x", "xy") for times in (-1, 0, 1, 2)]
    return replaced, a.strip(b), a + b, a < b, a >= b, a[len(b) - 2]


def turned(a, b):
    letters = list(a)
    if b:
        letters[0] = b[0]
    mixed = list(b)
    if a and b:
        mixed[-1] = a
    return "".join(letters)[::-1], "".join(mixed), letters[::-1], tuple(map(ord, a))[::-1]


def looked_up(a, b):
    return [STEPS.get(letter, b) for letter in a], STEPS.get(b)


@pytest.mark.parametrize("function", [edited, turned, looked_up])
def test_pairs_of_words(function):
    assert_agrees(function, PAIRS)
