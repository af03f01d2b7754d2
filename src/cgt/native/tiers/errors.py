"""What stops a sweep. Those raised by a step travel back from its worker."""

from __future__ import annotations


class LowersTier(Exception):
    """A move goes to an earlier tier. The argument is the row of the position that has it."""


class Rekeyed(Exception):
    """The codec has changed what keys mean, so the step that met it has to be done again."""
