"""The steps that Undo and Redo walk through. Each is a result's folder."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from tracker.files import whole_file
from webapp.errors import PageError

MOST_STEPS = 50
MOST_BYTES = 30_000_000  # of the earlier steps; the last of them is kept whatever its size


class History(BaseModel):
    done: list[str] = []  # the last is the result
    undone: list[str] = []  # the last is the next to redo

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def write(self, path: Path) -> None:
        with whole_file(path) as scratch:
            scratch.write_text(self.model_dump_json(), encoding="utf-8")

    @property
    def can_undo(self) -> bool:
        return len(self.done) > 1

    def undo(self) -> None:
        if not self.can_undo:
            raise PageError("there is nothing to undo")
        self.undone.append(self.done.pop())

    def redo(self) -> None:
        if not self.undone:
            raise PageError("there is nothing to redo")
        self.done.append(self.undone.pop())

    def add(self, step: str, sizes: dict[str, int]) -> None:
        """Forget what was undone, and the oldest steps if there are too many."""
        earlier = self.done[-MOST_STEPS:]
        while len(earlier) > 1 and sum(sizes.get(name, 0) for name in earlier) > MOST_BYTES:
            del earlier[0]
        self.done, self.undone = [*earlier, step], []
