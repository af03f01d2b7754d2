"""The sparse-space method for take-and-break games, in machine code."""
