"""When to leave the interpreter for machine code."""

import logging

log = logging.getLogger("cgt")

# Compile after this many moves or seconds: by then we have spent what compiling costs.
MANY_MOVES = 600_000
MANY_SECONDS = 1.0


class ProvedLarge(Exception):
    """Stops an interpreted search, so that machine code can take over."""
