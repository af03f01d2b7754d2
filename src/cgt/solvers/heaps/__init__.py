"""Grundy sequences of games on one heap, and their periods."""
