"""Grundy values in machine code.

``engine`` chooses between two tables. ``dense`` is an array indexed by a position's coordinates,
for games on a few heaps. ``hashed`` takes any position: it numbers them in a hash table, and runs
the searches of ``kernels`` over the machine code of ``question``.
"""
