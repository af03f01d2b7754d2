"""Pictures. The plots and :func:`graph` need the ``plot`` extra.

``boards`` draws a position, ``plots`` draws tables, sequences and thermographs with matplotlib, and
``walls`` writes thermographs as TikZ. ``game_graph`` and ``explorer`` show the ``neighbourhood`` of
a solved position, for Graphviz and as a web page.
"""

from cgt.show.boards import board
from cgt.show.explorer import explorer
from cgt.show.game_graph import graph
from cgt.show.plots import heat_map, sequence, thermographs
from cgt.show.walls import thermographs_tikz

__all__ = [
    "board",
    "explorer",
    "graph",
    "heat_map",
    "sequence",
    "thermographs",
    "thermographs_tikz",
]
