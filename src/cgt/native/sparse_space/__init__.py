"""The sparse-space method for take-and-break games, in machine code.

``kernels`` is the compiled twin of ``solvers.heaps.sparse_space``, and ``heap_rules`` is what the
two share. It works from a game's octal code, so no rules are compiled.
"""
