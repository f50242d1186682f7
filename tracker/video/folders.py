"""Finding the clips in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from tracker.video.suffixes import SUFFIXES, VIDEO_SUFFIXES


def clips_in(path: Path, skipped: Path) -> Iterator[Path]:
    """The videos at any depth, and each folder that has pictures and no video. A file is its own clip."""
    if not os.path.isdir(path):  # noqa: PTH112, as Path.is_dir raises on too long a name
        yield path
        return
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(x for x in inner if not x.startswith(".") and Path(folder, x).resolve() != skipped)
        files = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        if videos := [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]:
            yield from videos
        elif sum(file.suffix.lower() in SUFFIXES for file in files) > bool(inner):  # one may be a cover
            yield Path(folder)
