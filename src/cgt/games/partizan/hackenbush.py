"""Red, blue and green Hackenbush."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from cgt.core.display.networks import Network
from cgt.core.errors import NotationError, RulesError, quote
from cgt.core.partizan import PartizanGame
from cgt.core.sums import Sum
from cgt.games.toolkit.graphs import check_subset, components, read_graph
from cgt.games.toolkit.pictured import Pictured
from cgt.games.toolkit.stalks import GROUND, Picture

Edges = frozenset[int]

_COLOURS = {"l": "l", "r": "r", "e": "e", "blue": "l", "red": "r", "green": "e"}


class Hackenbush(Pictured, PartizanGame[Edges]):
    """Cut an edge of your colour or a green one; whatever is then not joined to the ground falls.

    The colours are ``l`` or ``blue`` for Left, ``r`` or ``red`` for Right, and ``e`` or ``green``.
    A position is the frozenset of the indices into ``edges`` that remain.

    >>> cgt.value(Hackenbush("l(l;rl)")), cgt.value(Hackenbush([(0, 1, "blue"), (1, 2, "red")]))
    (3/2, 1/2)

    :param picture: text that reads up from the ground, in which ``(a;b)`` branches; or a list of
        ``(vertex, vertex, colour)``; or a mapping from each vertex to its neighbours' colours; or a
        networkx graph whose edges have a ``color``.
    :param ground: the vertex that is the ground, or a list of those that are on it.
    """

    def __init__(self, picture: Any, ground: Any = 0) -> None:
        self.edges = tuple(map(_coloured_edge, _edges_of(picture)))
        self._picture = Picture(read_graph([edge[:2] for edge in self.edges]), ground)

    def __repr__(self) -> str:
        return f"<Hackenbush of {len(self.edges):,} edges>"

    def start(self) -> Edges:
        return self._picture.standing(range(len(self.edges)))

    def left_moves(self, edges: Edges, /) -> Iterator[Edges]:
        return self._cuts(edges, "r")

    def right_moves(self, edges: Edges, /) -> Iterator[Edges]:
        return self._cuts(edges, "l")

    def _cuts(self, edges: Edges, barred: str) -> Iterator[Edges]:
        standing = self._picture.standing(edges)
        for edge in sorted(standing):
            if self.edges[edge][2] != barred:
                yield self._picture.standing(standing - {edge})

    def canonical(self, edges: Edges, /) -> Edges | Sum[Edges]:
        links, ends = self._picture.links(edges), self._picture.ends

        def touching(edge: int) -> list[int]:
            return [other for end in ends[edge] if end != GROUND for other, _ in links[end]]

        return Sum(*components(edges, touching))

    def check_position(self, edges: Edges, /) -> None:
        check_subset(edges, range(len(self.edges)), "edge indices")

    def _network(self, edges: Edges) -> Network:
        ends = self._picture.ends
        return Network({}, [(*ends[edge], self.edges[edge][2]) for edge in sorted(edges)], GROUND)

    def show(self, edges: Edges, /) -> str:
        return " ".join("{}-{}:{}".format(*self.edges[e]) for e in sorted(edges)) or "no edges"


def _edges_of(picture: Any) -> list[Any]:
    if isinstance(picture, str):
        return _read_tree(picture)
    if hasattr(picture, "is_directed"):
        return list(picture.edges(data="color"))
    if not isinstance(picture, Mapping):
        return list(picture)
    if not all(isinstance(near, Mapping) for near in picture.values()):
        raise RulesError("each vertex must have a mapping from its neighbours to their colours")
    for a, near in picture.items():
        for b, colour in near.items():
            if picture.get(b, {}).get(a, colour) != colour:
                raise RulesError(f"the edge from {quote(a)} to {quote(b)} is given two colours")
    return [(a, b, picture[a][b]) for a, b in read_graph(picture).edges]


def _coloured_edge(edge: Any) -> tuple[Any, Any, str]:
    try:
        a, b, colour = edge
        return a, b, _COLOURS[colour.lower()]
    except (TypeError, ValueError, KeyError, AttributeError):
        colours = ", ".join(_COLOURS)
        raise RulesError(f"{quote(edge)} is not two vertices and one of {colours}") from None


def _read_tree(text: str) -> list[tuple[int, int, str]]:
    edges: list[tuple[int, int, str]] = []
    forks, here = [0], 0
    for column, letter in enumerate(text.lower(), 1):
        if letter in "lre":
            edges.append((here, len(edges) + 1, letter))
            here = len(edges)
        elif letter == "(":
            forks.append(here)
        elif letter == ";" or (letter == ")" and len(forks) > 1):
            here = forks[-1] if letter == ";" else forks.pop()
        elif not (letter.isspace() or letter == "\ufeff"):
            raise NotationError(f"column {column}: expected l, r, e or a branch, not {letter!r}")
    if len(forks) > 1:
        raise NotationError(f"column {len(text) + 1}: expected ')', but found the end")
    return edges
