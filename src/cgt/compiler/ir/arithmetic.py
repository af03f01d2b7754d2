"""Python's integer operators on machine words. A result that does not fit is a trap.

The caller has ruled out a divisor of zero and a negative shift, which the rules may catch.
"""

from __future__ import annotations

from cgt.compiler.ir.builder import Builder, Word
from cgt.compiler.ir.traps import Stop

# Beyond this, folding a shift could take more memory than any program's integers are worth.
_LONGEST_SHIFT = 1 << 16


def overflow_if(ir: Builder, condition: Word) -> None:
    ir.trap_if(condition, f"an integer needs more than {ir.bits} bits", Stop.OVERFLOW)


def _register(ir: Builder, a: Word) -> Word:
    kind = ir.wide_type
    return ir.value(f"add {ir.typed(a, kind)}, 0", kind) if isinstance(a, int) else ir.wide(a)


def _checked(name: str, ir: Builder, a: Word, b: Word) -> Word:
    if isinstance(a, int) and isinstance(b, int):
        return ir.op(name, a, b)
    if name != "mul" and ir.is_narrow(a) and ir.is_narrow(b):
        return ir.op(f"{name} nsw", ir.wide(a), ir.wide(b))
    kind = ir.wide_type
    pair = f"{{{kind}, i1}}"
    function = f"s{name}.with.overflow.{kind}"
    result = ir.intrinsic(function, pair, ir.typed(a, kind), ir.typed(b, kind))
    word = ir.value(f"extractvalue {pair} {result}, 0", kind)
    overflow_if(ir, ir.from_flag(ir.value(f"extractvalue {pair} {result}, 1", "i1")))
    return word


def add(ir: Builder, a: Word, b: Word) -> Word:
    return a or b if 0 in (a, b) else _checked("add", ir, a, b)


def subtract(ir: Builder, a: Word, b: Word) -> Word:
    return a if b == 0 else _checked("sub", ir, a, b)


def multiply(ir: Builder, a: Word, b: Word) -> Word:
    if 1 in (a, b):
        return b if a == 1 else a
    if ir.bits == 64 or (isinstance(a, int) and isinstance(b, int)):
        return _checked("mul", ir, a, b)
    # On some systems the wide checked product is a call into a library that may not be loaded.
    double = f"i{2 * ir.bits}"
    x, y = (ir.convert(_register(ir, word), double) for word in (a, b))
    exact = ir.value(f"mul {double} {x}, {y}", double)
    product = ir.convert(exact, ir.wide_type)
    differs = ir.value(f"icmp ne {ir.typed(product, double)}, {exact}", "i1")
    overflow_if(ir, ir.from_flag(differs))
    return product


def divide(ir: Builder, a: Word, b: Word) -> tuple[Word, Word]:
    """Return ``divmod(a, b)``, which rounds down where the machine rounds towards zero."""
    if isinstance(a, int) and isinstance(b, int):
        return divmod(a, b)
    if isinstance(b, int) and b > 0 and b.bit_count() == 1:
        return shift_right(ir, a, b.bit_length() - 1), ir.op("and", a, b - 1)
    a, b = ir.wide(a), ir.wide(b)
    if not (isinstance(b, int) and b > 0):
        least = ir.compare("eq", a, -(1 << ir.bits - 1))
        overflow_if(ir, ir.both(least, ir.compare("eq", b, -1)))
    signs_differ = ir.compare("slt", ir.op("xor", a, b), 0)
    if ir.bits == 64:
        quotient = ir.op("sdiv", a, b)
    else:
        size = _wide_quotient(ir, _magnitude(ir, a), _magnitude(ir, b))
        quotient = ir.select(signs_differ, ir.op("sub", 0, size), size)
    remainder = ir.op("sub", a, ir.op("mul", quotient, b))
    rounded_up = ir.both(signs_differ, ir.compare("ne", remainder, 0))
    return ir.op("sub", quotient, rounded_up), ir.op("add", remainder, ir.select(rounded_up, b, 0))


def _wide_quotient(ir: Builder, a: Word, b: Word) -> Word:
    """Divide unsigned numbers by shifting and subtracting, as LLVM would call a library for it."""
    quotient, rest = ir.slot(0, ir.wide_type), ir.slot(a, ir.wide_type)
    small = ir.compare("eq", ir.op("lshr", ir.op("or", a, b), 63), 0)
    with ir.when(small):
        ir.store(quotient, ir.op("udiv", ir.convert(a, "i64"), ir.convert(b, "i64")))
    top = ir.op("sub", _leading_zeros(ir, b), _leading_zeros(ir, a))
    with ir.count(ir.select(small, 0, ir.op("add", top, 1))) as step:
        left, shifted = ir.load(rest), ir.op("shl", b, ir.op("sub", top, step))
        goes = ir.compare("uge", left, shifted)
        ir.store(rest, ir.select(goes, ir.op("sub", left, shifted), left))
        ir.store(quotient, ir.op("or", ir.op("shl", ir.load(quotient), 1), goes))
    return ir.load(quotient)


def _shift_count(ir: Builder, count: Word) -> Word:
    return ir.select(ir.compare("slt", count, ir.bits), count, ir.bits - 1)


def shift_left(ir: Builder, a: Word, b: Word) -> Word:
    if isinstance(a, int) and isinstance(b, int) and b < _LONGEST_SHIFT:
        return a << b
    a, count = _register(ir, a), _shift_count(ir, b)
    result = ir.op("shl", a, count)
    lost_bits = ir.compare("ne", ir.op("ashr", result, count), a)
    clamped = ir.both(ir.compare("ne", count, b), ir.compare("ne", a, 0))
    overflow_if(ir, ir.op("or", lost_bits, clamped))
    return result


def shift_right(ir: Builder, a: Word, b: Word) -> Word:
    if isinstance(a, int) and isinstance(b, int):
        return a >> b
    return ir.op("ashr", _register(ir, a), _shift_count(ir, b))


def _magnitude(ir: Builder, a: Word) -> Word:
    """Return ``abs(a)`` as an unsigned number, which always fits."""
    word = _register(ir, a)
    return ir.select(ir.compare("slt", word, 0), ir.op("sub", 0, word), word)


def _leading_zeros(ir: Builder, a: Word) -> Word:
    kind = ir.wide_type
    return ir.convert(ir.intrinsic(f"ctlz.{kind}", kind, ir.typed(a, kind), "i1 false"), "i64")


def bit_length(ir: Builder, a: Word) -> Word:
    if isinstance(a, int):
        return a.bit_length()
    return ir.op("sub", ir.bits, _leading_zeros(ir, _magnitude(ir, a)))


def bit_count(ir: Builder, a: Word) -> Word:
    if isinstance(a, int):
        return a.bit_count()
    kind = ir.wide_type
    return ir.convert(ir.intrinsic(f"ctpop.{kind}", kind, ir.typed(_magnitude(ir, a), kind)), "i64")
