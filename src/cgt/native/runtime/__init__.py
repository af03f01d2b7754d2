"""What all machine code needs: compiling, caching, loading, threads and large arrays.

``jit`` turns LLVM's text into machine code, and ``cache`` keeps that on disk. ``kernel`` does the
same for the engines' own inner loops, which ``numba_backend`` compiles when they are not cached.
``loading`` imports these large libraries without losing a Ctrl-C. ``arrays`` and ``threads`` keep
big allocations and parallel work within the limits.
"""
