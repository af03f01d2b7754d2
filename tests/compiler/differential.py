"""Running one function both as machine code and in Python, and comparing the two exactly.

The machine code hands its result to Python as a boxed word, which is read from the heap there and
then. So a result may be of any type, and the codec has to hold only the arguments.
"""

import collections
import ctypes
import enum
import functools
import itertools
import linecache
import math
import re
from array import array

import attrs
import llvmlite.binding as llvm

import cgt
from cgt.compiler import ENTRY, PLAYING, WIDEST, Codec, Stop, Translator, Trap
from cgt.compiler.ir.traps import EXCEPTION_MASK
from cgt.compiler.library.transients import Intrinsic
from cgt.compiler.runtime import words as w
from cgt.compiler.state.boxing import box
from cgt.compiler.state.classes import layout_of
from cgt.compiler.state.constants import HEADERS
from cgt.compiler.state.values import Int
from cgt.native.runtime import cache, jit

_HEAP, _FUEL, _DEEPEST = 1 << 18, 1 << 22, 12
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 13)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
_CLASSES = {head: cls for cls, head in reversed(HEADERS.items())}
_OTHER = "an object that cannot be shown"
_FILES = itertools.count()


def define(source, namespace):
    """Run source code whose text the compiler can find, and return the names that it sees."""
    name, namespace = f"<program {next(_FILES)}>", dict(namespace)
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace


def _show(cls, parts):
    return f"{cls.__name__}({', '.join(sorted(parts) if cls in (set, frozenset) else parts)})"


def shown(value, depth=0):
    """Return a text that two values share only if they are alike in every type and order."""
    cls = type(value)
    if isinstance(value, enum.Enum) and not layout_of(cls):
        return _OTHER
    if value is None or isinstance(value, int | float | str | enum.Enum):
        return repr(value)
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, dict):
        return _show(cls, [f"{shown(k, depth + 1)}: {shown(value[k], depth + 1)}" for k in value])
    if cls in HEADERS or isinstance(value, tuple):
        parts = cgt.parts_of(value) if cls is cgt.Sum else value
    elif layout := layout_of(cls):
        parts = [getattr(value, name, None) for name in layout.fields]
    else:
        return _OTHER
    return _show(cls, [shown(part, depth + 1) for part in parts])


def _report(value):
    """Compiled, this calls the function whose address is just before the heap."""


def _call_back(cx, value):
    word, ir = box(cx, value), cx.ir
    function = ir.value(f"inttoptr i64 {ir.read('heap', -1)} to ptr", "ptr")
    return Int(ir.value(f"call i64 {function}({ir.typed(word)})"))


_report.compiles_as = Intrinsic(_call_back)


@attrs.frozen
class _Call:
    """The question whose one successor is noted with a number for the function's result."""

    hook: object
    ordered = False

    def ending(self, arguments):
        return PLAYING

    def moves(self, arguments):
        yield _report(self.hook(*arguments))

    def rows(self, arguments, number):
        yield arguments, number


_library_code = functools.cache(functools.partial(jit._object_code, shelf=cache.KERNELS))


