"""The ways in which a part of a position is written in lanes."""

from __future__ import annotations

import abc
import enum
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from cgt.compiler.codec.alphabet import Alphabet, assemble, parts_of
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.keys import LANE_BITS
from cgt.compiler.runtime.words import Misfit
from cgt.compiler.state.constants import Marker, digits_of
from cgt.core.errors import UnsupportedError

MOST_LETTERS = 1024
MOST_MEMBERS = 8 * LANE_BITS
_MASK = (1 << 64) - 1
_NUMBER = Marker(int, 0)
_VALUES_PER_POLL = 32


class Reshape(Exception):
    """A shape cannot grow to hold some values, and another has to be chosen."""


class Samples(list[Any]):
    """Values to learn from. Going through them calls ``poll``, so that limits are obeyed."""

    def __init__(self, values: Iterable[Any], poll: Callable[[], object]) -> None:
        super().__init__(values)
        self.poll = poll

    def __iter__(self) -> Iterator[Any]:
        starts = range(0, len(self), _VALUES_PER_POLL)
        return itertools.chain.from_iterable(map(self._batch, starts))

    def _batch(self, start: int) -> list[Any]:
        self.poll()
        return self[start : start + _VALUES_PER_POLL]


class Shape(abc.ABC):
    """Equal values are written alike, and different ones differently."""

    lanes: int

    @abc.abstractmethod
    def write(self, value: Any, lanes: list[int]) -> None:
        """Append a value's lanes, or raise ``Misfit``."""

    @abc.abstractmethod
    def read(self, lanes: Iterator[int]) -> Any: ...

    @abc.abstractmethod
    def grown(self, values: Samples) -> Shape:
        """Return a shape of the same sort that holds these values too, or raise ``Reshape``."""

    @abc.abstractmethod
    def keeps_keys_of(self, old: Any) -> bool:
        """Tell whether what a shape of the same class and length wrote reads the same in this."""

    def extends(self, old: Shape) -> bool:
        return type(self) is type(old) and self.lanes == old.lanes and self.keeps_keys_of(old)

    def leaves(self) -> Iterator[Shape]:
        yield self


@attrs.frozen
class Integer(Shape):
    """An integer in two's complement. The engines find out how few of its bits are used."""

    cls: type | None
    """Its class; or ``None`` if that varies, and so is not known."""
    lanes: int = 1

    def _suits(self, value: Any) -> bool:
        return isinstance(value, int) if self.cls is None else type(value) is self.cls

    def write(self, value: Any, lanes: list[int]) -> None:
        if not self._suits(value) or max(+value, ~+value).bit_length() >= 64 * self.lanes:
            raise Misfit
        lanes += [value >> shift & _MASK for shift in range(0, 64 * self.lanes, 64)]

    def read(self, lanes: Iterator[int]) -> Any:
        number = sum(next(lanes) << shift for shift in range(0, 64 * self.lanes, 64))
        return (self.cls or int)(number - (number >> 64 * self.lanes - 1 << 64 * self.lanes))

    def grown(self, values: Samples) -> Shape:
        if not all(map(self._suits, values)):
            raise Reshape
        needed = max(int(max(values)), ~int(min(values))).bit_length() // 64
        return Integer(self.cls, max(self.lanes, 1 << needed.bit_length()))

    def keeps_keys_of(self, old: Integer) -> bool:
        return True


@attrs.frozen(eq=False)
class Spelt(Shape):
    """A shape that has an alphabet."""

    alphabet: Alphabet = attrs.Factory(Alphabet)
    lanes: int = 1

    def keeps_keys_of(self, old: Spelt) -> bool:
        return self.alphabet.extends(old.alphabet)

    def _including(self, values: Iterable[Any], most: int = MOST_LETTERS) -> Alphabet:
        alphabet = self.alphabet.including(values)
        if len(alphabet.letters) > most:
            raise Reshape
        return alphabet


@attrs.frozen(eq=False)
class Letter(Spelt):
    """One of a few values of any type."""

    def write(self, value: Any, lanes: list[int]) -> None:
        lanes.append(self.alphabet.number(value))

    def read(self, lanes: Iterator[int]) -> Any:
        return self.alphabet.letters[next(lanes)]

    def grown(self, values: Samples) -> Shape:
        return Letter(self._including(values))


