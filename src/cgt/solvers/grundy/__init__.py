"""Grundy values of impartial games, and the solvers of sums that use them."""
