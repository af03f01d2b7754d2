"""Grundy values by asking "is it n?", for board games that split.

A mex needs the value of every option. That a position is *not* n needs only one option that is,
so most of the game is never visited. The idea is that of Lemoine and Viennot's work on Sprouts and
Cram, where the question is whether the position plus a Nim heap of n is lost.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any

import attrs

from cgt.core.budget import Budget
from cgt.core.errors import grundy_cycle
from cgt.core.recursion import Call, run
from cgt.core.rules import Rules
from cgt.core.sums import parts_of
from cgt.native.grundy.traits import weight


@attrs.define(eq=False)
class _Node:
    """A canonical position, and what is known of its value."""

    position: Any
    weight: int
    value: int | None
    options: list[tuple[_Node, ...]] | None = None
    """The parts of each option whose value is not known yet, heaviest part last."""
    excluded: int = 0
    """The values that the position is known not to have, as a bit set."""


class NimberSearch:
    """Finds values by guessing them in turn. ``known`` gives those that need no search.

    ``watch`` is called now and then, and may stop the search by raising.
    """

    def __init__(
        self,
        rules: Rules,
        budget: Budget,
        known: Callable[[Any], int | None],
        watch: Callable[[], None] = lambda: None,
    ) -> None:
        self._rules = rules
        self._budget = budget
        self._known = known
        self._watch = watch
        self._nodes: dict[Any, _Node] = {}

    def value(self, key: Any) -> int:
        before, self._expanded = len(self._nodes), 0

        def found() -> int:
            self._watch()
            return len(self._nodes) - before

        self._path: dict[_Node, None] = {}
        self._ticks = self._budget._ticks(found, lambda: self._expanded)
        return run(self._value(self._node(key)))

    def _node(self, position: Any) -> _Node:
        node = self._nodes.get(position)
        if node is None:
            key = self._rules.key(position)
            node = self._nodes.get(key) or _Node(key, weight(key), self._known(key))
            self._nodes[position] = self._nodes[key] = node
        return node

    def _value(self, node: _Node) -> Call[int]:
        guess = 0
        while node.value is None:
            yield self._is(node, guess)
            guess += 1
        return node.value

    def _is(self, node: _Node, value: int) -> Call[bool]:
        if node.value is None and not node.excluded >> value & 1:
            if node in self._path:
                raise grundy_cycle([step.position for step in self._path], node.position)
            self._path[node] = None
            if not (yield self._has_option(node, value)):
                # So the mex is this at most, and it is the first that no option has.
                for smaller in range(value + 1):
                    if smaller == value or not (yield self._has_option(node, smaller)):
                        node.value, node.options = smaller, None
                        break
            del self._path[node]
        return node.value == value

    def _has_option(self, node: _Node, value: int) -> Call[bool]:
        options = self._open_options(node)
        if node.excluded >> value & 1:
            return True
        for *others, heaviest in options:
            wanted = value
            for part in others:
                wanted ^= (yield self._value(part)) if part.value is None else part.value
            if heaviest.excluded >> wanted & 1:
                continue
            if heaviest.value == wanted or (
                heaviest.value is None and (yield self._is(heaviest, wanted))
            ):
                node.excluded |= 1 << value
                return True
        return False

    def _open_options(self, node: _Node) -> list[tuple[_Node, ...]]:
        """Return the options that are still in doubt, and note the values of the others."""
        self._expanded += 1
        still_open = []
        for parts in compress(
            self._expand(node) if node.options is None else node.options, self._ticks
        ):
            total = 0
            for part in parts:
                if part.value is None:
                    still_open.append(parts)
                    break
                total ^= part.value
            else:
                node.excluded |= 1 << total
        node.options = still_open
        return still_open

    def _expand(self, node: _Node) -> list[tuple[_Node, ...]]:
        options, move = {}, None
        try:
            for move in compress(self._rules.normal_moves(node.position), self._ticks):
                parts = sorted(map(self._node, parts_of(move)), key=lambda part: part.weight)
                options[tuple(parts)] = parts[-1].weight if parts else 0
        except Exception as error:
            self._rules.explain(error, node.position, move)
            raise
        return sorted(options, key=options.__getitem__)
