"""Graphs as users hold them: a mapping, a list of edges, or a networkx graph."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from cgt.core.errors import PositionError, RulesError, quote

GraphLike: TypeAlias = Mapping[Any, Iterable[Any]] | Iterable[Any]


@attrs.frozen
class Graph:
    """A user's graph once it is read and checked. It may have loops and repeated edges."""

    vertices: tuple[Any, ...]
    edges: tuple[tuple[Any, Any], ...]

    def adjacency(self, *, directed: bool = False) -> dict[Any, tuple[Any, ...]]:
        targets: dict[Any, list[Any]] = {vertex: [] for vertex in self.vertices}
        for a, b in self.edges:
            targets[a].append(b)
            if not directed and a != b:
                targets[b].append(a)
        return {v: tuple(ends if directed else dict.fromkeys(ends)) for v, ends in targets.items()}


def read_graph(graph: Any, *, directed: bool = False, extra: Iterable[Any] = ()) -> Graph:
    """Copy a graph. An undirected mapping may list an edge at either end or at both."""
    vertices = dict.fromkeys(extra)
    if hasattr(graph, "is_directed"):
        if graph.is_directed() and not directed:
            raise RulesError("this game needs an undirected graph")
        edges = list(graph.edges())
        if directed and not graph.is_directed():
            edges += [(b, a) for a, b in edges if a != b]
        return Graph(tuple(dict.fromkeys(graph) | vertices), tuple(edges))
    if isinstance(graph, Mapping):
        vertices = dict.fromkeys(graph) | vertices
        edges = _mapping_edges(graph, vertices)
        return Graph(tuple(vertices), tuple(edges if directed else _once_each(edges)))
    if not isinstance(graph, Iterable) or isinstance(graph, str):
        raise RulesError(
            f"a graph must be a mapping, edges or a networkx graph, not {quote(graph)}"
        )
    edges = [_edge(edge) for edge in graph]
    return Graph(
        tuple(dict.fromkeys(end for edge in edges for end in edge) | vertices), tuple(edges)
    )


def _edge(edge: Any) -> tuple[Any, Any]:
    try:
        a, b = edge
        hash((a, b))
    except (TypeError, ValueError):
        raise RulesError(f"an edge must be a pair of vertices, not {quote(edge)}") from None
    return a, b


def _mapping_edges(graph: Mapping[Any, Any], vertices: Collection[Any]) -> list[tuple[Any, Any]]:
    edges = []
    for vertex, targets in graph.items():
        if not isinstance(targets, Iterable):
            raise RulesError(f"the edges from {quote(vertex)} are {quote(targets)}, not a list")
        for target in targets:
            if not isinstance(target, Hashable) or target not in vertices:
                raise RulesError(
                    f"an edge leads from {quote(vertex)} to {quote(target)}, which is not a "
                    "vertex of the graph"
                )
            edges.append((vertex, target))
    return edges


def _once_each(arcs: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    edges = []
    unmatched: dict[tuple[Any, Any], int] = {}
    for a, b in arcs:
        if a != b and unmatched.get((b, a)):
            unmatched[b, a] -= 1
        else:
            unmatched[a, b] = unmatched.get((a, b), 0) + 1
            edges.append((a, b))
    return edges


def components(
    vertices: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]
) -> list[frozenset[Any]]:
    """Return the connected parts of the subgraph on some vertices."""
    unseen, parts = set(vertices), []
    while unseen:
        part = [unseen.pop()]
        for vertex in part:
            found = unseen.intersection(neighbours(vertex))
            unseen -= found
            part += found
        parts.append(frozenset(part))
    return parts


def check_subset(position: object, whole: Collection[Any], name: str) -> None:
    if not isinstance(position, frozenset):
        raise PositionError(f"{quote(position)} is not a frozenset of the graph's {name}")
    for member in position:
        if member not in whole:
            raise PositionError(f"{quote(member)} is not among the graph's {name}")
