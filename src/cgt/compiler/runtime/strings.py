"""The methods of strings. Those that depend on Unicode's tables trap beyond ASCII."""

from __future__ import annotations

from cgt.compiler.runtime import objects as o
from cgt.compiler.runtime import sequences as s
from cgt.compiler.runtime import words as w
from cgt.compiler.runtime.words import Box, Items, Str, below, inline, items, recursive

LOWER, UPPER, DIGIT, SPACE, OTHER = 1, 2, 4, 8, 16
"""The classes of character."""
LEFT, RIGHT = 1, 2
_NONE, _TRUE, _FALSE = (int.from_bytes(word, "little") for word in (b"None", b"True", b"False"))
_DEEPEST_TEXT = 32
_CASE = 32 << 6


@inline
def text(value: Box) -> Box:
    if o.kind_of(value) != w.STR:
        raise TypeError("a string is needed")
    return o.opened(value)


@inline
def character(code: int) -> Str:
    return code << 6 | w.CHARACTER


def chr_of(code: int) -> Str:
    if not 0 <= code <= 0x10FFFF:
        raise NotImplementedError("chr() is given a number that is no character")
    return character(code)


@inline
def ord_of(value: Box) -> int:
    if value & w.TAG != w.CHARACTER:
        raise TypeError("ord() is given something other than one character")
    return int(value >> 6)


@inline
def _require_ascii(letter: Box) -> None:
    if letter >> 6 > 127:
        raise NotImplementedError("this method of strings compiles only for ASCII")


@inline
def _class_of(letter: Box) -> int:
    """Classify a character with no branch, since those of a board follow no pattern."""
    _require_ascii(letter)
    code = letter >> 6
    is_space = below(code - 9, 5) | below(code - 28, 5)
    found = below(code - ord("a"), 26) * LOWER | below(code - ord("A"), 26) * UPPER
    found |= below(code - ord("0"), 10) * DIGIT | is_space * SPACE
    return found | (found == 0) * OTHER


@inline
def classes_in(value: Box) -> int:
    return _class_of(value) if value & w.TAG == w.CHARACTER else _classes_in(value)


def _classes_in(value: Box) -> int:
    value, found = text(value), 0
    for index in range(o.length(value)):
        found |= _class_of(o.item(value, index))
    return found


@inline
def _swapped(letter: Box, classes: int) -> Box:
    """Swap the case of ``LOWER`` letters, of ``UPPER`` ones, or of both, with no branch."""
    folded = letter | (classes == LOWER | UPPER) * _CASE
    start = character(ord("A") if classes == UPPER else ord("a"))
    return letter ^ below(folded - start, 26 << 6) * _CASE


def swap_case(value: Box, classes: int) -> Str:
    """Change the case of the letters of some classes."""
    if value & w.TAG == w.CHARACTER:
        _require_ascii(value)
        return _swapped(value, classes)
    value, every = text(value), 0
    result = o.new(w.STR, o.length(value))
    for index in range(o.length(value)):
        every |= o.item(value, index)
        items[o.first(result) + index] = _swapped(o.item(value, index), classes)
    _require_ascii(every)
    return o.seal(result)


@inline
def _is_at(value: Box, part: Box, place: int) -> bool:
    for index in range(o.length(part)):
        if o.item(value, place + index) != o.item(part, index):
            return False
    return True


@inline
def _start(given: Box, count: int) -> int:
    """Return where a search begins, which unlike a slice may be past the end."""
    return count + 1 if given != w.NONE and o.small(given) > count else s.bound(given, count, 0)


def find(value: Box, part: Box, lower: Box = w.NONE, upper: Box = w.NONE) -> int:
    value, part = text(value), text(part)
    count = o.length(value)
    for place in range(_start(lower, count), s.bound(upper, count, count) - o.length(part) + 1):
        if _is_at(value, part, place):
            return place
    return -1


def rfind(value: Box, part: Box, lower: Box = w.NONE, upper: Box = w.NONE) -> int:
    value, part = text(value), text(part)
    count = o.length(value)
    for place in range(s.bound(upper, count, count) - o.length(part), _start(lower, count) - 1, -1):
        if _is_at(value, part, place):
            return place
    return -1


def count(value: Box, part: Box, lower: Box, upper: Box) -> int:
    value, found = text(value), 0
    size = o.length(value)
    place, stop = _start(lower, size), s.bound(upper, size, size)
    if part & w.TAG == w.CHARACTER:
        for index in range(place, stop):
            found += o.item(value, index) == part
        return found
    part = text(part)
    while place + o.length(part) <= stop:
        is_there = _is_at(value, part, place)
        found, place = found + is_there, place + (max(1, o.length(part)) if is_there else 1)
    return found


