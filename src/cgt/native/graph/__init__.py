"""Retrograde analysis of a game whose whole graph fits in memory.

An ``index`` numbers positions in a hash table. ``exploration`` lists the game breadth first,
``retrograde`` works back from its endings, and ``engine`` runs the two. ``kernels`` has their inner
loops. ``numbering`` lets other engines expand numbered positions in an order of their own.
"""
