"""What a sweep asks of the rules. This is compiled with them, and also run as it stands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from cgt.compiler import each_move
from cgt.core.sums import Sum
from cgt.native.encoding.errors import Splits
from cgt.native.encoding.questions import ending_of, keeps_turn


@attrs.frozen
class Seated:
    """Plays a game on states: ``(position, seat)``, or with a ``key``, ``(position, seat, mark)``.

    Without a ``key`` the whole state is the mark. A move's note is 1 if it keeps the turn.
    """

    hook: Callable[[Any], Any]
    result: Any
    player: Any
    key: Any
    ordered: bool

    def state(self, position: Any, seat: int) -> Any:
        if self.key is None:
            return position, seat
        return position, seat, self.key(position, seat)

    def ending(self, state: Any) -> int:
        return ending_of(state[0], self.result)

    def moves(self, state: Any) -> Iterable[Any]:
        return each_move(self.hook, state[0])

    def rows(self, state: Any, move: Any) -> Iterator[tuple[Any, int]]:
        if type(move) is Sum:
            raise Splits("a move makes a Sum")
        keeps = keeps_turn(state[0], move, self.player)
        yield self.state(move, state[1] if keeps else 1 - state[1]), keeps
