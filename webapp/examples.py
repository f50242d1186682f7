"""The examples on the first screen. A click on one opens its clip and carries out its job request."""

from dataclasses import dataclass
from pathlib import Path

from tracker.files import ASSETS
from tracker.gauges import Gauges, Line
from tracker.results import Click
from webapp.job_requests import OWN_CLASSES, Drawn, Key, Look, Track

FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class Example:
    title: str
    note: str
    clip: str
    request: Track
    poster: Key  # the frame, and the part of it, that its card shows
    own_classes: str | None = None  # a folder of pictures

    @property
    def path(self) -> Path:
        return FOLDER / self.clip


def _drawn(*boxes: tuple[float, float, float, float], frame: int = 0, name: str = "") -> list[Drawn]:
    return [Drawn(name=name, keyframes=[Key(frame=frame, box=box)]) for box in boxes]


EXAMPLES = {
    "cockatoo": Example(
        "One click",
        "It need not know what the thing is",
        "cockatoo.mp4",
        Track(
            targets=[
                Drawn(
                    name="Polly",
                    keyframes=[Key(frame=101, box=(121, 54, 435, 426), clicks=(Click(430, 200),))],
                )
            ],
            classes="none",
            look=Look(name="outline"),
        ),
        Key(frame=101, box=(60, 0, 736, 414)),
    ),
    "bunny": Example(
        "Cut it out",
        "Followed both ways from one box",
        "bunny.mp4",
        Track(
            targets=_drawn((230, 10, 460, 600), frame=44, name="Bunny"),
            classes="none",
            start=24,
            look=Look(name="cutout"),
        ),
        Key(frame=44, box=(0, 0, 1184, 666)),
    ),
    "detect": Example(
        "Count them",
        "It finds each person who comes",
        "pedestrians.mp4",
        Track(auto="detect", classes="person", gauges=Gauges(lines=(Line("Road", (540, 130), (540, 420)),))),
        Key(frame=80, box=(240, 110, 448, 252)),
    ),
    "walkers": Example(
        "Several targets",
        "Three walkers, each outlined",
        "pedestrians.mp4",
        Track(
            targets=_drawn((508, 214, 38, 94), (554, 214, 32, 90), (674, 252, 38, 116), frame=50),
            start=42,
            look=Look(name="outline"),
        ),
        Key(frame=50, box=(384, 170, 384, 216)),
    ),
    "bottle": Example(
        "Your own classes",
        "Named from a few pictures",
        "bottle.mp4",
        Track(targets=_drawn((306, 124, 108, 268)), classes=OWN_CLASSES, look=Look(name="outline")),
        Key(frame=0, box=(0, 80, 640, 360)),
        own_classes="own-classes",
    ),
    "motion": Example(
        "Whatever moves",
        "A composed clip, from a still camera",
        "car.mp4",
        Track(auto="motion", classes="basic", stop=80, look=Look(name="trails")),
        Key(frame=46, box=(0, 90, 480, 270)),
    ),
    "hands": Example(
        "Rock, paper, scissors",
        "A composed clip, with a referee",
        "hands.mp4",
        Track(auto="detect", classes="hands"),
        Key(frame=13, box=(0, 0, 480, 270)),
    ),
    "car": Example(
        "Who gets in the car?",
        "A composed clip, with events",
        "car.mp4",
        Track(auto="detect", classes="person,car"),
        Key(frame=2, box=(0, 30, 640, 360)),
    ),
}
