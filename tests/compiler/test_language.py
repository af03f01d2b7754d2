"""Through ``solve``: rules in classes compile, and others are refused with their place."""

import dataclasses
import math
from typing import NamedTuple

import attrs
import pytest

import cgt


@attrs.frozen
class Base(cgt.Game):
    step: int

    def moves(self, n):
        return [n - self.step] if n >= self.step else []


class Derived(Base):
    __extra = 5

    @property
    def far(self):
        return self.__extra + self.step

    @staticmethod
    def fits(n, taken):
        return taken <= n

    def moves(self, n):
        yield from super().moves(n)
        if self.fits(n, self.far):
            yield n - self.far


def test_methods_properties_and_super():
    compiled, interpreted = (cgt.solve(Derived(2), 60, solver=s) for s in ("compiled", "minimax"))
    assert (compiled.distance, compiled.counts) == (interpreted.distance, interpreted.counts)


SEEN = []


def floats(n):
    return [int(n / 2)] if n else []


def fraction(n):
    return [n - 1] if n > 0.5 else []


def side_effect(n):
    SEEN.append(n)
    return []


def counter(n):
    global SEEN
    SEEN = [n]
    return []


def foreign(n):
    return [math.floor(math.log2(n))] if n > 1 else []


def formatted(n):
    return [len(f"{n:0{n % 3}b}")] if n > 2 else []


def local_class(n):
    class Move: ...

    return []


def cleanup(n):
    try:
        yield from range(n)
    finally:
        pass


def by_order(n):
    return [{n - 1, n - 2, n - 3}.pop()] if n > 2 else []


def inside_a_library(n):
    return [len(dataclasses.asdict(Pair(n, n))) - 3] if n > 0 else []


@dataclasses.dataclass(frozen=True)
class Pair:
    first: int
    second: object


def nested_fields(n):
    return dataclasses.astuple(Pair(n - 1, Pair(0, 0)))[:1] if n else []


def doubling(n):
    return [2 * n]


@pytest.mark.parametrize(
    ("rules", "line", "reason"),
    [
        (floats, 1, "gives a float"),
        (fraction, 1, "0.5 is a float"),
        (side_effect, 1, "change something made outside"),
        (counter, 2, "assign to SEEN"),
        (foreign, 1, "calling log2"),
        (formatted, 1, "format has to be a constant"),
        (local_class, 1, "'class' statement"),
        (cleanup, 1, "'finally' does not compile around a yield"),
        (by_order, 0, "order of a set"),
        (inside_a_library, 1, "attribute exists"),
        (nested_fields, 1, "fields that are nested"),
        (doubling, 0, "more than 1024 bits"),
    ],
)
def test_refusal_names_file_line_and_reason(rules, line, reason):
    with pytest.raises(cgt.UnsupportedError, match=reason) as caught:
        cgt.solve(rules, 9, solver="compiled")
    assert f"{__file__}, line {rules.__code__.co_firstlineno + line}:" in str(caught.value)


@pytest.mark.parametrize("position", [1.5, (1, b"bytes"), frozenset({object()})])
def test_other_positions_are_refused(position):
    with pytest.raises(cgt.UnsupportedError, match=r"float|bytes|object"):
        cgt.solve(lambda p: [], position, solver="compiled")


@pytest.mark.usefixtures("_compile_at_once")
def test_a_copied_list_in_a_game_that_is_compiled_unasked():
    def moves(heaps):
        a, b = heaps
        original = [(1, a), (2, a)]
        other = list(original)
        other.append((a,))
        original[0] = (2, a)
        taken = other[0][0]
        return [(x, y) for x, y in ((a - taken, b), (a, b - taken)) if min(x, y) >= 0]

    assert cgt.solve(moves, (70, 72)).outcome is cgt.Outcome.LOSS  # It lasts 142 plies.


def test_super_in_a_generator_expression_is_refused():
    class Variant(Base):
        def moves(self, n):
            return [] if n < 9 else [len([*(super().moves(n) for _ in range(n - 9))])]

    with pytest.raises(cgt.UnsupportedError, match="super"):
        cgt.solve(Variant(1), 9, solver="compiled")


def test_a_named_tuple_with_its_own_equality_is_refused():
    class Loose(NamedTuple):
        heap: int
        note: int

        def __eq__(self, other):
            return self.heap == other.heap

        def __hash__(self):
            return self.heap

    with pytest.raises(cgt.UnsupportedError, match="Loose"):
        cgt.solve(lambda p: [], Loose(1, 2), solver="compiled")
