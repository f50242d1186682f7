"""Naming the output's files."""

import re


def file_name(name: str) -> str:
    """A name as one harmless part of a path, on any system."""
    return re.sub(r"[^\w=,+.-]+|^[.-]|\.$", "_", name)
