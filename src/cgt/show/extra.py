"""Importing the plotting libraries, which are optional."""

from __future__ import annotations

import importlib
from typing import Any

from cgt.core.errors import missing_extra


def plotting(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_extra("plot") from error
