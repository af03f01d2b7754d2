"""Alpha-beta search in machine code.

It keeps a transposition table of a fixed size, and so can decide a game that is too large to list.
"""
