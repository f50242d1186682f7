"""What a batch's folder remembers of earlier runs: whose name each file has, and what it was made from."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

SUMMARY, JOURNAL = "summary.csv", ".journal.jsonl"
LONGEST_STEM = 200  # bytes


@dataclass(frozen=True)
class Outcome:
    """What became of one clip of a batch."""

    clip: str
    stem: str  # of its files
    status: str = "waiting"  # then "done", "empty" if there was nothing to follow, or "failed"
    files: tuple[str, ...] = ()
    frames: int | None = None
    tracks: int | None = None
    message: str = ""  # why it failed, or its warnings
    digest: str = ""  # of the clip and the options
    is_earlier: bool = False  # whether an earlier run did it


class Journal:
    """It only grows, so a run that is killed loses at most its last line."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / JOURNAL
        self._latest: dict[str, Outcome] = {}
        self._path.touch()
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError, TypeError, KeyError):
                fields = json.loads(line)
                self._latest[fields["clip"]] = Outcome(**fields | {"files": tuple(fields["files"])})
        # Some file systems do not tell capitals apart.
        self._taken = {one.stem.casefold() for one in self._latest.values()} | {Path(SUMMARY).stem}

    def add(self, outcome: Outcome) -> None:
        self._latest[outcome.clip] = outcome
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(asdict(outcome)))

    def latest(self, clip: Path, endings: Iterable[str]) -> Outcome:
        """A new clip gets a stem that no other has, and that replaces no file of the user's."""
        if str(clip) not in self._latest:
            name = (clip.name if os.path.isdir(clip) else clip.stem).encode(errors="replace")[:LONGEST_STEM]  # noqa: PTH112
            stems = (name.decode(errors="ignore") + (f"-{n}" if n > 1 else "") for n in count(1))
            stem = next(
                stem
                for stem in stems
                if stem.casefold() not in self._taken
                if not any((self._folder / (stem + ending)).exists() for ending in endings)
            )
            self._taken.add(stem.casefold())
            self.add(Outcome(str(clip), stem))
        return self._latest[str(clip)]

    def outputs(self) -> set[Path]:
        return {self._folder / name for one in self._latest.values() for name in one.files}


def digest(text: str, *paths: Path) -> str:
    """Of the text, and of the size and time of each file among the paths or in them."""
    stamps = []
    for path in paths:
        with suppress(OSError):  # tracking will say what is wrong
            files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
            stamps += [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(ascii((text, stamps)).encode()).hexdigest()[:20]
