"""Retrograde analysis of a game whose positions all fit in memory, though its moves need not.

Going forward, each position gets a number, and is then called a *node*. ``hashed`` gives them out
in order, from a hash table. If the rows turn out to fill a ``box``, ``dense`` begins again and uses
a row's place in the box, so that no keys are stored. Either writes the moves to a log (``edges``),
from which ``retrograde`` works back. With hints for making moves backwards, ``unmoves`` needs no
log. A ``crew`` runs the rules on each thread, and ``engine`` puts all this in order.

A *verdict* is four times a node's distance, plus the code of its outcome. A node that is undecided
has the code of a draw.
"""
