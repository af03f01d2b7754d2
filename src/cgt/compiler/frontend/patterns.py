"""The patterns of a ``match`` statement."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable, Sequence

from cgt.compiler.frontend.base import Frontend
from cgt.compiler.frontend.expressions import evaluate, test
from cgt.compiler.library import attributes, comparisons, sequences
from cgt.compiler.library.dispatch import has_class
from cgt.compiler.library.transients import transient
from cgt.compiler.runtime import containers, tables
from cgt.compiler.state import variables
from cgt.compiler.state.boxing import integer
from cgt.compiler.state.constants import Sentinel
from cgt.compiler.state.flow import Join, leave_unless
from cgt.compiler.state.values import NONE, Int, Static, Tuple, Value

_MATCH_THEMSELVES = (bool, dict, frozenset, int, list, set, str, tuple)


def match(cx: Frontend, node: ast.Match) -> None:
    subject, done = evaluate(cx, node.subject), Join(cx)

    def try_case(case: ast.match_case, failed: Join) -> None:
        for name, value in _bindings(cx, case.pattern, subject, failed).items():
            variables.assign(cx, name, value)
        if case.guard is not None:
            leave_unless(cx, test(cx, case.guard), failed)
        cx.execute(case.body)
        done.leave()

    def try_all() -> None:
        for case in node.cases:
            failed = Join(cx)
            failed.after(lambda: cx.within(case, try_case, case, failed))  # noqa: B023

    done.after(try_all)


def _bindings(cx: Frontend, pattern: ast.pattern, subject: Value, failed: Join) -> dict[str, Value]:
    """Leave to ``failed`` unless a pattern matches, and return the names that it binds."""
    match pattern:
        case ast.MatchValue(value):
            leave_unless(cx, comparisons.equal(cx, subject, evaluate(cx, value)), failed)
        case ast.MatchSingleton(constant):
            leave_unless(cx, comparisons.identical(cx, subject, cx.lift(constant)), failed)
        case ast.MatchAs(inner, name):
            found = _bindings(cx, inner, subject, failed) if inner else {}
            return found | ({name: subject} if name else {})
        case ast.MatchStar(str(name)):
            return {name: subject}
        case ast.MatchOr(alternatives):
            return _first_of(cx, alternatives, subject, failed)
        case ast.MatchSequence(parts):
            return _sequence(cx, parts, subject, failed)
        case ast.MatchMapping():
            return _mapping(cx, pattern, subject, failed)
        case ast.MatchClass():
            return _instance(cx, pattern, subject, failed)
    return {}


def _each(
    cx: Frontend, patterns: Sequence[ast.pattern], part: Callable[[int], Value], failed: Join
) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for index, pattern in enumerate(patterns):
        found |= cx.within(pattern, _bindings, cx, pattern, part(index), failed)
    return found


def _first_of(
    cx: Frontend, alternatives: list[ast.pattern], subject: Value, failed: Join
) -> dict[str, Value]:
    matched, names = Join(cx), list[str]()

    def try_one(alternative: ast.pattern, onward: Join) -> None:
        found = _bindings(cx, alternative, subject, onward)
        names[:] = sorted(found)
        matched.leave(Tuple(tuple(found[name] for name in names)))

    def try_all() -> None:
        for alternative in alternatives:
            onward = Join(cx)
            onward.after(lambda: cx.within(alternative, try_one, alternative, onward))  # noqa: B023
        failed.leave()

    values = matched.after(try_all)
    assert isinstance(values, Tuple)
    return dict(zip(names, values.items, strict=True))


def _sequence(
    cx: Frontend, parts: list[ast.pattern], subject: Value, failed: Join
) -> dict[str, Value]:
    is_sequence = has_class(cx, subject, lambda cls: issubclass(cls, tuple | list | range | deque))
    leave_unless(cx, is_sequence, failed)
    stars = [index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
    size, star = integer(cx, comparisons.length(cx, subject)).word, [*stars, len(parts)][0]
    leave_unless(cx, cx.ir.compare("sge" if stars else "eq", size, len(parts) - len(stars)), failed)

    def part(index: int) -> Value:
        if index != star:
            return sequences.get_item(
                cx, subject, Int(index if index < star else index - len(parts))
            )
        ends: list[Value] = [Int(star), Int(cx.ir.op("sub", size, len(parts) - 1 - star)), NONE]
        return cx.call(list, sequences.get_slice(cx, subject, ends))

    return _each(cx, parts, part, failed)


def _mapping(
    cx: Frontend, pattern: ast.MatchMapping, subject: Value, failed: Join
) -> dict[str, Value]:
    leave_unless(cx, has_class(cx, subject, lambda cls: issubclass(cls, dict)), failed)
    keys, absent = [evaluate(cx, key) for key in pattern.keys], Static(Sentinel.ABSENT)

    def part(index: int) -> Value:
        value = cx.call(tables.get, subject, keys[index], absent)
        leave_unless(cx, cx.ir.negate(comparisons.identical(cx, value, absent)), failed)
        return value

    found = _each(cx, pattern.patterns, part, failed)
    if pattern.rest:
        found[pattern.rest] = rest = cx.call(dict, subject)
        for key in keys:
            cx.call(containers.delete_item, rest, key)
    return found


def _instance(
    cx: Frontend, pattern: ast.MatchClass, subject: Value, failed: Join
) -> dict[str, Value]:
    cls = transient(evaluate(cx, pattern.cls))
    if not isinstance(cls, type):
        cx.refuse("a pattern compiles only with a class that is a constant")
    leave_unless(cx, has_class(cx, subject, lambda one: issubclass(one, cls)), failed)
    if cls in _MATCH_THEMSELVES and len(pattern.patterns) == 1 and not pattern.kwd_attrs:
        return _bindings(cx, pattern.patterns[0], subject, failed)
    names = [*getattr(cls, "__match_args__", ())][: len(pattern.patterns)]
    cx.ir.trap_if(len(names) < len(pattern.patterns), "a pattern has too many parts for its class")
    names += pattern.kwd_attrs
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    return _each(cx, parts, lambda index: attributes.get(cx, subject, names[index]), failed)
