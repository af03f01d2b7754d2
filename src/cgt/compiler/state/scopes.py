"""Names: which function binds them, and how often."""

from __future__ import annotations

import ast
import weakref
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from cgt.compiler.runtime import words as w
from cgt.compiler.state.values import Transient, Value
from cgt.core.source import Definition

Variable: TypeAlias = tuple[int, str]
"""A scope's site, and a name in it."""
Comprehension: TypeAlias = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp

_SOURCE = ".0"


@attrs.frozen
class Outline:
    """What has to be known of a function before its body is translated."""

    body: list[ast.stmt]
    names: frozenset[str]
    final: frozenset[str]
    """The names that are bound at most once in a call, so that a copy stays right."""
    free: tuple[str, ...]
    """The names that it, or a function in it, takes from outside."""
    outer: frozenset[str]
    """Those of them that it may assign."""
    globals: frozenset[str]
    is_generator: bool


@attrs.frozen(eq=False)
class Scope:
    """One inlined call of a function."""

    site: int
    born: int
    definition: Definition
    parent: Scope | None
    function: Any
    """The function object that the code is written in, which has its cells and globals."""
    doubt: int
    """How many orders of a set to try, if this function's variables depend on that order."""

    def owner(self, name: str) -> Scope | None:
        code = outline(self.definition)
        if name in code.names:
            return self
        return None if self.parent is None or name in code.globals else self.parent.owner(name)


@attrs.frozen(eq=False)
class Closure(Transient):
    """A function whose source is known."""

    kinds = 1 << w.CLOSURE

    definition: Definition
    parent: Scope | None
    function: Any
    defaults: dict[str, Value]


_OUTLINES: weakref.WeakKeyDictionary[ast.AST, Outline] = weakref.WeakKeyDictionary()
_GENERATORS: weakref.WeakKeyDictionary[ast.AST, ast.FunctionDef] = weakref.WeakKeyDictionary()


def outline(definition: Definition) -> Outline:
    if definition not in _OUTLINES:
        _OUTLINES[definition] = _outline(definition)
    return _OUTLINES[definition]


def _outline(definition: Definition) -> Outline:
    body = definition.body
    if not isinstance(body, list):
        body = [ast.copy_location(ast.Return(body), body)]
    nodes = [pair for statement in body for pair in _own_nodes(statement, False)]
    bound = Counter(
        node.arg for node in ast.iter_child_nodes(definition.args) if type(node) is ast.arg
    )
    used: dict[str, None] = {}
    declared: dict[type, set[str]] = {ast.Nonlocal: set(), ast.Global: set()}
    assigned_within: set[str] = set()
    for node, in_loop in nodes:
        if name := _bound_name(node):
            bound[name] += 1 + in_loop
            used[name] = None  # A pattern, an import or a `def` may bind a nonlocal name.
        if isinstance(node, ast.Name):
            used[node.id] = None
        elif isinstance(node, ast.Nonlocal | ast.Global):
            declared[type(node)].update(node.names)
        elif isinstance(node, Definition | Comprehension):
            inner = outline(node if isinstance(node, Definition) else as_generator(node))
            used |= dict.fromkeys(inner.free)
            assigned_within |= inner.outer
            if isinstance(node, Comprehension):  # Its `:=` binds a name here.
                bound.update([*inner.outer, *inner.outer])
    names = frozenset(bound.keys() - declared[ast.Nonlocal] - declared[ast.Global])
    return Outline(
        body,
        names,
        frozenset(name for name in names - assigned_within if bound[name] == 1),
        tuple(name for name in used if name not in names),
        frozenset((declared[ast.Nonlocal] | assigned_within) - names),
        frozenset(declared[ast.Global]),
        any(isinstance(node, ast.Yield | ast.YieldFrom) for node, _ in nodes),
    )


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return name
        case ast.alias(name, other):
            return other or name.partition(".")[0]
        case (
            ast.FunctionDef()
            | ast.ClassDef()
            | ast.ExceptHandler()
            | ast.MatchAs()
            | ast.MatchStar()
        ):
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


def _own_nodes(node: ast.AST, in_loop: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Walk code, leaving out the bodies of the functions and comprehensions in it."""
    yield node, in_loop
    children: Any = ast.iter_child_nodes(node)
    if isinstance(node, Definition):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        children = [*defaults, *getattr(node, "decorator_list", ())]
    elif isinstance(node, Comprehension):
        children = [node.generators[0].iter]
    for child in children:
        yield from _own_nodes(child, in_loop or isinstance(node, ast.For | ast.While))


def as_generator(node: Comprehension) -> ast.FunctionDef:
    """Return the generator function that a comprehension stands for, of its first iterable."""
    if node not in _GENERATORS:
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value], ast.Load()) if is_dict else node.elt  # type: ignore[union-attr]
        body: list[ast.stmt] = [ast.Expr(ast.Yield(item))]
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = [ast.If(test, body, [])]
            is_first = clause is node.generators[0]
            source = ast.Name(_SOURCE, ast.Load()) if is_first else clause.iter
            body = [ast.For(clause.target, source, body, [])]
        inside = (inner for statement in body for inner in ast.walk(statement))
        if outer := [inner.target.id for inner in inside if isinstance(inner, ast.NamedExpr)]:
            body.insert(0, ast.Nonlocal(outer))
        arguments = ast.arguments([], [ast.arg(_SOURCE)], None, [], [], None, [])
        function = ast.FunctionDef("<comprehension>", arguments, body, [])
        _GENERATORS[node] = ast.fix_missing_locations(ast.copy_location(function, node))
    return _GENERATORS[node]
