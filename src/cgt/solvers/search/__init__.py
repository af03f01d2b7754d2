"""The outcome of one position, by searching only as much of the game as proves it."""
