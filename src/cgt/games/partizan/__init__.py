"""Games in which Left and Right have different moves, such as Domineering."""
