"""Short partizan games: canonical forms, their algebra and their notation."""
