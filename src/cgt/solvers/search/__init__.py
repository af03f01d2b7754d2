"""The outcome of one position, by searching only as much of the game as proves it.

``alpha_beta`` starts in the interpreter, and goes on in ``native.search`` if the game is large.
"""
