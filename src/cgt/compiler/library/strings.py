"""Formatting: f-strings, ``format`` and ``%``. The template has to be known while compiling."""

from __future__ import annotations

import enum
import itertools
import re
import string
from collections.abc import Callable
from typing import Any

from cgt.compiler.library import records
from cgt.compiler.library.dispatch import dispatch, has_class, has_special, special
from cgt.compiler.library.prelude import text
from cgt.compiler.library.transients import transient
from cgt.compiler.runtime import strings
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.classes import is_written, own
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import Int, Static, Tuple, Value, is_constant

_SPECIFICATION = re.compile(r"(?:(.)?([<>^]))?(0)?([1-9][0-9]{0,3})?([bdosx]?)", re.DOTALL)
_BLANK = Static("")
_PERCENT = re.compile(r"(%-?0?(?:[1-9][0-9]{0,3})?.?)", re.DOTALL)


def _known(cx: Context, value: Value) -> str:
    if type(transient(value)) is not str:
        cx.refuse("a format has to be a constant to compile")
    return str(transient(value))


def formatted(cx: Context, value: Value, specification: Value = _BLANK, /) -> Value:
    given = _known(cx, specification)
    if is_constant(value) and type(cx.constant(value)) in (int, str) and not given:
        return cx.lift(str(cx.constant(value)))
    if not given:
        return _of_enum(cx, value, format, lambda: _format_plainly(cx, value))
    match = _SPECIFICATION.fullmatch(given)
    if match is None or (match[2] and match[3]):
        cx.refuse(f"the format {given!r} does not compile")
    fill, side, width = match[1] or match[3] or " ", match[2] or "", Int(int(match[4] or 0))
    return cx.call(text.formatted, value, cx.lift(fill), cx.lift(side), width, cx.lift(match[5]))


def _format_plainly(cx: Context, value: Value) -> Value:
    if has_special(cx, value, "__format__"):
        is_own = has_class(cx, value, lambda cls: is_written(own(cls, "__format__")))
        cx.ir.trap_if(is_own, "a class's own __format__ does not compile")
    return to_text(cx, value)


def _of_enum(
    cx: Context, value: Value, convert: Callable[[Any], str], otherwise: Callable[[], Value]
) -> Value:
    def found(member: Value, cls: type) -> Value:
        return records.of_member(cx, member, cls, convert)

    return dispatch(cx, value, lambda cls: issubclass(cls, enum.Enum), found, otherwise)


def _by_method(cx: Context, value: Value, name: str, plainly: Callable[[Any], Any]) -> Value:
    if not has_special(cx, value, name):
        return cx.call(plainly, value)
    return cx.call(text.checked, special(cx, value, name, [], lambda: cx.call(plainly, value)))


def to_text(cx: Context, value: Value = _BLANK, /) -> Value:
    return _of_enum(cx, value, str, lambda: _by_method(cx, value, "__str__", text.plain_text))


def to_repr(cx: Context, value: Value, /) -> Value:
    return _of_enum(cx, value, repr, lambda: _by_method(cx, value, "__repr__", text.representation))


def converted(cx: Context, value: Value, conversion: str | None) -> Value:
    if conversion is None:
        return value
    if conversion == "a":
        cx.refuse("!a does not compile")
    return to_text(cx, value) if conversion == "s" else to_repr(cx, value)


def joined(cx: Context, pieces: list[Value]) -> Value:
    if all(type(transient(piece)) is str for piece in pieces):
        return cx.lift("".join(map(transient, pieces)))
    return (
        pieces[0] if len(pieces) == 1 else cx.call(strings.join, cx.lift(""), Tuple(tuple(pieces)))
    )


def format_method(cx: Context, template: Value, /, *arguments: Value, **keywords: Value) -> Value:
    pieces, numbers = [], itertools.count()
    known = {str(index): value for index, value in enumerate(arguments)} | keywords
    try:
        parts = list(string.Formatter().parse(_known(cx, template)))
    except ValueError as error:
        cx.refuse(str(error))
    for literal, name, specification, conversion in parts:
        pieces.append(cx.lift(literal))
        if name is not None:
            value = known.get(name or str(next(numbers)))
            if value is None:
                cx.refuse(f"the field {{{name}}} does not compile")
            value = converted(cx, value, conversion)
            pieces.append(formatted(cx, value, cx.lift(specification)))
    return joined(cx, pieces)


def _percent_field(cx: Context, value: Value, flags: str, code: str) -> Value:
    """Translate one field of a ``%`` format, by way of the ``format`` that means the same."""
    if code in "sr":
        value, code = converted(cx, value, code), ""
    else:
        value, code = Int(integer(cx, value).word), code.replace("i", "d")
    side = "<" if flags.startswith("-") else "0" if flags.startswith("0") and code else ">"
    width = flags.lstrip("-0")
    return formatted(cx, value, cx.lift(side + width + code if width else code))


def percent(cx: Context, template: str, given: Value) -> Value:
    values = list(given.items) if isinstance(given, Tuple) else [given]
    if not isinstance(given, Tuple):
        is_tuple = has_class(cx, given, lambda cls: issubclass(cls, tuple))
        cx.ir.trap_if(is_tuple, "% with a tuple whose length is not known does not compile")
    pieces = []
    for piece in _PERCENT.split(template):
        if piece.startswith("%") and piece[-1] in "dioxsr" and values:
            pieces.append(_percent_field(cx, values.pop(0), piece[1:-1], piece[-1]))
        elif piece == "%%" or not piece.startswith("%"):
            pieces.append(cx.lift(piece.replace("%%", "%")))
        else:
            cx.refuse(f"the format {template!r} does not compile")
    cx.ir.trap_if(len(values), "a format is given too many values")
    return joined(cx, pieces)
