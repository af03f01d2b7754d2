"""Python's built-in types and functions, as the compiler translates them.

There is a file for each kind of value. Each works a result out on the spot where it can, keeps it
in registers where its type is known, and otherwise calls the runtime library. ``prelude`` has what
is simplest written in Python, and ``registry`` says which function stands for which.
"""
