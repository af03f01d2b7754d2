"""Reading and writing positions in machine code."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from cgt.compiler.codec.alphabet import Alphabet
from cgt.compiler.codec.shapes import Integer, Letter, Product, Row, Shape, Spelt, Subset
from cgt.compiler.ir.builder import Word
from cgt.compiler.ir.traps import Stop
from cgt.compiler.runtime import keys, objects
from cgt.compiler.runtime import words as w
from cgt.compiler.state import types as t
from cgt.compiler.state.boxing import box, integer, may_be, must_be, new_object, object_type
from cgt.compiler.state.constants import HEADERS, Blurred, Constants, Marker
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.values import Compound, Int, Object, Value
from cgt.core.errors import UnsupportedError

_NEW_SHAPE = "a position has a new shape"
_MASK = (1 << 64) - 1
_MULTIPLIERS = 32


def _spelt(shapes: Sequence[Shape]) -> list[Spelt]:
    return [leaf for shape in shapes for leaf in shape.leaves() if isinstance(leaf, Spelt)]


def place_alphabets(constants: Constants, shapes: Sequence[Shape]) -> list[ObjectType]:
    """Put the alphabets among the constants, and return the type of each one's letters."""
    fields, types = [], []
    for leaf in _spelt(shapes):
        alphabet = leaf.alphabet
        letters = [_letter(constants, one, alphabet) for one in alphabet.letters]
        listed, lookup = constants.sequence(w.LIST, letters), constants.table(w.SET, letters)
        fields += [_start(constants, listed), lookup, alphabet.is_blurred, alphabet.bits]
        fields += _cache(constants, letters)
        types.append(t.union(map(constants.type_of, letters)).of_any_length() if letters else t.ANY)
    constants.words[w.ALPHABETS] = _start(constants, constants.sequence(w.LIST, fields))
    return types


def _letter(constants: Constants, letter: Any, alphabet: Alphabet) -> int:
    is_blurred = alphabet.is_blurred and type(letter) is not Marker
    word = constants.word(Blurred(letter) if is_blurred else letter, is_ordered=False)
    if constants.has_opaque_part(word):
        raise UnsupportedError(f"positions that hold {letter!r} in different types do not compile")
    return word


def _start(constants: Constants, pointer: int) -> int:
    return constants.words[(pointer >> 6) + w.ITEMS]


