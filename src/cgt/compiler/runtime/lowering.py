"""Translating the runtime library, in which every value is a 64-bit word that wraps.

It has assignments, ``if``, ``while``, ``for`` over a range, and calls. A ``raise`` makes the
function fail, and so every function that called it. ``//`` and ``%`` are for positive numbers.
"""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import types
from collections.abc import Callable, Iterable
from typing import Any

import attrs

from cgt.compiler.ir.builder import Block, Builder, Word
from cgt.compiler.ir.module import RESULT, Module
from cgt.compiler.ir.traps import CATCHABLE, Failure, Stop, Unreachable
from cgt.compiler.runtime import words

Function = Callable[..., Any]

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "udiv",
    ast.Mod: "urem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}
_STOPS = {MemoryError: Stop.HEAP_FULL, OverflowError: Stop.OVERFLOW, words.Misfit: Stop.MISFIT}


@attrs.frozen(eq=False)
class Routine:
    """A function of the library, translated."""

    name: str
    module: Module
    definition: str
    kind: str
    """What it returns."""
    arity: int
    is_inline: bool
    callees: tuple[Function, ...]
    size: int
    """About how many instructions a call of it adds to the caller."""


def is_routine(obj: object) -> bool:
    return type(obj) is types.FunctionType and str(obj.__module__).startswith(__package__)


def link(module: Module, functions: Iterable[Function]) -> list[Routine]:
    """Let a module call these functions. Return those that have to be compiled apart."""
    queue, apart = list(dict.fromkeys(functions)), []
    for function in queue:
        called = routine(function)
        module.failures |= called.module.failures
        if called.is_inline:
            module.definitions.append(called.definition)
            module.declarations |= called.module.declarations
            queue += [callee for callee in called.callees if callee not in queue]
        else:
            parameters = ", ".join(["ptr", *["i64"] * called.arity])
            module.declarations[f'declare {called.kind} @"{called.name}"({parameters})'] = None
            apart.append(called)
    return apart


def library_for(module: Module, functions: Iterable[Function]) -> list[str]:
    """Link a module, and return the text of each function that it needs, however indirectly."""
    queue, texts = link(module, functions), []
    for called in queue:
        text, failures, needed = _standing_alone(called)
        texts.append(text)
        module.failures |= failures
        queue += [one for one in needed if one not in queue]
    return texts


@functools.cache
def _standing_alone(called: Routine) -> tuple[str, dict[int, Failure], list[Routine]]:
    module = Module()
    module.definitions.append(called.definition)
    module.declarations |= called.module.declarations
    needed = link(module, called.callees)
    own = f' @"{called.name}"('
    module.declarations = {line: None for line in module.declarations if own not in line}
    return module.text(), module.failures, needed


@functools.cache
def routine(function: Function) -> Routine:
    return _Lowering(function).routine()


def _name(function: Function) -> str:
    return f"cgt.{function.__module__.rpartition('.')[2]}.{function.__name__}"


def _definition(function: Function) -> ast.FunctionDef:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    last = max(end for _, end, _, _ in code.co_positions() if end)
    node = ast.parse("".join(lines[code.co_firstlineno - 1 : last])).body[0]
    assert isinstance(node, ast.FunctionDef)
    return node


