"""Canonical forms of the positions of partizan games."""

from cgt._moved import forward

__getattr__ = forward(__name__)  # Version 0.1.0 had a module of this name, which pickles may name.
