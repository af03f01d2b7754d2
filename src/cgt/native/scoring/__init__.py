"""Margins of games that are played for points, in machine code.

``question`` is what the rules are asked, ``kernels`` the depth-first search, and ``engine`` the
tables that it fills.
"""
