"""Recognising an ``__eq__`` that does nothing but compare attributes."""

from __future__ import annotations

import ast
import types

from cgt.core.errors import UnsupportedError
from cgt.core.source import Sources


def compared_attributes(method: types.FunctionType, class_name: str) -> list[str] | None:
    """Return the attributes that the method compares, or ``None`` if it may do anything else."""
    try:
        definition = Sources().definition(method)
    except UnsupportedError:
        return None
    if not isinstance(definition, ast.FunctionDef) or len(definition.args.args) != 2:
        return None
    this, other = (argument.arg for argument in definition.args.args)
    guards = {
        f"isinstance({other}, {class_name})",
        f"isinstance({other}, type({this}))",
        f"isinstance({other}, {this}.__class__)",
        *(
            f"type({a}) {op} type({b})"
            for a, b in ((this, other), (other, this))
            for op in ("is", "==")
        ),
    }
    match definition.body[bool(ast.get_docstring(definition)) :]:
        case [ast.Return(ast.expr() as test)]:
            pass
        case [
            ast.If(ast.UnaryOp(ast.Not(), guard), [ast.Return(ast.expr() as refusal)], []),
            ast.Return(ast.expr() as test),
        ] if ast.unparse(guard) in guards and ast.unparse(refusal) in ("False", "NotImplemented"):
            pass
        case _:
            return None
    is_conjunction = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
    tests = test.values if isinstance(test, ast.BoolOp) and is_conjunction else [test]
    names = [_attributes(one, this, other) for one in tests if ast.unparse(one) not in guards]
    return [name for some in names for name in some] if all(names) else None


def _attributes(test: ast.expr, this: str, other: str) -> list[str]:
    match test:
        case ast.Compare(ast.Tuple(lefts), [ast.Eq()], [ast.Tuple(rights)]):
            pairs = list(zip(lefts, rights, strict=False)) if len(lefts) == len(rights) else []
        case ast.Compare(left, [ast.Eq()], [right]):
            pairs = [(left, right)]
        case _:
            return []
    names = [getattr(left, "attr", "") for left, _ in pairs]
    sides = [{ast.unparse(left), ast.unparse(right)} for left, right in pairs]
    return names if sides == [{f"{this}.{name}", f"{other}.{name}"} for name in names] else []
