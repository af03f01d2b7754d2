"""The options of partizan positions from machine code: made, split, folded and numbered.

``question`` is what is compiled with the rules, ``kernels`` lists a position's options by number,
and ``options`` runs that for the search in ``solvers.partizan``, which does the algebra.
"""
