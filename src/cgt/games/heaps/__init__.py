"""Impartial games on heaps of counters, such as Nim and the octal games.

A position is a heap's size or a tuple of sizes. Each file has one game or family, with its formula
beside its rules.
"""
