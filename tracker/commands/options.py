"""Options that several commands share, and reading their values."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import tracker
from tracker.boxes import Box
from tracker.errors import OptionError
from tracker.methods.registry import EFFORTS, PAPER, PAPER_METHODS
from tracker.styles import COVERS, LABELS, LOOKS, PARTS

Clip = Annotated[Path, Argument(help="A video, or a folder of numbered pictures.", readable=False)]
Boxes = Annotated[
    list[str] | None, Option("--box", metavar="X,Y,W,H[@FRAME]", help="A target. Repeat it for several.")
]
POINT = "X,Y[@FRAME]"
Points = Annotated[
    list[str] | None,
    Option(
        "--point",
        metavar=POINT,
        help="The object under a point. X,Y+X,Y adds a part, and X,Y-X,Y takes one away. Repeatable.",
    ),
]
Classes = Annotated[
    str,
    Option(
        help="everyday, voc, basic, hands, none, names such as dog,cat, a folder of pictures, or a saved set."
    ),
]
Effort = Annotated[
    str,
    Option(
        metavar="|".join([*EFFORTS, PAPER]), help=f"{PAPER} runs {' or '.join(PAPER_METHODS)} as published."
    ),
]
Start = Annotated[int, Option(metavar="FRAME", help="The first frame to track; frames count from 0.")]
Stop = Annotated[int | None, Option(metavar="FRAME", help="The frame to stop before.")]
Video = Annotated[Path | None, Option("-o", "--output", help="The video: .mp4, .webm, .mov or .gif.")]
Data = Annotated[
    list[Path] | None,
    Option(help=".csv, .json, .txt (MOT), .xml (CVAT), .coco.zip, .yolo.zip or .masks.zip. Repeatable."),
]
Masks = Annotated[bool, Option("--masks", help="Make masks, for the data files, whatever the look.")]
Every = Annotated[int, Option(metavar="N", min=1, help="Put one frame in N into a data set.")]
Look = Annotated[str | None, Option(metavar="|".join(LOOKS), help="Blur applies to --data too.")]
Focus = Annotated[
    int | None, Option(metavar="ID", help="The target to light, to crop to, or to leave unblurred.")
]
Captions = Annotated[bool | None, Option(help="Caption the events.", show_default=False)]
Labels = Annotated[str | None, Option(metavar="|".join(LABELS), help="What is written on each target.")]
Aspect = Annotated[str | None, Option(metavar="W:H", help="The crop's shape, such as 9:16.")]
Background = Annotated[
    str | None, Option(help="Round a spotlight: dim, grey or blur. Behind a cut-out: a colour.")
]
Cover = Annotated[str | None, Option(metavar="|".join(COVERS), help="What the blur look hides with.")]
Part = Annotated[str | None, Option(metavar="|".join(PARTS), help="What the blur look hides of a person.")]
Hide = Annotated[str | None, Option(metavar="ID,ID", help="Blur these targets alone.")]
Clear = Annotated[str | None, Option(metavar="ID,ID", help="Leave these targets unblurred.")]


def ids(text: str | None) -> tuple[int, ...] | None:
    return None if text is None else tuple(whole_number(part, "an ID") for part in text.split(","))


def targets(boxes: list[str] | None, default_frame: int) -> "list[tracker.Target]":
    placed = (box_and_frame(text, default_frame) for text in boxes or ())
    return [tracker.Target((tracker.Keyframe(frame, box),)) for box, frame in placed]


def selections(clip: Path, points: list[str] | None, default_frame: int) -> "list[tracker.Selection]":
    placed = (_clicks_and_frame(text, default_frame) for text in points or ())
    return [tracker.select(clip, *clicks, frame=frame) for clicks, frame in placed]


def _clicks_and_frame(text: str, default_frame: int) -> "tuple[list[tracker.Click], int]":
    points, frame = _at_frame(text, default_frame)
    point = r"([+-])(\d+\.?\d*),(\d+\.?\d*)"
    if not re.fullmatch(f"({point})+", signed := "+" + re.sub(r"[()\s]", "", points)):
        raise OptionError(f"expected a point, {POINT}; got {text!r}")
    return [tracker.Click(float(x), float(y), sign == "+") for sign, x, y in re.findall(point, signed)], frame


def box_and_frame(text: str, default_frame: int) -> tuple[Box, int]:
    box, frame = _at_frame(text, default_frame)
    return Box.read(box), frame


def _at_frame(text: str, default_frame: int) -> tuple[str, int]:
    subject, at, frame = text.partition("@")
    return subject, whole_number(frame, "the frame after @") if at else default_frame


def whole_number(text: str, what: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise OptionError(f"{what} must be a whole number; got {text!r}") from None


def assignment(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise OptionError(f"expected {form}; got {text!r}")
    return name.strip(), value.strip()
