"""The examples on the first screen. A click on one opens its clip and carries out its order."""

from dataclasses import dataclass
from pathlib import Path

from tracker.files import ASSETS
from webapp.orders import Drawn, Key, Look, Track

FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class Example:
    title: str
    note: str
    clip: str
    order: Track
    poster_frame: int = 0
    own_classes: str | None = None  # a folder of pictures

    @property
    def path(self) -> Path:
        return FOLDER / self.clip


def _boxes(*boxes: tuple[float, float, float, float], frame: int = 0) -> list[Drawn]:
    return [Drawn(keyframes=[Key(frame=frame, box=box)]) for box in boxes]


EXAMPLES = {
    "bottle": Example(
        "One box", "It turns and tilts", "bottle.mp4", Track(targets=_boxes((306, 124, 108, 268)))
    ),
    "walkers": Example(
        "Several targets",
        "Three walkers, with trails",
        "pedestrians.mp4",
        Track(
            targets=_boxes((252, 218, 34, 90), (498, 156, 32, 78), (640, 240, 46, 84)),
            look=Look(name="trails"),
        ),
    ),
    "bunny": Example(
        "Spotlight",
        "Followed both ways from the middle",
        "bunny.mp4",
        Track(targets=_boxes((230, 40, 460, 570), frame=44), classes="none", look=Look(name="spotlight")),
        poster_frame=44,
    ),
    "detect": Example(
        "No box at all", "It finds the people", "pedestrians.mp4", Track(auto="detect", classes="person"), 80
    ),
    "motion": Example(
        "Whatever moves", "For a camera that stands still", "pedestrians.mp4", Track(auto="motion"), 119
    ),
}
