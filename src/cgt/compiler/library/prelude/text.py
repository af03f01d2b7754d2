"""Turning values into strings, and the methods of strings that build on others."""

from __future__ import annotations

from typing import Any

from cgt.compiler.library.prelude.integers import digits
from cgt.compiler.runtime import strings
from cgt.compiler.runtime.strings import DIGIT, LEFT, LOWER, RIGHT, SPACE, UPPER

_BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}


def plain_text(value: Any, /) -> Any:
    return value if type(value) is str else repr(value)


def checked(text: Any) -> Any:
    if type(text) is not str:
        raise NotImplementedError("__str__ or __repr__ does not return a string")
    return text


def representation(value: Any, /) -> Any:
    return digits(value, 10) if type(value) is int else strings.representation(value)


def formatted(value: Any, fill: str, side: str, width: int, code: str) -> Any:
    """Apply a format. With ``fill`` 0 and no ``side``, zeros follow the sign of a number."""
    if type(value) is str and code in ("", "s"):
        return _padded(value, fill, side or "<", width)
    if type(value) is not int or code == "s":
        raise NotImplementedError("this format compiles only for a string or an integer")
    text = digits(value, _BASES[code])
    return (
        zfill(text, width) if fill == "0" and not side else _padded(text, fill, side or ">", width)
    )


def _padded(text: str, fill: str, side: str, width: int) -> Any:
    if len(fill) != 1 or not isinstance(fill, str) or not isinstance(text, str):
        raise NotImplementedError("a string has to be padded with one character")
    spare = max(0, width - len(text))
    before = 0 if side == "<" else spare if side == ">" else spare // 2
    return fill * before + text + fill * (spare - before)


def ljust(text: str, width: int, fill: str = " ", /) -> Any:
    return _padded(text, fill, "<", width)


def rjust(text: str, width: int, fill: str = " ", /) -> Any:
    return _padded(text, fill, ">", width)


def center(text: str, width: int, fill: str = " ", /) -> Any:
    spare = max(0, width - len(text))
    return ljust(rjust(text, len(text) + spare // 2 + (spare & width & 1), fill), width, fill)


def zfill(text: str, width: int, /) -> Any:
    signs = int(text[:1] == "-" or text[:1] == "+")
    return text[:signs] + rjust(text[signs:], width - signs, "0")


def upper(text: str, /) -> Any:
    return strings.swap_case(text, LOWER)


def lower(text: str, /) -> Any:
    return strings.swap_case(text, UPPER)


def swapcase(text: str, /) -> Any:
    return strings.swap_case(text, LOWER | UPPER)


def capitalize(text: str, /) -> Any:
    return upper(text[:1]) + lower(text[1:])


def title(text: str, /) -> Any:
    starts = [not place or not isalpha(text[place - 1]) for place in range(len(lower(text)))]
    return "".join([upper(c) if starts[place] else lower(c) for place, c in enumerate(text)])


def istitle(text: str, /) -> bool:
    return strings.classes_in(text) & (LOWER | UPPER) != 0 and title(text) == text


def isascii(text: str, /) -> bool:
    return startswith(text, "") and all(ord(letter) < 128 for letter in text)


def isupper(text: str, /) -> bool:
    return strings.classes_in(text) & (LOWER | UPPER) == UPPER


def islower(text: str, /) -> bool:
    return strings.classes_in(text) & (LOWER | UPPER) == LOWER


def _is_all(text: str, classes: int) -> bool:
    found = strings.classes_in(text)
    return found != 0 and found & ~classes == 0


def isalpha(text: str, /) -> bool:
    return _is_all(text, LOWER | UPPER)


def isalnum(text: str, /) -> bool:
    return _is_all(text, LOWER | UPPER | DIGIT)


def isdigit(text: str, /) -> bool:
    return _is_all(text, DIGIT)


def isspace(text: str, /) -> bool:
    return _is_all(text, SPACE)


def strip(text: str, letters: Any = None, /) -> Any:
    return strings.strip(text, letters, LEFT | RIGHT)


def lstrip(text: str, letters: Any = None, /) -> Any:
    return strings.strip(text, letters, LEFT)


def rstrip(text: str, letters: Any = None, /) -> Any:
    return strings.strip(text, letters, RIGHT)


def startswith(text: str, parts: Any, start: Any = None, end: Any = None, /) -> bool:
    return strings.has_end(text, parts, start, end, LEFT)


def endswith(text: str, parts: Any, start: Any = None, end: Any = None, /) -> bool:
    return strings.has_end(text, parts, start, end, RIGHT)


def removeprefix(text: str, part: str, /) -> Any:
    return text[len(part) if startswith(text, (part,)) else 0 :]


def removesuffix(text: str, part: str, /) -> Any:
    return text[: len(text) - (len(part) if endswith(text, (part,)) else 0)]


def rindex(text: str, part: str, start: Any = None, end: Any = None, /) -> int:
    place = strings.rfind(text, part, start, end)
    if place < 0:
        raise ValueError("rindex() is given a string that is missing")
    return place


def _parted(text: str, separator: str, place: int) -> Any:
    if not separator:
        raise ValueError("a separator is empty")
    end = place + len(separator)
    return text[:place], text[place:end], text[end:]


def partition(text: str, separator: str, /) -> Any:
    place = strings.find(text, separator)
    return (text[:], "", "") if place < 0 else _parted(text, separator, place)


def rpartition(text: str, separator: str, /) -> Any:
    place = strings.rfind(text, separator)
    return ("", "", text[:]) if place < 0 else _parted(text, separator, place)


def rsplit(text: str, /, sep: Any = None, maxsplit: int = -1) -> Any:
    pieces = strings.split(text[::-1], None if sep is None else sep[::-1], maxsplit)
    return [piece[::-1] for piece in pieces[::-1]]


def splitlines(text: str, /) -> Any:
    if any(ord(c) > 126 or (ord(c) < 32 and c != "\n" and c != "\t") for c in text):
        raise NotImplementedError("splitlines() compiles only for plain text")
    lines = strings.split(text, "\n")
    return lines if lines[-1] else lines[:-1]


def translate(text: str, table: Any, /) -> Any:
    if not isinstance(text, str) or type(table) is not dict:
        raise NotImplementedError("translate() compiles only with a dict")
    images = [table.get(ord(letter), letter) for letter in text]
    return "".join([chr(one) if isinstance(one, int) else one for one in images if one is not None])
