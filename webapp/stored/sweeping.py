"""Removing what is too old, and then the oldest while there is too much."""

import os
import time
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from webapp.stored.projects import remove


@dataclass(frozen=True, order=True)
class Entry:
    """A file, or a folder with all that is in it."""

    made: float  # when its oldest file was written
    size: int
    path: Path

    @classmethod
    def measure(cls, path: Path) -> "Entry":
        stats = []
        for file in [path, *(Path(folder, name) for folder, _, names in os.walk(path) for name in names)]:
            with suppress(FileNotFoundError):
                stats.append(file.stat())
        return cls(min((s.st_mtime for s in stats), default=0), sum(s.st_size for s in stats), path)


def sweep(homes: Iterable[Path], seconds: float, room: float, spared: Container[Path] = ()) -> None:
    """Leave in `homes` nothing older than `seconds`, and at most `room` bytes."""
    entries = sorted(Entry.measure(path) for home in homes for path in home.iterdir())
    total = sum(entry.size for entry in entries)
    for entry in entries:
        if entry.path not in spared and (total > room or time.time() - entry.made > seconds):
            remove(entry.path)
            total -= entry.size
