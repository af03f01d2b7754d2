"""The values that positions have. Private: import these names from ``cgt``.

``short`` has the values of partizan games that always end, and ``nimber`` the arithmetic of the
values of impartial ones.
"""
