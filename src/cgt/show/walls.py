"""Thermographs as lines, and those as TikZ and SVG. By custom, Left's side is on the left."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from fractions import Fraction

from cgt.show.style import SERIES
from cgt.values.short.thermograph import Thermograph
from cgt.values.short.value import Value, ValueLike

Point = tuple[Fraction, Fraction]
"""A stop and a temperature."""


def as_values(values: ValueLike | Iterable[ValueLike]) -> list[Value]:
    if isinstance(values, Thermograph):
        raise TypeError("pass the value itself, and not its thermograph")
    listed = [Value(value) for value in values] if isinstance(values, Iterable) else [Value(values)]
    if not listed:
        raise ValueError("there are no values to draw")
    return listed


def top_of(graphs: Iterable[Thermograph]) -> Fraction:
    hottest = max(Fraction(0), *(graph.temperature for graph in graphs))
    return hottest + max(Fraction(3, 4), hottest / 4)


def outline(graph: Thermograph, top: Fraction) -> list[Point]:
    """Return one line that goes up the left wall, up and down the mast, and down the right wall."""
    corners = [*graph.left_wall, (top, graph.mast), *reversed(graph.right_wall)]
    return [(stop, temperature) for temperature, stop in corners]


def _span(lines: list[list[Point]]) -> tuple[Fraction, Fraction]:
    stops = [stop for line in lines for stop, _ in line]
    return max(stops) + Fraction(1, 2), min(stops) - Fraction(1, 2)


def thermographs_tikz(values: ValueLike | Iterable[ValueLike]) -> str:
    r"""Return a ``tikzpicture`` of the thermographs of one or more values, on one pair of axes.

    >>> cgt.show.thermographs_tikz(cgt.parse("{2|0}")).splitlines()[0]
    '\\begin{tikzpicture}[font=\\small]'
    """
    listed = as_values(values)
    top = top_of(value.thermograph for value in listed)
    lines = [outline(value.thermograph, top) for value in listed]
    left, right = _span(lines)
    scale = min(10 / (left - right), 6 / (top + 1))

    def at(stop: Fraction, temperature: Fraction = Fraction(0)) -> str:
        return f"({float((left - stop) * scale):.3f},{float(temperature * scale):.3f})"

    text = [r"\begin{tikzpicture}[font=\small]", rf"\draw[gray] {at(left)} -- {at(right)};"]
    for stop in sorted({s for value in listed for s in (value.left_stop, value.right_stop)}):
        label = f"${Value(stop).to_latex()}$"
        text.append(rf"\draw[gray] {at(stop)} -- ++(0,-0.1) node[below,black] {{{label}}};")
    for row, (value, line, colour) in enumerate(zip(listed, lines, itertools.cycle(SERIES))):
        text.append(rf"\definecolor{{wall}}{{HTML}}{{{colour[1:]}}}")
        text.append(rf"\draw[wall,thick] {' -- '.join(at(*point) for point in line)};")
        label = f"${value.to_latex()}$, $t = {value.temperature}$"
        text.append(rf"\node[wall,right,yshift={-14 * row}pt] at {at(right, top)} {{{label}}};")
    return "\n".join([*text, r"\end{tikzpicture}", ""])


def thermograph_svg(graph: Thermograph) -> str:
    """Draw in the colour of the text around, so that it suits any theme."""
    top = top_of([graph])
    left, right = _span([line := outline(graph, top)])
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
