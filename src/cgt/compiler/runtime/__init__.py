"""The runtime library: strings, lists, sets and dicts as machine code sees them.

These functions are never run by Python. They are written in a small part of it, in which every
value is a 64-bit word, and ``lowering`` translates them. Each is compiled once for all games.
``words`` describes the layout, and is the place to begin reading.
"""
