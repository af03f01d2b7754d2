"""Outcomes and distances of every reachable position, by working back from the endings."""
