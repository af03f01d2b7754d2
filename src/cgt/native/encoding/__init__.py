"""The link between a game's rules and the engines: positions as keys, and moves in batches."""
