"""Retrograde analysis of a game whose whole graph fits in memory."""
