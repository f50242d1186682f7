"""A project is a folder with one uploaded clip and all that was made from it.

Its name cannot be guessed, and knowing it is what entitles a browser to the contents.
"""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from tracker.output.formats import FORMATS
from webapp.errors import GoneError, PageError
from webapp.stored.history import History

Made = Literal["result", "comparison", "workings"]

# The files of a result, by format.
VIDEOS = ("mp4", "webm")  # a result has one of them, as its look needs
FILES = {name: f"video.{name}" for name in (*VIDEOS, "gif")}
FILES |= {name: f"tracks{end}" for name, end in FORMATS.items()}
SUMMARY = "summary.json"
STEP = (FILES["json"], SUMMARY)  # all that a result holds until its video is drawn
FOR_LINKS = "for-links"  # in a result: its JSON and summary, without what its video does not show
MADE_EARLIER = "made-earlier"  # in a copy of an example's kept result: when that was made
HISTORY = "history.json"
FACTS = "facts.json"  # a project exists for as long as this does

CLIP_IS_GONE = "this clip has expired or was deleted; open it again"


class ClipFacts(BaseModel):
    name: str
    width: int
    height: int
    times: tuple[float, ...]  # of each frame, and then of the clip's end
    damage: str | None

    @property
    def frames(self) -> range:
        return range(len(self.times) - 1)

    def seconds(self, frames: range) -> float:
        return self.times[frames.stop] - self.times[frames.start]


@dataclass(frozen=True)
class Project:
    folder: Path

    @classmethod
    def create(cls, home: Path) -> Self:
        project = cls(home / new_token())
        project.previews.mkdir(parents=True)
        return project

    @property
    def id(self) -> str:
        return self.folder.name

    def clip_path(self, given_name: str) -> Path:
        """The clip is stored under a neutral name, so no result and no shared link can hold the real one."""
        ending = re.search(r"\.[a-z0-9]{1,5}\Z", given_name.lower())
        return self.folder / f"clip{ending[0] if ending else '.video'}"

    @property
    def clip(self) -> Path:
        return _only(self.folder.glob("clip.*"), CLIP_IS_GONE)

    @property
    def facts_file(self) -> Path:
        return self.folder / FACTS

    def facts(self) -> ClipFacts:
        return ClipFacts.model_validate_json(self.facts_file.read_bytes())

    @property
    def previews(self) -> Path:
        return self.folder / "previews"

    def preview(self, frame: int) -> Path:
        return self.previews / f"{frame}.jpg"

    def saved_previews(self) -> Iterator[Path]:
        return self.previews.glob("[0-9]*.jpg")

    @property
    def classes(self) -> Path:
        return self.folder / "classes.zip"

    @property
    def example_note(self) -> Path:
        """Says where to keep the result, for as long as the project holds only an example's own files."""
        return self.folder / "example"

    def attachment(self, token: str) -> Path:
        return _only((self.folder / f"attachment-{token}").glob("*"), "that file is gone; choose it again")

    def new_attachment(self, given_name: str) -> tuple[str, Path]:
        """Its token and its path, which keeps enough of the name for an error to mention."""
        token = new_token()
        folder = self.folder / f"attachment-{token}"
        folder.mkdir()
        return token, folder / (re.sub(r"[^\w.() -]", "_", given_name)[-60:].strip(". ") or "file")

    def drop_attachments(self) -> None:
        for folder in self.folder.glob("attachment-*"):
            remove(folder)

    def latest(self, made: Made) -> Path | None:
        if made == "result":
            return self.folder / done[-1] if (done := self.history().done) else None
        return max(self.folder.glob(f"{made}-*"), default=None)

    def history(self) -> History:
        return History.read(self.folder / HISTORY)

    @contextmanager
    def changing_history(self) -> Iterator[History]:
        yield (history := self.history())
        history.write(self.folder / HISTORY)

    @property
    def result(self) -> Path:
        if not (folder := self.latest("result")):
            raise PageError("there is no result yet; track the clip first")
        return folder

    @property
    def rendered(self) -> Path:
        """The result, if it has its video."""
        if not is_rendered(result := self.result):
            raise PageError("the result was edited; update its video first")
        return result

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"

    @contextmanager
    def replacing(self, made: Made, *, amends: bool = False) -> Iterator[Path]:
        """A folder that takes the last one's place only if the block ends well.

        Each has a higher number. So a browser never plays a stale video from its cache, and an older
        folder that cannot be removed yet does no harm.

        A result is a step to undo, unless it `amends` the last one.
        """
        self.scratch.mkdir(exist_ok=True)
        yield self.scratch
        older = sorted(self.folder.glob(f"{made}-*"))
        number = int(older[-1].name.removeprefix(f"{made}-"), 16) + 1 if older else 1
        newest = self.scratch.rename(self.folder / f"{made}-{number:032x}")
        steps = self._add_step(newest.name, older, amends) if made == "result" else []
        for folder in older:
            if folder.name not in steps:
                remove(folder)
            elif is_rendered(newest):  # only one step keeps its video
                for path in sorted(set(folder.iterdir()) - {folder / name for name in STEP}):
                    remove(path)

    def _add_step(self, name: str, older: list[Path], amends: bool) -> list[str]:
        """Gives the steps that are kept."""
        with self.changing_history() as history:
            if amends:
                history.done[-1] = name
            else:
                history.add(name, {folder.name: step_bytes(folder) for folder in older})
        return history.done + history.undone


def is_rendered(result: Path) -> bool:
    return (result / FOR_LINKS).exists()


def step_bytes(result: Path) -> int:
    return sum(path.stat().st_size for name in STEP if (path := result / name).exists())


def new_token() -> str:
    return secrets.token_hex(16)


def remove(path: Path) -> None:
    """Remove as much as the system allows. A later sweep takes the rest.

    Windows neither deletes an open file, such as a video that is being streamed, nor renames its folder.
    """
    with suppress(FileNotFoundError, PermissionError):
        if path.is_dir():  # renamed first, so that a worker that is still writing cannot add to it
            path = path.rename(path.with_name(f"removed-{new_token()}"))
        else:
            path.unlink()
    shutil.rmtree(path, ignore_errors=True)


def _only(paths: Iterator[Path], complaint: str) -> Path:
    for path in paths:
        return path
    raise GoneError(complaint)