class _Lowering:
    """Translates one function. One that calls itself, or is called back, must be ``@recursive``."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._ir = Builder(Module(), metered=False)
        self._variables: dict[str, str] = {}
        self._loops: list[tuple[Block, Block]] = []
        self._callees: dict[Function, None] = {}
        self._inlined = 0

    def routine(self) -> Routine:
        function, ir, node = self._function, self._ir, _definition(self._function)
        names = [argument.arg for argument in node.args.args]
        for name in names:
            self._variables[name] = ir.slot(f"%p.{name}")
        ir.can_fail = hasattr(function, "recursive")
        if self._reaches_end(node.body):
            ir.give(words.NONE)
        ir.blocks = [block for block in ir.blocks if block.lines]
        ir.close()
        is_inline = hasattr(function, "inline")
        parameters = ", ".join(["ptr %heap", *(f"i64 %p.{name}" for name in names)])
        head = f'{"internal " * is_inline}{{}} @"{_name(function)}"({parameters})'
        text = ir.text(head, "alwaysinline" * is_inline)
        size = text.count("\n") // 4 + self._inlined if is_inline else 1
        kind, callees = RESULT if ir.can_fail else "i64", tuple(self._callees)
        return Routine(_name(function), ir.module, text, kind, len(names), is_inline, callees, size)

    def _reaches_end(self, body: list[ast.stmt]) -> bool:
        try:
            for statement in body:
                self._statement(statement)
        except Unreachable:
            return False
        return True

    def _statement(self, node: ast.stmt) -> None:
        ir = self._ir
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._word(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, word in zip(targets, [self._word(v) for v in values], strict=True):
                    self._assign(target, word)
            case ast.Assign([target], value):
                self._assign(target, self._word(value))
            case ast.AugAssign(target, op, value):
                self._assign(target, self._word(ast.BinOp(target, op, value)))
            case ast.If(test, body, orelse):
                self._if(test, body, orelse)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue():
                ir.jump(self._loops[-1][isinstance(node, ast.Break)])
                raise Unreachable
            case ast.Return(result):
                ir.give(words.NONE if result is None else self._word(result))
                raise Unreachable
            case ast.Raise(ast.Call(exception, [ast.Constant(str(reason))])):
                kind = self._constant(exception)
                number = CATCHABLE.index(kind) + 1 if kind in CATCHABLE else 0
                ir.jump(ir.exit(Failure(reason, _STOPS.get(kind, Stop.FAULT), number)))
                raise Unreachable
            case _:
                raise NotImplementedError(ast.dump(node))

    def _if(self, test: ast.expr, body: list[ast.stmt], orelse: list[ast.stmt]) -> None:
        ir = self._ir
        yes, no, onward, is_reached = ir.new_block(), ir.new_block(), ir.new_block(), False
        self._branch(test, yes, no, rare=isinstance(body[0], ast.Raise))
        for ir.block, statements in ((yes, body), (no, orelse)):
            if self._reaches_end(statements):
                ir.jump(onward)
                is_reached = True
        ir.block = onward
        if not is_reached:
            raise Unreachable

    def _loop(self, node: ast.While | ast.For) -> None:
        ir = self._ir
        header, body, onward = ir.new_block(), ir.new_block(), ir.new_block()
        if isinstance(node, ast.For):
            assert isinstance(node.iter, ast.Call)
            bounds = [self._word(bound) for bound in node.iter.args]
            start, stop, step = [0, *bounds, 1] if len(bounds) == 1 else [*bounds, 1][:3]
            counter = ir.slot(start)
        ir.jump(header)
        ir.block = header
        if isinstance(node, ast.While):
            self._branch(node.test, body, onward)
        else:
            index = ir.load(counter)
            ir.branch(ir.compare("sgt" if step == -1 else "slt", index, stop), body, onward)
            ir.block = body
            ir.store(counter, ir.op("add", index, step))
            self._assign(node.target, index)
        ir.block = body
        self._loops.append((header, onward))
        if self._reaches_end(node.body):
            ir.jump(header)
        self._loops.pop()
        ir.block = onward

    def _branch(self, node: ast.expr, yes: Block, no: Block, *, rare: bool = False) -> None:
        ir = self._ir
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, no, yes)
            case ast.BoolOp(op, [*values, last]):
                for value in values:
                    onward = ir.new_block()
                    self._branch(value, *((yes, onward) if type(op) is ast.Or else (onward, no)))
                    ir.block = onward
                self._branch(last, yes, no, rare=rare)
            case _:
                ir.branch(self._word(node), yes, no, rare=rare)

    def _assign(self, target: ast.expr, word: Word) -> None:
        if isinstance(target, ast.Subscript):
            self._ir.write(self._constant(target.value), self._word(target.slice), word)
            return
        assert isinstance(target, ast.Name)
        if target.id not in self._variables:
            self._variables[target.id] = self._ir.slot()
        self._ir.store(self._variables[target.id], word)

    def _constant(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._constant(node.value), node.attr)
        assert isinstance(node, ast.Name)
        function: Any = self._function
        return function.__globals__.get(node.id, function.__builtins__.get(node.id))

    def _word(self, node: ast.expr) -> Word:
        ir = self._ir
        match node:
            case ast.Constant(int() | str() as constant):
                return ord(constant) if isinstance(constant, str) else int(constant)
            case ast.Name(name) if name in self._variables:
                return ir.load(self._variables[name])
            case ast.Name() | ast.Attribute():
                return int(self._constant(node))
            case ast.Subscript(array, index):
                return ir.read(self._constant(array), self._word(index))
            case ast.BinOp(left, op, right):
                return ir.op(_OPERATORS[type(op)], self._word(left), self._word(right))
            case ast.UnaryOp(ast.USub(), operand):
                return ir.op("sub", 0, self._word(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return ir.op("xor", self._word(operand), -1)
            case ast.Compare(left, ops, rights):
                return self._comparison(ops, [self._word(one) for one in (left, *rights)])
            case ast.IfExp(test, body, orelse):
                return self._either(test, body, orelse)
            case ast.Call(callee, arguments):
                return self._call(self._constant(callee), [self._word(one) for one in arguments])
        return self._either(node, ast.Constant(1), ast.Constant(0))

    def _comparison(self, ops: list[ast.cmpop], sides: list[Word]) -> Word:
        pairs = zip(ops, sides, sides[1:], strict=False)
        tests = [self._ir.compare(_OPERATORS[type(op)], a, b) for op, a, b in pairs]
        return self._ir.all_of(tests)

    def _either(self, test: ast.expr, body: ast.expr, orelse: ast.expr) -> Word:
        ir = self._ir
        yes, no, onward, result = ir.new_block(), ir.new_block(), ir.new_block(), ir.slot()
        self._branch(test, yes, no)
        for ir.block, node in ((yes, body), (no, orelse)):
            ir.store(result, self._word(node))
            ir.jump(onward)
        ir.block = onward
        return ir.load(result)

    def _call(self, function: Function, arguments: list[Word]) -> Word:
        ir = self._ir
        if function in _INSTRUCTIONS:
            return _INSTRUCTIONS[function](ir, *arguments)
        self._callees[function] = None
        missing = function.__code__.co_argcount - len(arguments)
        arguments += (function.__defaults__ or ())[-missing:] if missing else ()
        kind = RESULT
        if not hasattr(function, "recursive"):
            kind = routine(function).kind
            self._inlined += routine(function).size
        result = ir.call(_name(function), arguments, kind)
        if kind != RESULT:
            return result
        word, failed = ir.outcome(result)
        ir.leave_if(failed, lambda: ir.exit(None))
        return word


@functools.lru_cache(maxsize=256)
def signature_of(function: Function) -> inspect.Signature:
    return inspect.signature(function)


def _copy_four(ir: Builder, target: Word, source: Word, step: int = 1) -> Word:
    # One wide load would have to wait for the narrow stores that have just written these words.
    four = [ir.read("items", ir.op("add", source, step * offset)) for offset in range(4)]
    for offset, word in enumerate(four):
        ir.write("items", ir.op("add", target, offset), word)
    return 0


_INSTRUCTIONS: dict[Function, Callable[..., Word]] = {
    **dict.fromkeys((bool, int, ord), lambda _, word: word),
    min: lambda ir, a, b: ir.select(ir.compare("slt", a, b), a, b),
    max: lambda ir, a, b: ir.select(ir.compare("sgt", a, b), a, b),
    words.below: lambda ir, a, b: ir.compare("ult", a, b),
    words.shift_down: lambda ir, a, b: ir.op("lshr", a, b),
    words.lowest_bit: lambda ir, a: ir.intrinsic("cttz.i64", "i64", ir.typed(a), "i1 false"),
    words.pointer_to: lambda ir, a: ir.op("or", ir.op("shl nsw", a, 6), words.POINTER),
    words.copy_four: _copy_four,
}
