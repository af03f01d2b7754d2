"""Games in which Left and Right have different moves, such as Domineering.

They are valued by :func:`cgt.value`. Most have a ``canonical`` that splits a board into independent
regions and folds its symmetries.
"""
