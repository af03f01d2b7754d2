"""Impartial games on heaps of counters, such as Nim and the octal games."""