def has_end(value: Box, parts: Box, lower: Box, upper: Box, end: int) -> bool:
    """Translate ``startswith`` or ``endswith``."""
    value = text(value)
    size = o.length(value)
    start, stop = _start(lower, size), s.bound(upper, size, size)
    parts = o.opened(parts if o.kind_of(parts) == w.TUPLE else o.parts_of(text(parts)))
    for index in range(o.length(parts)):
        part = text(o.item(parts, index))
        last = stop - o.length(part)
        if start <= last and _is_at(value, part, start if end == LEFT else last):
            return True
    return False


def replace(value: Box, old: Box, new: Box, times: int = -1) -> Str:
    if old & w.TAG == w.CHARACTER and new & w.TAG == w.CHARACTER:
        if value & w.TAG == w.CHARACTER:
            return new if (value == old) & (times != 0) else value
        return _replace_letter(text(value), old, new, times)
    if old & w.TAG == w.CHARACTER and not o.length(text(new)):
        return _replace_letter(text(value), old, w.ABSENT, times)
    value, old, new = text(value), text(old), text(new)
    result, place = s.new_list(), 0
    while place <= o.length(value):
        if times and place + o.length(old) <= o.length(value) and _is_at(value, old, place):
            s.extend(result, new)
            times, place = times - 1, place + o.length(old)
            if o.length(old):
                continue
        if place < o.length(value):
            s.push(result, o.item(value, place))
        place += 1
    return s.retag(result, w.STR)


@inline
def _replace_letter(value: Box, old: Box, new: Box, times: int) -> Str:
    """Replace one character with another, or with nothing if ``new`` is ABSENT."""
    result, count = o.new(w.STR, o.length(value)), 0
    for index in range(o.length(value)):
        is_found = (o.item(value, index) == old) & (times != 0)
        letter = new if is_found else o.item(value, index)
        items[o.first(result) + count] = letter
        count, times = count + (letter != w.ABSENT), times - is_found
    o.set_length(result, count)
    return o.seal(result)


def join(glue: Box, pieces: Items) -> Str:
    glue, number = text(glue), o.length(pieces)
    if not o.length(glue) and _are_characters(pieces):
        return s.copy_as(pieces, w.STR)
    total = o.length(glue) * max(0, number - 1)
    for index in range(number):
        piece = o.item(pieces, index)
        total += 1 if piece & w.TAG == w.CHARACTER else o.length(text(piece))
    result = o.new(w.STR, total)
    place = o.first(result)
    for index in range(number):
        if index:
            o.fill(place, o.first(glue), o.length(glue))
            place += o.length(glue)
        piece = o.item(pieces, index)
        if o.is_pointer(piece):
            o.fill(place, o.first(piece), o.length(piece))
            place += o.length(piece)
        else:
            items[place], place = piece, place + 1
    return o.seal(result)


@inline
def _are_characters(pieces: Box) -> bool:
    others = 0
    for index in range(o.length(pieces)):
        others |= o.item(pieces, index) ^ w.CHARACTER
    return not others & w.TAG


@inline
def _is_stripped(letter: Box, letters: Box) -> bool:
    if letters == w.NONE:
        return _class_of(letter) == SPACE
    return s.scan(letters, letter, 0, o.length(letters)) >= 0


def strip(value: Box, letters: Box, ends: int) -> Str:
    if value & w.TAG == w.CHARACTER and letters & w.TAG == w.CHARACTER:
        return o.new(w.STR, 0) if value == letters else value
    value, letters = text(value), letters if letters == w.NONE else text(letters)
    start, stop = 0, o.length(value)
    while ends & LEFT and start < stop and _is_stripped(o.item(value, start), letters):
        start += 1
    while ends & RIGHT and start < stop and _is_stripped(o.item(value, stop - 1), letters):
        stop -= 1
    return s.get_slice(value, start << 4, stop << 4)


def split(value: Box, sep: Box = w.NONE, maxsplit: int = -1) -> w.List:
    value, result, start = text(value), s.new_list(), 0
    if sep == w.NONE:
        return _split_words(value, maxsplit)
    sep = text(sep)
    if not o.length(sep):
        raise ValueError("split() is given an empty separator")
    while True:
        stop = find(value, sep, start << 4) if o.length(result) != maxsplit else -1
        s.push(result, s.get_slice(value, start << 4, w.NONE if stop < 0 else stop << 4))
        if stop < 0:
            break
        start = stop + o.length(sep)
    return result


