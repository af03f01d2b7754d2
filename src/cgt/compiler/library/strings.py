"""Formatting: f-strings, ``format`` and ``%``. The template has to be known while compiling."""

from __future__ import annotations

import enum
import itertools
import re
import string

from cgt.compiler.library.dispatch import has_class, has_special, special
from cgt.compiler.library.prelude import text
from cgt.compiler.library.transients import transient
from cgt.compiler.runtime import strings
from cgt.compiler.state.context import Context
from cgt.compiler.state.values import Int, Static, Tuple, Value, is_constant

_SPECIFICATION = re.compile(r"(?:(.)?([<>^]))?(0)?([1-9][0-9]{0,3})?([bdosx]?)", re.DOTALL)
_BLANK = Static("")
_PERCENT = re.compile(r"(%.?)", re.DOTALL)


def _known(cx: Context, value: Value) -> str:
    if type(transient(value)) is not str:
        cx.refuse("a format has to be a constant to compile")
    return str(transient(value))


def formatted(cx: Context, value: Value, specification: Value = _BLANK, /) -> Value:
    given = _known(cx, specification)
    if is_constant(value) and type(cx.constant(value)) in (int, str) and not given:
        return cx.lift(str(cx.constant(value)))
    if not given:
        if has_special(cx, value, "__format__"):
            cx.refuse("a class's own __format__ does not compile")
        return to_text(cx, value)
    match = _SPECIFICATION.fullmatch(given)
    if match is None or (match[2] and match[3]):
        cx.refuse(f"the format {given!r} does not compile")
    fill, side, width = match[1] or match[3] or " ", match[2] or "", Int(int(match[4] or 0))
    return cx.call(text.formatted, value, cx.lift(fill), cx.lift(side), width, cx.lift(match[5]))


def to_text(cx: Context, value: Value = _BLANK, /) -> Value:
    def plainly() -> Value:  # Unlike other objects, an enum's member does not fall back on repr.
        is_member = has_class(cx, value, lambda cls: issubclass(cls, enum.Enum))
        cx.ir.trap_if(is_member, "a member of an enum as text does not compile; use its name")
        return cx.call(text.plain_text, value)

    return cx.call(text.checked, special(cx, value, "__str__", [], plainly))


def to_repr(cx: Context, value: Value, /) -> Value:
    result = special(cx, value, "__repr__", [], lambda: cx.call(text.representation, value))
    return cx.call(text.checked, result)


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


def percent(cx: Context, template: str, given: Value) -> Value:
    values = list(given.items) if isinstance(given, Tuple) else [given]
    pieces = []
    for piece in _PERCENT.split(template):
        if piece in ("%s", "%d") and values:
            pieces.append(formatted(cx, values.pop(0), cx.lift("d" if piece == "%d" else "")))
        elif piece == "%%" or not piece.startswith("%"):
            pieces.append(cx.lift(piece.replace("%%", "%")))
        else:
            cx.refuse(f"the format {template!r} does not compile")
    cx.ir.trap_if(len(values), "a format is given too many values")
    return joined(cx, pieces)
