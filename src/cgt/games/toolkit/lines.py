"""Pieces in a line."""

from __future__ import annotations


def has_line(pieces: int, stride: int, length: int) -> bool:
    """Look for a line in any direction, on a bitboard whose rows each end in a spare bit."""
    found = 0
    for step in (1, stride - 1, stride, stride + 1):
        run = pieces
        for _ in range(length - 1):
            run &= run >> step
        found |= run
    return found != 0
