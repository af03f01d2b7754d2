"""The context that translates one function, with every part of the front end at hand."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from cgt.compiler.frontend import calls, expressions, outlining, statements
from cgt.compiler.frontend.base import Frontend
from cgt.compiler.ir.builder import Word
from cgt.compiler.ir.traps import Unreachable
from cgt.compiler.library.transients import Intrinsic, Keywords, Partial, Stream
from cgt.compiler.runtime import objects, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state.assumptions import ESCAPES
from cgt.compiler.state.boxing import box
from cgt.compiler.state.context import Body, Frame, Unit
from cgt.compiler.state.flow import Join
from cgt.compiler.state.scopes import Closure, Scope
from cgt.compiler.state.values import Static, Transient, Value

_NOWHERE = ast.parse("def nowhere(): pass").body[0]


class FunctionTranslator(Frontend):
    """Writes one LLVM function."""

    def __init__(
        self, unit: Unit, key: Hashable, functions: outlining.Functions | None = None
    ) -> None:
        super().__init__(unit, key)
        self.is_called = functions is not None
        self.functions = functions or outlining.Functions()
        scope = Scope(0, 0, _NOWHERE, None, None, tables.LOOP)  # type: ignore[arg-type]
        self.frame = Frame(scope, (), Join(self), is_library=True)

    def call(self, callee: Any, /, *arguments: Value, **keywords: Value) -> Value:
        value = callee if isinstance(callee, Value) else Static(callee)
        return calls.call(self, value, arguments, keywords)

    def box_transient(self, obj: Transient) -> Word:
        match obj:
            case Closure():
                return outlining.box_closure(self, obj)
            case Partial():
                return outlining.box_partial(self, obj)
            case Stream():
                self.assumptions.learn(ESCAPES, obj.site)
                self.world.features |= 1 << w.ITERATOR
            case Keywords(values):
                table = self.call(tables.new_dict)
                for name, value in values.items():
                    self.call(tables.put, table, self.lift(name), value)
                self.run(objects.make_read_only, word := box(self, table))  # It is only a copy.
                return word
        return self.constants.opaque()

    def resume(self, iterator: Word) -> Word:
        return outlining.resume(self, iterator)

    def execute(self, body: list[ast.stmt]) -> None:
        statements.execute(self, body)

    def for_each(self, node: ast.expr, body: Body) -> None:
        expressions.for_each(self, node, body)

    def sibling(self, key: Hashable) -> Frontend:
        return FunctionTranslator(self.unit, key, self.functions)

    def write_function(
        self, name: str, key: Hashable, arity: int, body: Callable[[Frontend, list[Word]], Value]
    ) -> None:
        inner = self.sibling(key)
        ir, parameters = inner.ir, [f"%a{index}" for index in range(arity)]
        ir.can_fail = True
        with contextlib.suppress(Unreachable):
            ir.give(box(inner, body(inner, [*parameters])))
        ir.close()
        listed = ", ".join(["ptr %heap", *(f"i64 {one}" for one in parameters)])
        ir.module.definitions.append(ir.text(f'internal {{}} @"{name}"({listed})', "noinline"))


def each_move(hook: Callable[[Any], Iterable[Any]], position: Any) -> Iterable[Any]:
    """Return ``hook(position)``. Compiled, it goes through the moves without listing them."""
    return hook(position)


vars(each_move)["compiles_as"] = Intrinsic(calls.each_move)
