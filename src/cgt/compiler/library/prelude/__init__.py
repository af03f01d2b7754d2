"""Built-in functions and methods, written in the Python that compiles.

They are inlined as a user's own helpers are, and never run by Python. A ``NotImplementedError`` is
a trap with its message. Any other exception is one that Python raises too, which rules may catch.
"""
