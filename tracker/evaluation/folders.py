"""Making the output's folders, and naming its files."""

import re
from pathlib import Path

from tracker.errors import OutputError


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {path}: {error.strerror}") from None
    return path


def file_name(name: str) -> str:
    """A name as one harmless part of a path, on any system."""
    return re.sub(r"[^\w=,+.-]+|^[.-]|\.$", "_", name)
