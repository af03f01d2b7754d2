"""Counting plays in machine code.

Mode ``"all"`` lists the game's graph (``listing``) and passes counts along its edges one ply at a
time (``plies``). Modes ``"simple"`` and ``"first-visit"`` walk the game depth first (``sweep``),
with a set of ``marks``. ``questions`` has what each asks of the rules.
"""
