"""What the compiler knows at each point of the rules.

``values`` and ``types`` describe an expression's result: in registers where its type is known, and
otherwise boxed. ``classes`` and ``constants`` lay out the user's classes and tables. ``scopes``
analyses names. ``context`` holds the state of the function being written, ``boxing`` converts
between the two forms of a value, and ``flow`` merges variables where paths meet.
"""
