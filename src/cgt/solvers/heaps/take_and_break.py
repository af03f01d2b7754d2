"""Games in which a move takes counters from a heap and may break up the rest."""

from __future__ import annotations

import functools
from collections.abc import Iterator

import attrs

from cgt.core.budget import Budget
from cgt.core.period import Period
from cgt.core.sums import Sum
from cgt.solvers.heaps.periods import repeat_of_tail
from cgt.solvers.heaps.sequence import HeapSequence, SequenceFormula
from cgt.solvers.heaps.sparse_space import SparseSpace

# With larger amounts a table is mostly heaps that play never reaches, and search does better.
_LARGEST_TABULATED = 1 << 20


@attrs.frozen
class Breaks:
    """The rules: each option takes so many counters, and leaves exactly so many non-empty heaps."""

    options: tuple[tuple[int, int], ...]
    unequal: bool = False
    """Whether two heaps that are left must differ in size."""

    def amounts(self, heaps: int) -> list[int]:
        return [amount for amount, left in self.options if left == heaps]

    @property
    def most_taken(self) -> int:
        return max((amount for amount, _ in self.options), default=0)

    @property
    def most_heaps(self) -> int:
        return max((heaps for _, heaps in self.options), default=0)

    def moves(self, heap: int) -> Iterator[int | Sum[int]]:
        for amount, heaps in self.options:
            rest = heap - amount
            if heaps < 2:
                if rest > 0 if heaps else rest == 0:
                    yield rest
            elif heaps == 2:
                for small in range(1, (rest - self.unequal) // 2 + 1):
                    yield Sum(small, rest - small)
            else:
                for small in range(1, rest // 3 + 1):
                    for middle in range(small, (rest - small) // 2 + 1):
                        yield Sum(small, middle, rest - small - middle)

    def proof(self, sequence: HeapSequence) -> Period | None:
        """Apply the theorem of Guy and Smith, which holds for any number of heaps left.

        Let a move take at most t and leave at most k heaps. If the values repeat with period p from
        some n0 of at least 1 up to heap k(n0 + p) + t, they do for ever: each option of a larger
        heap has a part of at least n0 + p, and taking p from that part matches it with an option of
        the heap p smaller. Unequal heaps need one period more, to steer round the equal split.
        """
        parts = max(1, self.most_heaps) + self.unequal
        tail = (sequence.size - max(1, self.most_taken)) // parts
        found = repeat_of_tail(sequence.values, sequence.size, tail)
        return None if found is None else Period(*found, proved=True)


class _TwoHeaps(HeapSequence):
    """The values of a game whose moves leave at most two heaps, by the sparse-space method."""

    def __init__(self, breaks: Breaks) -> None:
        super().__init__("H")
        self._breaks = breaks
        self._method = SparseSpace(*map(breaks.amounts, range(3)), unequal=breaks.unequal)

    def advance(self, stop: int, budget: Budget) -> None:
        self.size = self._method.advance(self.values, self.size, stop, budget)

    def prove(self) -> Period | None:
        return self._breaks.proof(self)


class _ThreeHeaps(HeapSequence):
    """Keeps the values of each number's splits in two as a bit set, to build those in three."""

    def __init__(self, breaks: Breaks) -> None:
        super().__init__("L")
        self._breaks = breaks
        self._pairs: dict[int, int] = {}
        self._triples: dict[int, int] = {}

    def advance(self, stop: int, budget: Budget) -> None:
        heap, values, pairs = self.size, self.values, self._pairs
        pairs[heap] = sum({1 << (values[a] ^ values[heap - a]) for a in range(1, heap // 2 + 1)})
        by_value: dict[int, int] = {}
        for small in range(1, heap // 3 + 1):
            by_value[values[small]] = by_value.get(values[small], 0) | pairs[heap - small]
        self._triples[heap] = 0
        for value, bits in by_value.items():
            self._triples[heap] |= _nim_add(bits, value)
        seen = 0
        for amount, heaps in self._breaks.options:
            if (rest := heap - amount) >= heaps:
                seen |= (rest == 0, 1 << values[rest], pairs[rest], self._triples[rest])[heaps]
        values[heap] = (~seen & seen + 1).bit_length() - 1
        self.size += 1

    def prove(self) -> Period | None:
        return self._breaks.proof(self)

    def is_beyond_proof(self, period: Period) -> bool:
        return period.saltus != 0


def _nim_add(bits: int, value: int) -> int:
    """XOR a value into every member of a bit set, by swapping blocks of bits."""
    size = 1 << max(bits.bit_length(), value).bit_length()
    while value:
        block = value & -value
        low = _low_blocks(size, block)
        bits, value = (bits & low) << block | bits >> block & low, value ^ block
    return bits


@functools.lru_cache(maxsize=256)
def _low_blocks(size: int, block: int) -> int:
    return ((1 << size) - 1) // ((1 << block) + 1)


class BreakFormula(SequenceFormula):
    """Values from the sequence, and moves found within one period of it."""

    def __init__(self, breaks: Breaks) -> None:
        self._breaks = breaks
        self._tabulated = breaks.most_taken <= _LARGEST_TABULATED
        self.sequence = (_ThreeHeaps if breaks.most_heaps > 2 else _TwoHeaps)(breaks)

    def grundy(self, heap: int, /) -> int | None:
        return self.value(heap) if self._tabulated else None

    def moves_to_value(self, heap: int, value: int, /) -> Iterator[int | Sum[int]] | None:
        return self._moves_to_value(heap, value) if self._tabulated else None

    def _moves_to_value(self, heap: int, value: int) -> Iterator[int | Sum[int]]:
        self.value(heap)
        for amount, heaps in self._breaks.options:
            if heaps:
                for parts in self._splits(heap - amount, heaps, 1, value):
                    yield Sum(*parts) if heaps > 1 else parts[0]
            elif heap == amount and value == 0:
                yield 0

    def _splits(self, total: int, heaps: int, least: int, value: int) -> Iterator[tuple[int, ...]]:
        """Yield the splits into ascending heaps that have a given nim-sum of values."""
        if heaps == 1:
            if total >= least and self.value(total) == value:
                yield (total,)
            return
        period = self.sequence.proved
        last = max(least, period.start) if period else total
        for small in range(least, total // heaps + 1):
            # Any split gives another with its smallest heap one period smaller. So after a whole
            # period without one, there are no more.
            if period and small > last + period.length:
                return
            wanted = value ^ self.value(small)
            for rest in self._splits(
                total - small, heaps - 1, small + self._breaks.unequal, wanted
            ):
                last = max(last, small)
                yield small, *rest
