"""Impartial games on boards, graphs and rows of coins."""
