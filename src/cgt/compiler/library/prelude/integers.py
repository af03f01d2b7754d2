"""Functions of integers."""

from __future__ import annotations

from typing import Any

from cgt.compiler.library.prelude.primitives import ABSENT, any_order
from cgt.compiler.runtime import sequences, strings


def magnitude(number: int, /) -> int:
    return -number if number < 0 else +number


def same(number: int, /) -> int:
    return +number


def to_int(value: Any = 0, /, base: Any = ABSENT) -> Any:
    if not isinstance(value, str):
        if base is not ABSENT:
            raise NotImplementedError("int() is given a base, but no string")
        return +value
    radix = 10 if base is ABSENT else base
    number, read = 0, strings.digits_of(value, radix)
    for place in range(1, len(read)):
        number = number * radix + read[place]
    return number * +read[0]


def digits(number: int, base: int) -> Any:
    text, rest = sequences.new_list(), abs(number)
    while True:
        rest, digit = divmod(rest, base)
        strings.push_digit(text, digit)
        if not rest:
            break
    if number < 0:
        sequences.push(text, "-")
    return strings.from_reversed(text)


def _with_prefix(number: int, prefix: str, base: int) -> Any:
    return ("-" + prefix if number < 0 else prefix) + digits(abs(number), base)


def binary(number: int, /) -> Any:
    return _with_prefix(number, "0b", 2)


def octal(number: int, /) -> Any:
    return _with_prefix(number, "0o", 8)


def hexadecimal(number: int, /) -> Any:
    return _with_prefix(number, "0x", 16)


def power(base: int, exp: int, mod: int | None = None) -> int:
    if exp < 0 or mod == 0:
        raise NotImplementedError("a negative exponent, or a modulus of 0, does not compile")
    base, exp = +base, +exp
    result = 1 if mod is None else 1 % mod
    while exp:
        if exp & 1:
            result = result * base if mod is None else result * base % mod
        exp >>= 1
        if exp:
            base = base * base if mod is None else base * base % mod
    return result


def gcd(*numbers: int) -> int:
    divisor = 0
    for given in numbers:
        number = +given
        while number:
            divisor, number = number, divisor % number
    return abs(divisor)


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = abs(multiple * number) // (gcd(multiple, number) or 1)
    return multiple


def isqrt(number: int, /) -> int:
    if +number < 0:
        raise ValueError("the square root of a negative number is taken")
    root = 1 << (number.bit_length() + 1) // 2
    while root and root > number // root:
        root = (root + number // root) // 2
    return root


def truncated_root(number: int) -> int:
    """Stand for ``int(math.sqrt(number))``, where rounding cannot reach the next integer."""
    if not 0 <= +number < 1 << 44:
        raise NotImplementedError("this square root needs floats; use math.isqrt")
    return isqrt(number)


def rounded_quotient(a: int, b: int, sign: int) -> int:
    """Stand for ``math.floor(a / b)``, or with a sign of -1 for ``math.ceil(a / b)``."""
    if not (abs(+a) < 1 << 52 and abs(+b) < 1 << 52):
        raise NotImplementedError("this quotient needs floats; use //")
    return sign * (sign * a // b)


def perm(n: int, k: int | None = None, /) -> int:
    taken = +n if k is None else +k
    if +n < 0 or taken < 0:
        raise ValueError("a count is negative")
    if taken > n:
        return 0
    result = 1
    for factor in range(n - taken + 1, n + 1):
        result *= factor
    return result


def factorial(n: int, /) -> int:
    return perm(n)


def comb(n: int, k: int, /) -> int:
    if +n < 0 or +k < 0:
        raise ValueError("a count is negative")
    result = int(k <= n)
    for step in range(min(k, n - k)):
        result = result * (n - step) // (step + 1)
    return result


@any_order
def prod(items: Any, /, *, start: int = 1) -> Any:
    result = start
    for item in items:
        result = +result * +item
    return result


def sum_between(totals: Any, lower: Any, upper: Any) -> Any:
    count = len(totals) - 1
    start, stop = sequences.bound(lower, count, 0), sequences.bound(upper, count, count)
    return totals[stop] - totals[start] if start < stop else 0


def sumprod(p: Any, q: Any, /) -> Any:
    return sum(+a * +b for a, b in zip(p, q, strict=True))


def in_range(numbers: range, wanted: int, start: int, step: int) -> bool:
    steps, rest = divmod(wanted - start, step)
    return rest == 0 and 0 <= steps < len(numbers)
