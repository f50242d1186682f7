"""Packages that only some calls need."""

from importlib import import_module
from typing import Any

from tracker.errors import MissingPackageError


def optional(module: str, requirement: str | None = None) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingPackageError(f"this needs {module}: pip install {requirement or module}") from error
