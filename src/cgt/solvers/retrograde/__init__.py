"""Outcomes and distances of every reachable position, by working back from the endings.

``minimax`` does this in the interpreter, and ``escalating`` moves a large game to machine code.
``tabulated`` answers questions from the table that either has filled.
"""