def _split_words(value: Box, most: int) -> w.List:
    result, start = s.new_list(), 0
    while start < o.length(value):
        stop = start
        while stop < o.length(value) and _class_of(o.item(value, stop)) != SPACE:
            stop += 1
        if stop > start:
            stop = o.length(value) if o.length(result) == most else stop
            s.push(result, s.get_slice(value, start << 4, stop << 4))
        start = stop + 1
    return result


def digits_of(value: Box, base: int) -> w.List:
    """Read an integer's text, and return its sign and then its digits."""
    value, result = o.opened(strip(value, w.NONE, LEFT | RIGHT)), s.new_list()
    sign = o.item(value, 0) >> 6 if o.length(value) else 0
    start = sign == ord("-") or sign == ord("+")
    s.push(result, -1 << 4 if sign == ord("-") else 1 << 4)
    if not 2 <= base <= 36:
        raise NotImplementedError("int() compiles only for a base from 2 to 36")
    if o.length(value) > start + 2 and o.item(value, start) == character(ord("0")):
        mark = o.item(value, start + 1) >> 6 | 32
        named = 2 if mark == ord("b") else 8 if mark == ord("o") else 16 if mark == ord("x") else 0
        start += 2 * (named == base)
    for index in range(start, o.length(value)):
        letter = o.item(value, index)
        code, kind = letter >> 6, _class_of(letter)
        if code == ord("_"):
            raise NotImplementedError("int() of a string with underscores does not compile")
        digit = code - ord("0") if kind == DIGIT else (code | 32) - ord("a") + 10
        if kind > DIGIT or digit >= base:
            raise ValueError("int() is given a string that is not a number")
        s.push(result, digit << 4)
    if o.length(result) == 1:
        raise ValueError("int() is given a string that is not a number")
    return result


@inline
def push_digit(letters: Box, digit: int) -> None:
    s.push(letters, character(digit + (ord("0") if digit < 10 else ord("a") - 10)))


def representation(value: Box) -> Str:
    result = s.new_list()
    _write(result, value, 0)
    return s.retag(result, w.STR)


@recursive
def _write(result: Box, value: Box, depth: int) -> None:
    """Append the ``repr`` of a small integer, a plain string, or a tuple or a list of such."""
    if not value & 15:
        _write_number(result, value >> 4)
        return
    if value == w.NONE or value | 16 == w.TRUE:
        letters = _NONE if value == w.NONE else _TRUE if value == w.TRUE else _FALSE
        while letters:
            s.push(result, character(letters & 255))
            letters >>= 8
        return
    if o.kind_of(value) > w.LIST or o.class_of(value) or depth > _DEEPEST_TEXT:
        raise NotImplementedError("turning this value into text does not compile")
    value = o.opened(value)
    if o.kind(value) == w.STR:
        _write_quoted(result, value)
        return
    is_list = o.kind(value) == w.LIST
    s.push(result, character(ord("[") if is_list else ord("(")))
    for index in range(o.length(value)):
        if index:
            s.push(result, character(ord(",")))
            s.push(result, character(ord(" ")))
        _write(result, o.item(value, index), depth + 1)
    if o.length(value) == 1 and not is_list:
        s.push(result, character(ord(",")))
    s.push(result, character(ord("]") if is_list else ord(")")))


def _write_number(result: Box, number: int) -> None:
    if number < 0:
        s.push(result, character(ord("-")))
    size, unit = max(number, -number), 1
    while unit <= size // 10:
        unit *= 10
    while unit:
        push_digit(result, size // unit % 10)
        unit //= 10


def _write_quoted(result: Box, value: Box) -> None:
    s.push(result, character(ord("'")))
    for index in range(o.length(value)):
        code = o.item(value, index) >> 6
        if code == ord("\n"):
            s.push(result, character(ord("\\")))
            code = ord("n")
        elif not ord(" ") <= code <= ord("~") or code == ord("'") or code == ord("\\"):
            raise NotImplementedError("repr() of a string that needs escapes does not compile")
        s.push(result, character(code))
    s.push(result, character(ord("'")))


def from_reversed(fresh: Box) -> Str:
    s.reverse(fresh)
    return s.retag(fresh, w.STR)