def _load_unoptimised(modules):
    """Do as ``jit.load`` does in a fraction of the time, by not optimising the rules."""
    machine = jit._target_machine(level=0)
    with llvm.create_context() as context, llvm.parse_assembly(modules[0], context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        return jit.link([machine.emit_object(module), *map(_library_code, modules[1:])], ENTRY)


@attrs.frozen
class Trapped:
    """Why machine code gave up, and the exception that rules could have caught, if any."""

    trap: Trap
    exception: type | None


class Compiled:
    """A function in machine code. Calling it gives its result as :func:`shown` does, or a trap."""

    def __init__(self, function, codec, bits, optimised):
        self._jit = jit.load if optimised else _load_unoptimised
        self._codec = codec
        self._translator = Translator(_Call(function), lambda: None)
        self._world = self._translator._compilation._world
        self._results = {}
        self._callback = _CALLBACK(self._number_of)
        self._load(bits)

    def _number_of(self, word):
        return self._results.setdefault(self._read(word), len(self._results))

    def _load(self, bits):
        self._program = self._translator.program(self._codec, bits)
        self._code = self._jit(self._program.modules)
        callback = ctypes.cast(self._callback, ctypes.c_void_p).value
        self._memory = array("q", [callback]) + self._program.constants + array("q", [-7]) * _HEAP
        self._heap = memoryview(self._memory)[1:]

    def __call__(self, arguments):
        row = array("Q", [*self._codec.encode(arguments), 0])
        moves, outputs = array("Q", [7]) * len(row), [array("q", [0]) for _ in range(5)]
        heap = self._memory.buffer_info()[0] + 8, len(self._program.constants), len(self._heap)
        self._heap[w.TRIED] = 0
        number = _ENTRY(self._code.address)(
            *(row.buffer_info()[0], 1, *heap, _FUEL, moves.buffer_info()[0], 1),
            *(output.buffer_info()[0] for output in outputs),
        )
        if not number:
            if moves[:-1] != row[:-1]:
                raise AssertionError(f"machine code writes another key for {arguments}")
            return list(self._results)[outputs[0][0]]
        trap = self._program.trap(number)
        if trap.stop is Stop.OVERFLOW and self._program.bits < WIDEST:
            self._load(2 * self._program.bits)
            return self(arguments)
        return Trapped(trap, [None, *self._world.exceptions][number & EXCEPTION_MASK])

    def _read(self, word, depth=0):
        if not word & 1:
            return repr(self._world.class_of_flavour(word >> 1 & 7)(word >> 4))
        if word & w.TAG == w.CHARACTER:
            return repr(chr(word >> 6))
        if word & w.TAG == w.SYMBOL:
            symbols = {own: obj for obj, own in self._world.symbols.values()}
            symbols |= {w.INFINITY: math.inf, w.MINUS_INFINITY: -math.inf}
            return shown(symbols.get(word))
        if word & w.TAG != w.PAIR:
            return self._read_object(word >> 6, depth)
        halves = (word >> shift & 2 * w.PAIR_BIAS - 1 for shift in (w.PAIR_FIRST, w.PAIR_SECOND))
        return shown(tuple(half - w.PAIR_BIAS for half in halves), depth)

    def _read_object(self, at, depth):
        head, length, start, room = self._heap[at : at + w.OBJECT_FIELDS]
        head &= ~(w.TRANSIENT_FLAGS | w.BOUNDED)
        classes = {number: cls for cls, number in self._world.classes.items()}
        cls, kind = classes.get(head >> w.CLASS) or _CLASSES.get(head), head & w.KIND
        words = self._heap[start : start + (room if kind == w.RECORD else length)]
        if kind == w.BIG:
            digits = enumerate(reversed(words))
            return repr(sum(digit >> 4 << w.DIGIT_BITS * place for place, digit in digits))
        if kind == w.STR:
            return repr(cls("".join(chr(word >> 6) for word in words)))
        if depth > _DEEPEST or cls is None:
            return "..." if depth > _DEEPEST else _OTHER
        parts = [self._read(word, depth + 1) for word in words]
        if kind == w.DICT:
            values = self._heap[start + room : start + room + length]
            parts = [f"{k}: {self._read(v, depth + 1)}" for k, v in zip(parts, values, strict=True)]
        return _show(cls, parts)


def compare(function, inputs, *, codec=None, bits=64, optimised=False):
    """Check that machine code gives Python's result or traps, and that it traps if Python raises.

    Return how often it gave each: ``"result"``, ``"error"``, or the reason for any other trap.
    """
    compiled = Compiled(function, codec or Codec.of(inputs), bits, optimised)
    tally = collections.Counter()
    for arguments in inputs:
        found, raised = compiled(arguments), None
        if isinstance(found, Trapped) and found.trap.stop is not Stop.FAULT:
            tally[found.trap.reason] += 1  # Python might never finish.
            continue
        try:
            expected = shown(function(*arguments))
        except Exception as error:
            expected, raised = repr(error), type(error)
        problem = f"for {arguments}, Python gives\n  {expected}\nand machine code\n  {found}"
        if isinstance(found, str):
            if found != expected:
                raise AssertionError(problem)
            tally["result"] += 1
        elif found.exception not in (None, raised):
            raise AssertionError(problem)
        else:
            tally["error" if raised else found.trap.reason] += 1
    return tally


def assert_agrees(function, inputs, *, may_trap=None, **options):
    """Check that a function compiles, and traps only where Python raises or ``may_trap`` allows."""
    tally = compare(function, inputs, **options)
    reasons = tally.keys() - {"result", "error"}
    if unexpected := [one for one in reasons if not (may_trap and re.search(may_trap, one))]:
        raise AssertionError(f"machine code traps where Python does not raise: {unexpected}")
    if not (tally["result"] or reasons):
        raise AssertionError("Python raises for every input")
