"""Tables, and checks of formulas and rules. Private: import these names from ``cgt``.

``tables`` makes a ``table`` from its ``columns``, and ``markup`` writes it out. ``formula_check``
tests a guess against search, ``rule_check`` looks for mistakes in the rules, and ``verification``
checks a solution against the rules alone.
"""
