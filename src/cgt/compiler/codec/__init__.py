"""From any position to a key of a few 64-bit lanes, and back.

The layout is learnt from the positions that are met (``learning``). It is a tree of ``shapes``,
whose leaves number their values by an ``alphabet``. Those work in Python, and ``lowering`` writes
the same conversions as machine code. ``codec`` is what the engines use.
"""
