"""The engines that run compiled rules over arrays. Only these need the ``fast`` extra. Private.

``runtime`` loads machine code, ``encoding`` links a game's rules to the engines, and ``graph``
numbers positions for them. Each other folder is one engine. ``whole`` and ``tiers`` solve every
position, and ``strong_solver`` chooses between them. ``search`` is alpha-beta, ``grundy`` and
``sparse_space`` find Grundy values, ``partizan`` serves canonical forms, ``scoring`` finds margins,
and ``counting`` counts plays.
"""
