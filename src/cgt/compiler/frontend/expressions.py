"""Expressions."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable
from typing import Any, TypeVar

from cgt.compiler.frontend import calls, inlining
from cgt.compiler.frontend.base import Frontend
from cgt.compiler.frontend.idioms import idiom
from cgt.compiler.ir.builder import Word
from cgt.compiler.library import attributes, iteration, lists, operators, sequences, strings
from cgt.compiler.library.comparisons import compare, require_hashable, truth
from cgt.compiler.library.folding import folded
from cgt.compiler.library.prelude import collecting
from cgt.compiler.library.transients import Keywords, Super, transient
from cgt.compiler.runtime import tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state import variables
from cgt.compiler.state.context import Body
from cgt.compiler.state.flow import choose, choose_word
from cgt.compiler.state.scopes import Closure, Comprehension, as_generator
from cgt.compiler.state.values import NONE, Static, Tuple, Value, boolean, is_constant
from cgt.core.source import Definition, place_of

T = TypeVar("T")

_COLLECTORS = {
    ast.SetComp: collecting.to_set,
    ast.DictComp: collecting.to_dict,
}


def evaluate(cx: Frontend, node: ast.expr) -> Value:
    if isinstance(node, ast.Constant):
        return cx.lift(node.value)
    return at(cx, node, _evaluate)


def at(cx: Frontend, node: ast.expr | ast.stmt, translate: Callable[[Frontend, Any], T]) -> T:
    """Enter a node. What goes wrong in our own code is laid to the user's line that called it."""

    def run() -> T:
        if cx.frame.is_blamed:
            cx.ir.place = place_of(cx.frame.scope.function, node.lineno)
        return translate(cx, node)

    return cx.within(node, run)