def _cache(constants: Constants, letters: list[int]) -> list[int]:
    """Return a table, a multiplier and a shift that find most letters in one probe."""
    shift = 64 - (8 * len(letters) + 1).bit_length()

    def slots(multiplier: int) -> dict[int, int]:
        return {(word * multiplier & _MASK) >> shift: n for n, word in enumerate(letters)}

    multipliers = (w.GOLDEN * (2 * step + 1) & _MASK for step in range(_MULTIPLIERS))
    best = max(
        itertools.islice(multipliers, 1 + 4096 // (1 + len(letters))), key=lambda m: len(slots(m))
    )
    table = [w.ABSENT, 0] * (1 << 64 - shift)
    for slot, number in slots(best).items():
        table[2 * slot : 2 * slot + 2] = letters[number], number
    return [_start(constants, constants.sequence(w.LIST, table)), best - (best >> 63 << 64), shift]


def outline(shape: Shape) -> Hashable:
    """Return all that the code for a shape depends on, bar the types of its letters."""
    if isinstance(shape, Product):
        return shape.cls, shape.is_blurred, tuple(map(outline, shape.parts))
    return type(shape), shape.lanes, getattr(shape, "cls", None)


class Coder:
    """Writes the conversions for the shapes whose alphabets have been placed."""

    def __init__(self, cx: Context, shapes: Sequence[Shape], types: list[ObjectType]) -> None:
        self._cx = cx
        self._leaves = _spelt(shapes)
        self._types = types

    def _alphabet(self, shape: Shape) -> tuple[Word, ObjectType]:
        number = next(n for n, leaf in enumerate(self._leaves) if leaf is shape)
        return self._cx.run(keys.alphabet_at, number), self._types[number]

    def _flavour(self, shape: Integer) -> int:
        known = {None: w.BLURRED, int: w.INT, bool: w.BOOL}
        return known[shape.cls] if shape.cls in known else self._cx.world.number(shape.cls)  # type: ignore[arg-type]

    def read(self, shape: Shape, lanes: Iterator[Word]) -> Value:
        cx, ir = self._cx, self._cx.ir
        if isinstance(shape, Product):
            return self._assembled(shape.cls, [self.read(part, lanes) for part in shape.parts])
        own = list(itertools.islice(lanes, shape.lanes))
        if isinstance(shape, Integer):
            word = own.pop()
            for lower in reversed(own):
                digits = ir.op("and", ir.wide(lower), _MASK)
                word = ir.op("or", ir.op("shl", ir.wide(word), 64), digits)
            return Int(word, self._flavour(shape))
        alphabet, letter = self._alphabet(shape)
        if isinstance(shape, Letter):
            return cx.unboxed(cx.run(keys.letter_at, alphabet, own[0]), letter)
        start = cx.run(objects.allocate, shape.lanes)
        for index, lane in enumerate(own):
            ir.write("items", ir.op("add", start, index), lane)
        if isinstance(shape, Row):
            word = cx.run(keys.read_row, HEADERS[shape.cls], alphabet, start, shape.lanes)
            return Object(word, t.STRING if shape.cls is str else ObjectType(t.TUPLES, letter))
        if isinstance(shape, Subset):
            word = cx.run(keys.read_subset, alphabet, start, shape.lanes)
            return cx.fresh(word, bits(w.FROZENSET), letter)
        return Object(cx.run(keys.read_tree, alphabet, start))

    def _assembled(self, cls: type, parts: list[Value]) -> Value:
        cx, layout = self._cx, self._cx.world.layout(cls)
        if layout is None or layout.is_frozen:
            return cx.compound(parts, cls)
        word = new_object(cx, cx.world.header(cls) | w.READ_ONLY, [box(cx, one) for one in parts])
        return Object(word, ObjectType(bits(w.RECORD), None, cls))

    def write(self, shape: Shape, value: Value) -> list[Word]:
        cx, ir = self._cx, self._cx.ir
        if isinstance(shape, Product):
            pairs = zip(shape.parts, self._parts(shape, value), strict=True)
            return [lane for part, item in pairs for lane in self.write(part, item)]
        if isinstance(shape, Integer):
            return self._write_integer(shape, value)
        alphabet, word = self._alphabet(shape)[0], box(cx, value)
        if isinstance(shape, Letter):
            return [cx.run(keys.number_of, alphabet, word)]
        if isinstance(shape, Row) and shape.lanes == 1:
            return [cx.run(keys.row_in_one_lane, word, HEADERS[shape.cls], alphabet)]
        start = cx.run(objects.allocate, shape.lanes)
        if isinstance(shape, Row):
            cx.run(keys.write_row, word, HEADERS[shape.cls], alphabet, start, shape.lanes)
        else:
            writer = keys.write_subset if isinstance(shape, Subset) else keys.write_tree
            cx.run(writer, word, alphabet, start, shape.lanes)
        return [ir.read("items", ir.op("add", start, index)) for index in range(shape.lanes)]

    def _parts(self, shape: Product, value: Value) -> Sequence[Value]:
        cx, count = self._cx, len(shape.parts)
        if isinstance(value, Compound):
            is_alike = value.cls is shape.cls or (shape.is_blurred and issubclass(value.cls, tuple))
            cx.ir.trap_if(not is_alike or len(value.items) != count, _NEW_SHAPE, Stop.MISFIT)
            return value.items
        head = cx.world.header(shape.cls)
        pointer = cx.run(keys.require_shape, box(cx, value), head, count, int(shape.is_blurred))
        start, item = cx.run(objects.first, pointer), object_type(cx, value).item
        return [
            cx.unboxed(cx.ir.read("items", cx.ir.op("add", start, i)), item) for i in range(count)
        ]

    def _write_integer(self, shape: Integer, value: Value) -> list[Word]:
        cx, ir = self._cx, self._cx.ir
        ir.trap_if(not may_be(cx, value, t.INTEGERS), _NEW_SHAPE, Stop.MISFIT)
        flavour = self._flavour(shape)
        if (
            isinstance(value, Object)
            and flavour != w.BLURRED
            and not may_be(cx, value, bits(w.BIG))
        ):
            is_other = ir.compare("ne", ir.op("and", value.word, 15), flavour << 1)
            ir.trap_if(is_other, _NEW_SHAPE, Stop.MISFIT)
            value = Int(ir.op("ashr", value.word, 4), flavour)
        elif not must_be(cx, value, t.INTEGERS):
            kind = cx.run(objects.plain_kind, box(cx, value))
            ir.trap_if(ir.compare("ne", kind, w.NUMBER), _NEW_SHAPE, Stop.MISFIT)
        number = integer(cx, value)
        if flavour != w.BLURRED:
            ir.trap_if(ir.compare("ne", number.flavour, flavour), _NEW_SHAPE, Stop.MISFIT)
        word, width = number.word, 64 * shape.lanes
        if isinstance(word, int):
            ir.trap_if(max(word, ~word).bit_length() >= width, _NEW_SHAPE, Stop.MISFIT)
            return [
                ((word >> shift) + (1 << 63) & _MASK) - (1 << 63) for shift in range(0, width, 64)
            ]
        word = ir.wide(word)
        if width < ir.bits:
            kept = ir.convert(ir.convert(word, f"i{width}"), ir.wide_type)
            ir.trap_if(ir.compare("ne", kept, word), "an integer has grown wider", Stop.MISFIT)
        return [ir.convert(ir.op("ashr", word, shift), "i64") for shift in range(0, width, 64)]
