"""Negatives, multiples and products."""

from __future__ import annotations

import itertools

from cgt.core.recursion import Call
from cgt.values.nimber import Nimber
from cgt.values.short import dyadic
from cgt.values.short.algebra import add, highest, make, total
from cgt.values.short.forms import ZERO, Form, intern, options_of, symbolic
from cgt.values.short.recursive import Recursive


def as_integer(g: Form) -> int | None:
    number = g.symbol.number if g.symbol and g.is_number else None
    return number if isinstance(number, int) else None


def as_nimber(g: Form) -> int | None:
    return g.symbol.star if g.symbol and g.symbol.number == g.symbol.ups == 0 else None


@Recursive
def negate(g: Form) -> Call[Form]:
    if g.symbol:
        return symbolic(-g.symbol.number, -g.symbol.ups, g.symbol.star)
    left, right = yield negate.sides(g)
    return intern((frozenset(right), frozenset(left)))


def subtract(g: Form, h: Form) -> Form:
    return ZERO if g is h else add(g, negate(h))


def multiple(g: Form, times: int) -> Form:
    if g.symbol:
        return symbolic(g.symbol.number * times, g.symbol.ups * times, g.symbol.star * (times % 2))
    result, unit = ZERO, negate(g) if times < 0 else g
    for bit in format(abs(times), "b"):
        result = add(result, result)
        if bit == "1":
            result = add(result, unit)
    return result


def left_incentives(g: Form) -> frozenset[Form]:
    return highest(subtract(option, g) for option in options_of(g)[0])


def right_incentives(g: Form) -> frozenset[Form]:
    return highest(subtract(g, option) for option in options_of(g)[1])


def incentives(g: Form) -> frozenset[Form]:
    return highest(left_incentives(g) | right_incentives(g))


@Recursive
def norton_product(g: Form, unit: Form) -> Call[Form]:
    if (times := as_integer(g)) is not None:
        return multiple(unit, times)
    left, right = yield norton_product.sides(g, unit)
    steps = [add(unit, incentive) for incentive in incentives(unit)]
    return make(
        [add(option, step) for option in left for step in steps],
        [subtract(option, step) for option in right for step in steps],
    )


@Recursive
def ordinal_sum(branch: Form, base: Form) -> Call[Form]:
    """Return ``base : branch``. The recursion is on the branch, so that comes first."""
    if base is ZERO:
        return branch
    if (a := as_nimber(base)) is not None and (b := as_nimber(branch)) is not None:
        return symbolic(0, 0, a + b)
    if base.symbol and branch.symbol and base.is_number and branch.is_number:
        return symbolic(dyadic.ordinal_sum(base.symbol.number, branch.symbol.number))
    left, right = yield ordinal_sum.sides(branch, base)
    base_left, base_right = options_of(base)
    return make([*base_left, *left], [*base_right, *right])


@Recursive
def conway_product(g: Form, h: Form) -> Call[Form]:
    if (known := _simple_product(g, h) or _simple_product(h, g)) is not None:
        return known
    sides: tuple[list[Form], list[Form]] = [], []
    for (i, ours), (j, theirs) in itertools.product(*map(enumerate, map(options_of, (g, h)))):
        for x, y in itertools.product(ours, theirs):
            terms = (yield conway_product.call(x, h)), (yield conway_product.call(g, y))
            sides[i ^ j].append(subtract(total(terms), (yield conway_product.call(x, y))))
    return make(*sides)


def _simple_product(g: Form, h: Form) -> Form | None:
    if (times := as_integer(g)) is not None:
        return multiple(h, times)
    if g.symbol and h.symbol and g.is_number and h.is_number:
        return symbolic(g.symbol.number * h.symbol.number)
    if (a := as_nimber(g)) is not None and (b := as_nimber(h)) is not None:
        return symbolic(0, 0, int(Nimber(a) * Nimber(b)))
    return None
