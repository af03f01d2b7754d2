"""Canonical forms of the positions of partizan games.

``questions`` has the calls that users make. ``canonical_forms`` is the search, which gets each
position's options from one of the ``sources``: the interpreter or machine code. ``adaptive``
changes from the first to the second.
"""

from cgt._moved import forward

__getattr__ = forward(__name__)  # Version 0.1.0 had a module of this name, which pickles may name.
