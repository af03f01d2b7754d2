"""A game's positions as rows of lanes."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import attrs

from cgt.compiler.codec.alphabet import require_supported
from cgt.compiler.codec.learning import learn
from cgt.compiler.codec.shapes import Integer, Product, Reshape, Samples, Shape
from cgt.compiler.runtime.words import Misfit
from cgt.core.errors import UnsupportedError

WIDEST = 1024
"""The most bits that an integer may have."""
_MOST_LANES = 1024
_MOST_SAMPLES = 2048


@attrs.frozen(eq=False)
class Codec:
    """Writes equal positions as equal rows, and different ones as different rows.

    It raises ``UnsupportedError`` for positions that machine code cannot hold.
    """

    shape: Shape
    _samples: tuple[Any, ...]
    """Positions from which to learn another shape, should this one not be able to grow."""

    @staticmethod
    def of(samples: Iterable[Any], poll: Callable[[], object] = lambda: None) -> Codec:
        positions = _checked(Samples(samples, poll))
        with _shallow():
            return Codec(learn(positions), tuple(positions[:_MOST_SAMPLES]))

    def __attrs_post_init__(self) -> None:
        if self.bits > WIDEST:
            raise UnsupportedError(f"a position has an integer of more than {WIDEST} bits")
        if self.lanes > _MOST_LANES:
            raise UnsupportedError(f"a position needs more than {8 * _MOST_LANES:,} bytes")

    def widened(self, samples: Iterable[Any], poll: Callable[[], object] = lambda: None) -> Codec:
        """Return a codec that holds these positions too: this one, if it does."""
        given = list(samples)
        unknown = (sample for sample in Samples(given, poll) if self.encode(sample) is None)
        misfits = _checked(Samples(unknown, poll))
        if not misfits:
            return self
        kept = (*self._samples, *misfits)
        with _shallow():
            try:
                return Codec(self.shape.grown(misfits), kept)
            except Reshape:
                every = (*self._samples, *given)  # A new shape must hold those that fitted, too.
                return Codec(learn(Samples(every, poll)), kept)

    def keeps_keys_of(self, old: Codec) -> bool:
        """Tell whether the rows that an earlier codec wrote mean the same in this one."""
        return self.shape.extends(old.shape)

    @property
    def lanes(self) -> int:
        return self.shape.lanes

    @property
    def bits(self) -> int:
        """The width that the rules' integers need, to hold a position's."""
        return 64 * max([1, *(one.lanes for one in self.shape.leaves() if type(one) is Integer)])

    @property
    def is_integers(self) -> bool:
        """Whether every position is the same nest of tuples, with an integer for each lane."""
        return _is_integers(self.shape)

    def span(self, index: int) -> slice:
        """Return the lanes of one item, if every position is a tuple of up to four."""
        assert isinstance(self.shape, Product)
        start = sum(part.lanes for part in self.shape.parts[:index])
        return slice(start, start + self.shape.parts[index].lanes)

    def encode(self, position: Any) -> list[int] | None:
        """Return a position's lanes, or ``None`` if it does not fit."""
        lanes: list[int] = []
        try:
            self.shape.write(position, lanes)
        except (Misfit, RecursionError, TypeError):
            return None
        return lanes

    def decode(self, lanes: Sequence[int]) -> Any:
        return self.shape.read(map(int, lanes))


def _checked(positions: Samples) -> Samples:
    for position in positions:
        require_supported(position)
    return positions


@contextlib.contextmanager
def _shallow() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise UnsupportedError("a position is nested too deeply to compile") from None


def _is_integers(shape: Shape) -> bool:
    if isinstance(shape, Product):
        return issubclass(shape.cls, tuple) and all(map(_is_integers, shape.parts))
    return isinstance(shape, Integer) and shape.lanes == 1