def test(cx: Frontend, node: ast.expr) -> Word:
    """Translate a condition to 0 or 1."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return cx.ir.negate(test(cx, operand))
        case ast.BoolOp(op, [first, *rest]) if rest:
            holds, onward = test(cx, first), lambda: test(cx, _rest(node, op, rest))
            if isinstance(op, ast.Or):
                return choose_word(cx, holds, lambda: 1, onward)
            return choose_word(cx, holds, onward, lambda: 0)
    return truth(cx, evaluate(cx, node))


def _rest(node: ast.expr, op: ast.boolop, values: list[ast.expr]) -> ast.expr:
    """Return an ``and`` or an ``or`` without its first operand: the same node in every pass."""
    if len(values) == 1:
        return values[0]
    rest: ast.expr = vars(node).setdefault("rest", ast.copy_location(ast.BoolOp(op, values), node))
    return rest


def for_each(cx: Frontend, node: ast.expr, body: Body) -> None:
    match node:
        case ast.IfExp(condition, yes, no):
            choose(
                cx,
                test(cx, condition),
                lambda: for_each(cx, yes, body),
                lambda: for_each(cx, no, body),
            )
        case ast.ListComp():
            iteration.iterate(cx, at(cx, node, _comprehension), body)
        case _:
            iteration.iterate(cx, evaluate_items(cx, node), body)


def evaluate_items(cx: Frontend, node: ast.expr) -> Value:
    """Evaluate something that is only looked through, so that a list display needs no heap."""
    return display(cx, node.elts, w.TUPLE) if isinstance(node, ast.List) else evaluate(cx, node)


def display(cx: Frontend, items: list[ast.expr], kind: int) -> Value:
    """Translate the items of a tuple, a list or a call, some of which may be starred."""
    parts = [
        iteration.to_tuple(cx, evaluate(cx, item.value))
        if isinstance(item, ast.Starred)
        else Tuple((evaluate(cx, item),))
        for item in items
    ]
    return sequences.spread(cx, parts, kind)


def bounds(cx: Frontend, node: ast.Slice) -> list[Value]:
    return [evaluate(cx, part) if part else NONE for part in (node.lower, node.upper, node.step)]


def local_function(cx: Frontend, definition: Definition) -> Value:
    arguments, scope = definition.args, cx.frame.scope
    names = [parameter.arg for parameter in (*arguments.posonlyargs, *arguments.args)]
    nodes = [
        *zip(names[len(names) - len(arguments.defaults) :], arguments.defaults, strict=True),
        *zip([one.arg for one in arguments.kwonlyargs], arguments.kw_defaults, strict=True),
    ]
    defaults = {name: evaluate(cx, node) for name, node in nodes if node}
    return Static(Closure(definition, scope, scope.function, defaults))


def _evaluate(cx: Frontend, node: ast.expr) -> Value:
    match node:
        case ast.Name(name):
            return variables.read(cx, name)
        case ast.Attribute(owner, name):
            return attributes.get(cx, evaluate(cx, owner), name)
        case ast.Subscript(container, ast.Slice() as part):
            return sequences.get_slice(cx, evaluate(cx, container), bounds(cx, part))
        case ast.Subscript(container, index):
            return sequences.get_item(cx, evaluate(cx, container), evaluate(cx, index))
        case ast.Call():
            return _call(cx, node)
        case ast.IfExp(condition, yes, no):
            return choose(
                cx, test(cx, condition), lambda: evaluate(cx, yes), lambda: evaluate(cx, no)
            )
        case ast.Lambda():
            return local_function(cx, node)
        case ast.NamedExpr(ast.Name(name), source):
            variables.assign(cx, name, value := evaluate(cx, source))
            return value
        case ast.Yield(item) if cx.frame.on_yield:
            cx.frame.on_yield(evaluate(cx, item) if item else NONE)
            return NONE
    return _operation(cx, node) or _collection(cx, node)


def _operation(cx: Frontend, node: ast.expr) -> Value | None:
    match node:
        case ast.BinOp(left, op, right):
            a, b = evaluate(cx, left), evaluate(cx, right)
            if isinstance(op, ast.BitOr) and isinstance(transient(a), type | type(int | str)):
                return Static(transient(a) | cx.constant(b))  # A union, for isinstance.
            return operators.binary(cx, op, a, b)
        case ast.UnaryOp(ast.Not()):
            return boolean(test(cx, node))
        case ast.UnaryOp(sign, operand):
            return operators.unary(cx, sign, evaluate(cx, operand))
        case ast.BoolOp(connective, [first, *rest]):
            value = evaluate(cx, first)
            branches = [lambda: value, lambda: evaluate(cx, _rest(node, connective, rest))]
            yes, no = branches if isinstance(connective, ast.Or) else branches[::-1]
            return choose(cx, truth(cx, value), yes, no)
        case ast.Compare(left, ops, rights):
            return boolean(_compare(cx, evaluate(cx, left), list(zip(ops, rights, strict=True))))
    return None


def _compare(cx: Frontend, left: Value, chain: list[tuple[ast.cmpop, ast.expr]]) -> Word:
    (op, node), *rest = chain
    if isinstance(op, ast.In | ast.NotIn) and isinstance(node, ast.List | ast.Set) and not rest:
        right = display(cx, node.elts, w.TUPLE)
        if isinstance(node, ast.Set):
            require_hashable(cx, Tuple((left, right)))
    else:
        right = evaluate(cx, node)
    holds = compare(cx, op, left, right)
    return choose_word(cx, holds, lambda: _compare(cx, right, rest), lambda: 0) if rest else holds


def _collection(cx: Frontend, node: ast.expr) -> Value:
    match node:
        case ast.Tuple(items) | ast.List(items):
            return display(cx, items, w.TUPLE if isinstance(node, ast.Tuple) else w.LIST)
        case ast.Set(items):
            return _set(cx, items)
        case ast.Dict(keys, values):
            return _dict(cx, keys, values)
        case ast.GeneratorExp():
            return _comprehension(cx, node)
        case ast.ListComp(_, [first, *others]):
            source = evaluate_items(cx, first.iter)
            generator = cx.call(local_function(cx, as_generator(node)), source)
            return lists.comprehend(cx, generator, None if others or first.ifs else source)
        case ast.SetComp() | ast.DictComp():
            return cx.call(_COLLECTORS[type(node)], _comprehension(cx, node))
        case ast.JoinedStr(pieces):
            return strings.joined(cx, [evaluate(cx, piece) for piece in pieces])
        case ast.FormattedValue(inner, conversion, specification):
            value = strings.converted(
                cx, evaluate(cx, inner), chr(conversion) if conversion > 0 else None
            )
            return strings.formatted(
                cx, value, evaluate(cx, specification) if specification else Static("")
            )
    cx.refuse("this expression does not compile")


def _set(cx: Frontend, items: list[ast.expr]) -> Value:
    result = cx.call(tables.new_set)
    for item in items:
        is_starred = isinstance(item, ast.Starred)
        value = evaluate(cx, item.value if isinstance(item, ast.Starred) else item)
        cx.call(tables.add_all if is_starred else tables.add, result, value)
    return result


def _dict(cx: Frontend, keys: list[ast.expr | None], values: list[ast.expr]) -> Value:
    result = cx.call(tables.new_dict)
    for key, value in zip(keys, values, strict=True):
        if key is None:
            cx.call(tables.put_all, result, evaluate(cx, value))
        else:
            cx.call(tables.put, result, evaluate(cx, key), evaluate(cx, value))
    return result


def _comprehension(cx: Frontend, node: Comprehension) -> Value:
    # The first iterable is evaluated at once, and the rest when items are asked for.
    source = evaluate_items(cx, node.generators[0].iter)
    if isinstance(node, ast.GeneratorExp):
        source = iteration.require_iterable(cx, source)
    return cx.call(local_function(cx, as_generator(node)), source)


def _call(cx: Frontend, node: ast.Call) -> Value:
    if (known := idiom(cx, node, evaluate)) is not None:
        return known
    match node:
        case ast.Call(ast.Name("super") as name, [], []) if evaluate(cx, name) == Static(super):
            return _super(cx)
    if not isinstance(node.func, ast.Attribute):
        return _invoke(cx, evaluate(cx, node.func), *_arguments(cx, node))
    owner, method = evaluate(cx, node.func.value), node.func.attr
    if attributes.may_vary(cx, owner, method):
        return _invoke(cx, attributes.get(cx, owner, method), *_arguments(cx, node))
    arguments, keywords = _arguments(cx, node)
    if type(transient(owner)) is str and isinstance(arguments, Tuple):
        with contextlib.suppress(AttributeError):
            known = folded(cx, getattr(str, method), [owner, *arguments.items], keywords)
            if known is not None:
                return known
    return attributes.get(
        cx, owner, method, lambda callee: _invoke(cx, callee, arguments, keywords)
    )


def _super(cx: Frontend) -> Value:
    scope = cx.frame.scope
    names = inlining.positional_names(Closure(scope.definition, None, None, {}))
    owner = transient(variables.read(cx, "__class__"))
    if scope.parent is not None or not names:
        cx.refuse("super() compiles only directly in a method")
    return Static(Super(owner, variables.read(cx, names[0])))


def _arguments(cx: Frontend, node: ast.Call) -> tuple[Value, dict[str, Value]]:
    match node.args:
        case [ast.Starred(lone)] if node.keywords:  # Python unpacks this after the keywords.
            given, keywords = evaluate(cx, lone), _keywords(cx, node)
            return iteration.to_tuple(cx, given), keywords
    if any(isinstance(argument, ast.Starred) for argument in node.args):
        return display(cx, node.args, w.TUPLE), _keywords(cx, node)
    return Tuple(tuple([evaluate(cx, argument) for argument in node.args])), _keywords(cx, node)


def _keywords(cx: Frontend, node: ast.Call) -> dict[str, Value]:
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        given = _named(cx, keyword.arg, keyword.value)
        cx.ir.trap_if(not keywords.keys().isdisjoint(given), "an argument is given twice")
        keywords |= given
    return keywords


def _named(cx: Frontend, name: str | None, node: ast.expr) -> dict[str, Value]:
    if name is not None:
        return {name: evaluate(cx, node)}
    if isinstance(node, ast.Dict) and all(node.keys):
        pairs = [
            (evaluate(cx, k), evaluate(cx, v))
            for k, v in zip(node.keys, node.values, strict=True)
            if k
        ]
        if all(is_constant(key) and type(transient(key)) is str for key, _ in pairs):
            return {transient(key): value for key, value in pairs}
    elif isinstance(given := transient(evaluate(cx, node)), Keywords):
        return given.values
    elif type(given) is dict and all(type(key) is str for key in given):
        return {key: cx.lift(value) for key, value in given.items()}
    cx.refuse("** compiles only where the names are known beforehand")


def _invoke(cx: Frontend, callee: Value, arguments: Value, keywords: dict[str, Value]) -> Value:
    if isinstance(arguments, Tuple):
        return calls.call(cx, callee, arguments.items, keywords)
    return calls.call_spread(cx, callee, arguments, keywords)
