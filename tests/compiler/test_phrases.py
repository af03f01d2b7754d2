"""Each construct compiles, and does what Python does."""

import ast
import contextlib
import re
import zlib

import pytest

from cgt.compiler.library import methods, registry
from cgt.compiler.library.prelude import primitives

import specimens
from differential import assert_agrees, compare
from phrases import PHRASES
from programs import examples, mistyped

ALL = [(letter, phrase) for letter in PHRASES for phrase in PHRASES[letter]]
SOME = [one for one in ALL if zlib.crc32(one[1].encode()) % 60 == 0]
_BATCH = 12  # Phrases share a program, as each takes a while to compile.


@pytest.mark.parametrize("first", range(0, len(ALL), _BATCH))
def test_phrases_compile_and_agree(first):
    program = examples(ALL[first : first + _BATCH])
    print(program.source)
    assert_agrees(program.function, program.inputs)


@pytest.mark.parametrize(("letter", "phrase"), SOME)
def test_values_of_other_types_agree_or_trap(letter, phrase):
    program = mistyped(letter, phrase, 500)
    assert compare(program.function, program.inputs)["result"]


def _words():
    text = " ".join(phrase for _, phrase in ALL)
    with open(specimens.__file__, encoding="utf-8") as file:
        return set(re.findall(r"[\w.]+", text + ast.unparse(ast.parse(file.read()))))


def test_every_function_that_compiles_is_in_a_phrase():
    used = set()
    for word in _words():
        with contextlib.suppress(AttributeError, NameError, SyntaxError):
            used.add(id(eval(word, dict(vars(specimens)))))
    known = [*registry._INTRINSICS, *registry._WRITTEN]
    ours = vars(primitives).values()
    assert [one for one in known if id(one) not in used and one not in ours] == []


def test_every_method_that_compiles_is_in_a_phrase():
    used = {name for word in _words() for name in word.split(".")[1:]}
    assert {*methods.METHODS, *(name for _, name in registry._OF_CLASSES)} - used == set()
