"""A thermograph as one line, and that as SVG. By custom, Left's side is on the left."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Protocol

Point = tuple[Fraction, Fraction]
"""A stop and a temperature."""


class Walls(Protocol):
    """What is drawn of a thermograph."""

    @property
    def left_wall(self) -> Sequence[tuple[Fraction, Fraction]]: ...
    @property
    def right_wall(self) -> Sequence[tuple[Fraction, Fraction]]: ...
    @property
    def temperature(self) -> Fraction: ...
    @property
    def mast(self) -> Fraction: ...
    def left_stop(self) -> Fraction: ...
    def right_stop(self) -> Fraction: ...


def top_of(graphs: Iterable[Walls]) -> Fraction:
    hottest = max(Fraction(0), *(graph.temperature for graph in graphs))
    return hottest + max(Fraction(3, 4), hottest / 4)


def outline(graph: Walls, top: Fraction) -> list[Point]:
    """Return one line that goes up the left wall, up and down the mast, and down the right wall."""
    corners = [*graph.left_wall, (top, graph.mast), *reversed(graph.right_wall)]
    return [(stop, temperature) for temperature, stop in corners]


def span(lines: list[list[Point]]) -> tuple[Fraction, Fraction]:
    stops = [stop for line in lines for stop, _ in line]
    return max(stops) + Fraction(1, 2), min(stops) - Fraction(1, 2)


def thermograph_svg(graph: Walls) -> str:
    """Draw in the colour of the text around, so that it suits any theme."""
    top = top_of([graph])
    left, right = span([line := outline(graph, top)])
    scale = min(320 / (left - right), 180 / (top + 1))

    def at(stop: Fraction, temperature: Fraction = Fraction(0)) -> tuple[float, float]:
        return round(float((left - stop) * scale) + 20, 1), round(
            float((top - temperature) * scale), 1
        )

    def label(text: str, point: tuple[float, float], anchor: str, dx: int, dy: int) -> str:
        place = f'x="{point[0] + dx}" y="{point[1] + dy}" text-anchor="{anchor}"'
        return f'<text {place} fill="currentColor">{text}</text>'

    width, height = at(right, Fraction(-1))
    points = " ".join("{},{}".format(*at(*point)) for point in line)
    foot = f"mean {graph.mast}, temperature {graph.temperature}"
    parts = [
        '<path d="M{} {}L{} {}" stroke="#888"/>'.format(*at(left), *at(right)),
        f'<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="2"/>',
        label(str(graph.left_stop()), at(graph.left_stop()), "end", -5, -5),
        label(str(graph.right_stop()), at(graph.right_stop()), "start", 5, -5),
        label(foot, at(graph.mast, top), "start", 8, 14),
    ]
    size = f'width="{max(width + 20, at(graph.mast)[0] + 8 * len(foot))}" height="{height + 2}"'
    return f'<svg {size} font-size="13" role="img" aria-label="{foot}">{"".join(parts)}</svg>'
