"""The values that have been seen in one place of a position, numbered."""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterable
from typing import Any

import attrs

from cgt.compiler.runtime import words as w
from cgt.compiler.state.classes import is_value_class, layout_of
from cgt.compiler.state.constants import Marker
from cgt.core.errors import UnsupportedError, quote
from cgt.core.order import in_order

_LONGEST_RUN = 128


@functools.lru_cache(maxsize=256)
def fields_of(cls: Any) -> tuple[str, ...] | None:
    """Return the fields of a class that is nothing but its fields and is not a tuple."""
    layout = layout_of(cls)
    is_record = layout is not None and layout.kind == w.RECORD and is_value_class(layout)
    return layout.fields if layout and is_record else None


@functools.lru_cache(maxsize=256)
def _is_supported(cls: Any) -> bool:
    if cls in (int, bool, str, tuple, frozenset, type(None), Marker):
        return True
    if issubclass(cls, tuple | enum.Enum):
        return layout_of(cls) is not None
    return fields_of(cls) is not None


def parts_of(value: Any) -> tuple[Any, ...] | None:
    """Return what a tuple or a record is made of."""
    if isinstance(value, tuple):
        return value
    cls: Any = type(value)
    names = fields_of(cls)
    return None if names is None else tuple([getattr(value, name) for name in names])


def assemble(cls: Any, parts: Iterable[Any]) -> Any:
    """Undo :func:`parts_of`, without calling a constructor."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, parts)
    value = object.__new__(cls)
    if "_attrs_cached_hash" in cls.__hash__.__code__.co_names:
        object.__setattr__(value, "_attrs_cached_hash", None)
    for name, part in zip(fields_of(cls) or (), parts, strict=True):
        object.__setattr__(value, name, part)
    return value


def require_supported(value: Any) -> None:
    stack = [value]
    while stack:
        inner = stack.pop()
        cls: Any = type(inner)
        if not _is_supported(cls):
            raise UnsupportedError(
                f"the position {quote(value)} has an object of type {cls.__name__}; "
                "positions compile if they are made of integers, strings, None, enums, tuples, "
                "frozensets, and hashable classes that compare all their fields and nothing else"
            )
        if cls is not int and cls is not str:
            stack += inner if cls is frozenset else parts_of(inner) or ()


def have_same_types(a: Any, b: Any) -> bool:
    """Tell whether two equal values are also alike in every type."""
    if type(a) is not type(b) or a is b:
        return a is b
    if type(a) is Marker:
        return True
    if type(a) is frozenset:
        twins = {member: member for member in b}
        return all(have_same_types(member, twins[member]) for member in a)
    return all(map(have_same_types, parts_of(a) or (), parts_of(b) or ()))


@attrs.frozen(slots=False, eq=False)
class Alphabet:
    """Letters are only ever added, so that those already in keys keep their numbers."""

    letters: tuple[Any, ...] = ()
    is_blurred: bool = False
    """Whether equal values have come in different types, such as 1 and True."""

    @functools.cached_property
    def _numbers(self) -> dict[Any, int]:
        return {letter: number for number, letter in enumerate(self.letters)}

    @property
    def bits(self) -> int:
        return max(2, len(self.letters).bit_length())

    def number(self, value: Any) -> int:
        """Return a value's number, or raise ``Misfit``."""
        number = self._numbers.get(value)
        if number is None:
            raise w.Misfit
        letter = self.letters[number]
        if not (letter is value or self.is_blurred or have_same_types(letter, value)):
            raise w.Misfit
        return number

    def digits(self, text: str) -> list[int]:
        """Return each character's number plus one, or raise ``Misfit``."""
        numbers = self._numbers
        try:
            return [numbers[letter] + 1 for letter in text]
        except KeyError:
            raise w.Misfit from None

    def including(self, values: Iterable[Any]) -> Alphabet:
        seen, is_blurred = {letter: letter for letter in self.letters}, self.is_blurred
        for value in values:
            letter = seen.setdefault(value, value)
            is_blurred = is_blurred or not (letter is value or have_same_types(letter, value))
        new = list(seen)[len(self.letters) :]
        if not new and is_blurred == self.is_blurred:
            return self
        numbers = [letter for letter in seen if type(letter) is int]
        if numbers and max(numbers) - min(numbers) < min(_LONGEST_RUN, 4 * len(numbers)):
            new += [
                n for n in range(min(numbers), max(numbers)) if n not in seen
            ]  # Likely to come.
        return Alphabet((*self.letters, *in_order(new)), is_blurred)

    def extends(self, old: Alphabet) -> bool:
        return self.letters[: len(old.letters)] == old.letters
