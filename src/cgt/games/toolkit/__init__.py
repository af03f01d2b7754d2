"""What games are built from: base classes, bitboards, graphs and checks of input.

``heap``, ``boards`` and ``graph_game`` have classes that users build on. ``bitsets``, ``bitboard``
and ``bitgraph`` hold sets of squares or vertices as the bits of an integer. ``graphs`` and
``stalks`` read a user's graph or Hackenbush picture, and ``checks`` rejects bad positions and
parameters.
"""
