"""Counting the plays of a game, by who wins them."""
