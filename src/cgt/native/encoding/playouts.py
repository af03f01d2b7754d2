"""A sample of a game's positions, from which a codec learns their alphabets and sizes.

The sample comes from random playouts. It has to be the same in every run, or compiled rules would
not be found again in the cache or in a workdir. So the work is bounded by counting moves and never
by the clock, and moves are sorted before one is chosen, since the order of a set varies.
"""

from __future__ import annotations

import enum
import itertools
import random
import zlib
from typing import Any

from cgt.compiler import PLAYING, Question
from cgt.core.budget import Budget
from cgt.core.sums import Sum
from cgt.native.encoding.errors import Splits
from cgt.storage.trees import fields_of

_MOVES_IN_ALL = 3000
_MOVES_OF_ONE = 256
_KEPT_OF_ONE = 6
_LONGEST_PLAY = 200
_FRUITLESS_PLAYS = 4
# A playout ends where positions outgrow these. A real search is unlikely to go that way.
_WIDEST_INTEGER = 256
_MOST_ITEMS = 1 << 12
# Large positions take longer to learn from, so this many items count as one more move.
_ITEMS_PER_MOVE = 64
_SIZE_BITS = 32


def sample_positions(
    question: Question, position: Any, budget: Budget, effort: int = _MOVES_IN_ALL
) -> list[Any]:
    """Return a position and some that it leads to, by making about ``effort`` moves.

    An error in the rules only ends a playout, since the search may never come to that position.
    """
    playouts = _Playouts(question, budget, effort)
    playouts.found[position] = None
    fruitless = 0
    while playouts.effort > 0 and fruitless < _FRUITLESS_PLAYS:
        before = len(playouts.found)
        playouts.play(position)
        fruitless = fruitless + 1 if len(playouts.found) == before else 0
    return list(playouts.found)


def in_stable_order(keys: list[Any]) -> list[Any]:
    """Return each key once, in an order that is the same in every run, if they are of fair size."""
    try:
        return sorted(dict.fromkeys(keys), key=_Digests().of)
    except (OverflowError, RecursionError):
        return keys


class _Playouts:
    """Random plays of one game, and the positions that they have met."""

    def __init__(self, question: Question, budget: Budget, effort: int) -> None:
        self._question, self._budget = question, budget
        self._random = random.Random(0)
        self._digests = _Digests()
        self._visited: set[Any] = set()
        self.effort = effort
        self.found: dict[Any, None] = {}

    def play(self, position: Any) -> None:
        for _ in range(_LONGEST_PLAY):
            self._budget._poll()
            keys = self._successors(position) if self.effort > 0 else []
            if not keys:
                return
            keys = self._random.sample(keys, min(len(keys), _KEPT_OF_ONE))
            self.found.update(dict.fromkeys(keys))
            position = next((key for key in keys if key not in self._visited), keys[0])
            self._visited.add(position)

    def _successors(self, position: Any) -> list[Any]:
        question, keys = self._question, []
        self.effort -= 1
        try:
            if question.ending(position) == PLAYING:
                for move in itertools.islice(question.moves(position), _MOVES_OF_ONE):
                    self.effort -= 1
                    keys += [key for key, _ in question.rows(position, move)]
            if any(type(key) is Sum for key in keys):
                raise Splits("a move makes a Sum")
            hash(tuple(keys))
            digests = list(map(self._digests.of, keys))
            self.effort -= sum(digests) % (1 << _SIZE_BITS) // _ITEMS_PER_MOVE
            return [keys[index] for index in sorted(range(len(keys)), key=digests.__getitem__)]
        except Splits:
            raise
        except Exception:
            return []


class _Digests(dict[Any, int]):
    """Gives each position a hash that, unlike Python's, is the same in every run.

    Its low bits count the items in the position, and one that is too large is an ``OverflowError``.
    The dict keeps the digests of the parts, which recur.
    """

    def __missing__(self, part: Any) -> int:
        digest = self[part] = self.of(part)
        return digest

    def of(self, value: Any) -> int:
        parts: Any
        if isinstance(value, int):
            if value.bit_length() > _WIDEST_INTEGER:
                raise OverflowError
            code, size = hash((int(value),)), 1
        elif isinstance(value, str | bytes):
            code, size = zlib.crc32(ascii(value).encode()), 1 + len(value)
        elif isinstance(value, enum.Enum):
            code, size = self[value.name], 1
        else:
            if isinstance(value, frozenset):
                parts = frozenset(map(self.__getitem__, value))
            elif isinstance(value, tuple):
                parts = tuple(map(self.__getitem__, value))
            else:
                names = fields_of(type(value), compared=True) or ()
                parts = tuple([self.of(getattr(value, name)) for name in names])
            code, size = hash(parts), 1 + sum(parts) % (1 << _SIZE_BITS)
        if size > _MOST_ITEMS:
            raise OverflowError
        return code << _SIZE_BITS | size
