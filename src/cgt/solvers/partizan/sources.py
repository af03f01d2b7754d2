"""Where the search for canonical forms gets its options: the interpreter, or machine code."""

from __future__ import annotations

import struct
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from typing import TYPE_CHECKING, Any, Protocol

from cgt.core.errors import RulesError, quote
from cgt.core.rules import Rules
from cgt.core.sums import Sum, parts_of
from cgt.values.short.forms import Form

if TYPE_CHECKING:
    from cgt.native.partizan.options import NumberedOptions

LEFT, RIGHT = 0, 1
_PART = struct.Struct("3i")


class Node:
    """A canonical position that does not split. Each pair is for Left and for Right."""

    __slots__ = ("form", "key", "lead", "moves", "options", "size", "verdicts")

    def __init__(self, key: Any, lefts: int, rights: int, moves: Any = None) -> None:
        self.key = key
        """What its source knows it by: the position itself, or a number."""
        self.size, self.lead = lefts + rights, lefts - rights
        self.form: Form | None = None
        self.moves = moves
        self.options: Any = [None, None]
        self.verdicts: Any = None
        """The forms that it is, or is not, at most; and those that it is at least."""

    def settle(self, form: Form) -> Form:
        self.form, self.moves, self.options, self.verdicts = form, None, None, None
        return form


class Source(Protocol):
    """Makes, splits and folds positions. It gives them out as tokens, which only it can read."""

    nodes: dict[Any, Node]

    def moves(self, node: Node, side: int) -> Iterable[Hashable]:
        """Return the tokens of one side's moves."""

    def resolve(self, token: Any, ticks: Iterator[object]) -> Node | Sequence[Hashable]:
        """Return a position's node or, if it splits, the tokens of its parts."""

    def position(self, node: Node) -> Any: ...

    def explain(self, error: Exception, node: Node, side: int, token: Any) -> None:
        """Say at which position, and which of its moves, an error arose."""


class InterpretedSource:
    """Calls the rules. A token is a position as a move gives it."""

    def __init__(self, left: Rules, right: Rules) -> None:
        self._sides = left, right
        self._key = left.key
        self.nodes: dict[Any, Node] = {}

    def moves(self, node: Node, side: int) -> Any:
        return node.moves[side]

    def resolve(self, token: Any, ticks: Iterator[object]) -> Node | Sequence[Hashable]:
        if type(token) is Sum:
            return token._parts
        key = self._key(token)
        if type(key) is Sum:
            if token not in key._parts:
                return key._parts
            if len(key) > 1:
                raise RulesError(f"canonical({quote(token)}) is {quote(key)}, a sum of itself")
            key = token
        return self.nodes.get(key) or self._new_node(key, ticks)

    def replay(self, position: Any, is_canonical: bool, ticks: Iterator[object]) -> None:
        """Take the step that machine code could not, for the sake of any error."""
        left = self._sides[LEFT]
        try:
            found = (
                self._new_node(position, ticks) if is_canonical else self.resolve(position, ticks)
            )
        except Exception as error:
            left.explain(error, position)
            raise
        if type(found) is Node:
            for move in chain(*found.moves):
                left.require_hashable(found.key, move)

    def _new_node(self, key: Any, ticks: Iterator[object]) -> Node:
        left, right = self._sides
        try:
            lefts = list(compress(left.expand(key), ticks))  # type: ignore[arg-type]
            rights = list(compress(right.expand(key), ticks))  # type: ignore[arg-type]
        except Exception as error:
            left.explain(error, key)
            raise
        node = self.nodes[key] = Node(key, len(lefts), len(rights), [lefts, rights])
        return node

    def position(self, node: Node) -> Any:
        return node.key

    def explain(self, error: Exception, node: Node, side: int, token: Any) -> None:
        self._sides[side].explain(error, node.key, token)


class CompiledSource:
    """Runs machine code. A token is bytes: for each canonical part, its number and move counts.

    It takes over the nodes that the interpreter has made, and so all that is known of them.
    """

    def __init__(self, options: NumberedOptions, earlier: dict[Any, Node]) -> None:
        self._options = options
        self.nodes: dict[Any, Node] = {}
        for node, number in zip(earlier.values(), options.number(list(earlier)), strict=True):
            node.key, node.moves = number, None
            self.nodes[number] = node

    def tokens(self, positions: Sequence[Any]) -> list[bytes]:
        """Return the tokens of positions from the caller."""
        parts = iter(self._options.fold([part for one in positions for part in parts_of(one)]))
        return [b"".join(islice(parts, len(parts_of(one)))) for one in positions]

    def audit(self) -> None:
        self._options.audit()

    def moves(self, node: Node, side: int) -> list[bytes]:
        return self._options.options(node.key, side)

    def resolve(self, token: bytes, ticks: Iterator[object]) -> Node | Sequence[Hashable]:
        if len(token) != _PART.size:
            return [token[at : at + _PART.size] for at in range(0, len(token), _PART.size)]
        number, lefts, rights = _PART.unpack(token)
        node = self.nodes.get(number)
        if node is None:
            node = self.nodes[number] = Node(number, lefts, rights)
        return node

    def position(self, node: Node) -> Any:
        return self._options.position(node.key)

    def explain(self, error: Exception, node: Node, side: int, token: Any) -> None:
        """Do nothing: an error in machine code has been replayed, and explained, already."""
