"""Outcomes and distances of every reachable position, by working back from the endings.

``minimax`` does this in the interpreter, and ``escalating`` moves a large game to machine code.
``tabulated`` answers questions from the table that either has filled.

``spread`` lists a game while ``workers`` (``local_workers`` or ``dask_workers``) make its moves, in
``batches``. ``parcel`` pickles the rules and the positions for them, and ``audit`` checks them.
"""