@attrs.frozen(eq=False)
class Subset(Spelt):
    """A frozenset, as a bit for each letter."""

    def write(self, value: Any, lanes: list[int]) -> None:
        if type(value) is not frozenset:
            raise Misfit
        members = sum(1 << self.alphabet.number(member) for member in value)
        lanes += [members >> LANE_BITS * lane & _MASK >> 1 for lane in range(self.lanes)]

    def read(self, lanes: Iterator[int]) -> Any:
        members = sum(next(lanes) << LANE_BITS * lane for lane in range(self.lanes))
        return frozenset(one for n, one in enumerate(self.alphabet.letters) if members >> n & 1)

    def grown(self, values: Samples) -> Shape:
        if any(type(value) is not frozenset for value in values):
            raise Reshape
        alphabet = self._including(itertools.chain.from_iterable(values), MOST_MEMBERS)
        return Subset(alphabet, max(self.lanes, -(-len(alphabet.letters) // LANE_BITS)))


@attrs.frozen(eq=False)
class _Digits(Spelt):
    """A shape that writes digits of one width, as many to a lane as fit."""

    def _pack(self, digits: list[int], lanes: list[int]) -> None:
        bits = self.alphabet.bits
        step = LANE_BITS // bits
        if len(digits) > step * self.lanes:
            raise Misfit
        for start in range(0, step * self.lanes, step):
            word = 0
            for digit in reversed(digits[start : start + step]):
                word = word << bits | digit
            lanes.append(word)

    def _unpack(self, lanes: Iterator[int]) -> list[int]:
        bits, words = self.alphabet.bits, list(itertools.islice(lanes, self.lanes))
        shifts = range(0, LANE_BITS - bits + 1, bits)
        return [word >> shift & (1 << bits) - 1 for word in words for shift in shifts]

    def _lanes_for(self, alphabet: Alphabet, longest: int) -> int:
        """Return room for so many digits, and for as many as there was room for before."""
        step, old_step = LANE_BITS // alphabet.bits, LANE_BITS // self.alphabet.bits
        if longest > old_step * self.lanes and self.alphabet.letters:
            longest += longest // 2  # What has grown once will grow again.
        return max(self.lanes, -(-longest // step))

    def keeps_keys_of(self, old: Spelt) -> bool:
        return self.alphabet.bits == old.alphabet.bits and self.alphabet.extends(old.alphabet)


@attrs.frozen(eq=False)
class Row(_Digits):
    """A string or a tuple of any length, as a digit for each item."""

    cls: Any = tuple
    longest: int = 0

    def write(self, value: Any, lanes: list[int]) -> None:
        if type(value) is not self.cls:
            raise Misfit
        if self.cls is str:
            self._pack(self.alphabet.digits(value), lanes)
        else:
            number = self.alphabet.number
            self._pack([number(item) + 1 for item in value], lanes)

    def read(self, lanes: Iterator[int]) -> Any:
        items = [self.alphabet.letters[digit - 1] for digit in self._unpack(lanes) if digit]
        return "".join(items) if self.cls is str else tuple(items)

    def grown(self, values: Samples) -> Shape:
        if any(type(value) is not self.cls for value in values):
            raise Reshape
        most = MOST_LETTERS if self.cls is tuple else 1 << 21
        alphabet = self._including(itertools.chain.from_iterable(values), most)
        longest = max(self.longest, *map(len, values))
        return Row(alphabet, self._lanes_for(alphabet, longest), self.cls, longest)

    def keeps_keys_of(self, old: Any) -> bool:
        return self.cls is old.cls and super().keeps_keys_of(old)


@attrs.frozen(eq=False)
class Tree(_Digits):
    """Anything, from the top down: each object as a marker of its class and length, then items."""

    def write(self, value: Any, lanes: list[int]) -> None:
        self._pack(_digits(value, self.alphabet), lanes)

    def read(self, lanes: Iterator[int]) -> Any:
        return self._rebuild(iter(self._unpack(lanes)))

    def _rebuild(self, digits: Iterator[int]) -> Any:
        letter = self.alphabet.letters[next(digits)]
        if type(letter) is not Marker:
            return letter
        if letter == _NUMBER:
            bits, rest = self.alphabet.bits - 1, 0
            for shift, digit in zip(itertools.count(0, bits), digits):
                rest |= (digit & (1 << bits) - 1) << shift
                if not digit >> bits:
                    break
            return rest >> 1 ^ -(rest & 1)
        items = [self._rebuild(digits) for _ in range(letter.length)]
        if letter.cls is None:
            return sum(digit << w.DIGIT_BITS * place for place, digit in enumerate(items[::-1]))
        if letter.cls in (str, frozenset):
            return "".join(items) if letter.cls is str else frozenset(items)
        return assemble(letter.cls, items)

    def grown(self, values: Samples) -> Shape:
        alphabet = self.alphabet.including(one for value in values for one in _letters(value))
        _require_distinct(alphabet)
        longest = max(len(_digits(value, alphabet)) for value in values)
        return Tree(alphabet, self._lanes_for(alphabet, longest))


def _opened(value: Any) -> tuple[Any, Iterable[Any]]:
    """Return a value's letter, and what is inside it."""
    cls = type(value)
    if cls is int:
        is_small = w.SMALLEST <= value <= w.LARGEST
        return (
            (_NUMBER, ()) if is_small else (Marker(None, len(digits_of(value))), digits_of(value))
        )
    parts = value if cls is frozenset or (cls is str and len(value) != 1) else parts_of(value)
    return (value, ()) if parts is None else (Marker(cls, len(parts)), parts)


def _letters(value: Any) -> Iterator[Any]:
    stack = [value]
    while stack:
        letter, inside = _opened(stack.pop())
        stack += inside
        yield letter


def _digits(value: Any, alphabet: Alphabet) -> list[int]:
    letter, inside = _opened(value)
    digits = [alphabet.number(letter)]
    if letter is _NUMBER:
        bits, rest = alphabet.bits - 1, value << 1 ^ value >> 63
        while rest >> bits:
            digits.append(rest & (1 << bits) - 1 | 1 << bits)
            rest >>= bits
        return [*digits, rest]
    parts = [_digits(part, alphabet) for part in inside]
    return [*digits, *itertools.chain(*(sorted(parts) if type(value) is frozenset else parts))]


def _require_distinct(alphabet: Alphabet) -> None:
    """Refuse letters by which two equal trees could be written differently."""
    markers = {letter for letter in alphabet.letters if type(letter) is Marker}
    tuples = [marker.length for marker in markers if marker.cls and issubclass(marker.cls, tuple)]
    atoms = [letter for letter in alphabet.letters if type(letter) is not Marker]
    has_numbers = _NUMBER in markers and any(isinstance(atom, int) for atom in atoms)
    has_text = any(isinstance(atom, str) and isinstance(atom, enum.Enum) for atom in atoms)
    has_text &= any(marker.cls is str for marker in markers)
    if alphabet.is_blurred or has_numbers or has_text or len(tuples) > len(set(tuples)):
        raise UnsupportedError(
            "positions that grow without a fixed shape do not compile if they mix types that "
            "may be equal, such as bools and integers, or tuples and named tuples"
        )


@attrs.frozen(slots=False, eq=False)
class Product(Shape):
    """A tuple of a fixed length, or a record, with a shape for each part."""

    cls: type
    parts: tuple[Shape, ...]
    is_blurred: bool = False
    """Whether it comes as more than one class of tuple. It is then read as a plain one."""
    lanes: int = attrs.field(init=False)

    @lanes.default
    def _count_lanes(self) -> int:
        return sum(part.lanes for part in self.parts)

    def _opened(self, value: Any) -> tuple[Any, ...] | None:
        is_alike = type(value) is self.cls or (self.is_blurred and isinstance(value, tuple))
        parts = parts_of(value) if is_alike else None
        return parts if parts is not None and len(parts) == len(self.parts) else None

    def write(self, value: Any, lanes: list[int]) -> None:
        parts = self._opened(value)
        if parts is None:
            raise Misfit
        for shape, part in zip(self.parts, parts, strict=True):
            shape.write(part, lanes)

    def read(self, lanes: Iterator[int]) -> Any:
        return assemble(self.cls, [shape.read(lanes) for shape in self.parts])

    def grown(self, values: Samples) -> Shape:
        rows = [self._opened(value) for value in values]
        if None in rows:
            raise Reshape
        columns = zip(self.parts, zip(*rows, strict=True), strict=True)
        parts = tuple(shape.grown(Samples(column, values.poll)) for shape, column in columns)
        return Product(self.cls, parts, self.is_blurred)

    def keeps_keys_of(self, old: Product) -> bool:
        if len(self.parts) != len(old.parts) or not (self.cls is old.cls or self.is_blurred):
            return False
        return all(new.extends(part) for new, part in zip(self.parts, old.parts, strict=True))

    def leaves(self) -> Iterator[Shape]:
        for part in self.parts:
            yield from part.leaves()
