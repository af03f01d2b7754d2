"""Alpha-beta search in machine code."""
