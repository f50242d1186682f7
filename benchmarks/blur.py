"""How well the blur hides people, and what it costs: python -m benchmarks.blur SCENES

Each folder of SCENES holds video.mp4, and gt.txt in MOTChallenge's format. The scenes have no boxes of heads,
so a head is taken to be the top 15% of a person's box, across its middle 60%. It is hidden if the opaque core
of the cover lies on 90% of its pixels in the picture. The soft margin hides nothing, but counts as changed.
Both are read from what rendering paints: a solid cover on a white frame.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray

import tracker
from benchmarks.whole_job import FOLLOWSPOT, cost
from tracker.analysis.doubts import doubts
from tracker.boxes import Box
from tracker.output.patches import SOLID_YUV
from tracker.output.privacy import Concealer
from tracker.results import Record
from tracker.video.frame import Planes

LEAST_HEIGHT, LEAST_VISIBLE = 80, 0.5
HEAD_HEIGHT, HEAD_WIDTH, HIDDEN = 0.15, 0.6, 0.9
PEOPLE = (-1, 1, 2, 7)  # MOT's classes: none given, walking, on a vehicle, and standing or sitting
WHITE = 255


class Tally(NamedTuple):
    heads: int
    hidden: int
    wholly: int  # hidden on every pixel
    changed: int  # pixels
    annotated: int

    def __str__(self) -> str:
        return (
            f"{self.hidden / self.heads:.2%} of {self.heads} heads hidden ({self.wholly / self.heads:.2%} on "
            f"every pixel); {self.changed / self.annotated:.2f} times the people's area changed"
        )


def window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, round(x)) for x in box.corners)
    return slice(top, bottom), slice(left, right)


def painted(conceal: Concealer, record: Record, frame: int) -> NDArray:
    sizes = ((record.height // step, record.width // step) for step in (1, 2, 2))
    y, u, v = (np.full(size, WHITE, np.uint8) for size in sizes)
    return conceal(Planes(y, u, v), frame).y


def tally(record: Record, truth: NDArray, part: str) -> Tally:
    """Where a scene gives no visibility, everyone counts as visible."""
    conceal = Concealer(record, replace(record.style, cover="solid", part=part))
    truth, view = truth[np.isin(truth[:, 7], PEOPLE)], Box(0, 0, record.width, record.height)
    shares, changed, annotated = [], 0, 0
    for frame in record.frames:
        luma, people = painted(conceal, record, frame), np.zeros((record.height, record.width), bool)
        for x, y, w, h, *_, visible in truth[truth[:, 0] == frame + 1, 2:9]:
            people[window(box := Box(x - 1, y - 1, w, h))] = True
            head = box.resized(HEAD_WIDTH * w, h)._replace(h=HEAD_HEIGHT * h)
            if h >= LEAST_HEIGHT and not 0 <= visible < LEAST_VISIBLE and head.share_inside(view) >= 0.5:
                shares.append(np.mean(luma[window(head)] == SOLID_YUV[0]))
        changed += int(np.count_nonzero(luma != WHITE))
        annotated += int(np.count_nonzero(people))
    return Tally(len(shares), sum(x >= HIDDEN for x in shares), shares.count(1), changed, annotated)


def main(scenes: Path, classes: str = "person", part: str = "whole") -> None:
    tallies, seconds = [], []
    for scene in sorted(path.parent for path in scenes.glob("**/gt.txt")):
        with TemporaryDirectory() as scratch:
            saved, out = Path(scratch, "result.json"), Path(scratch, "out.mp4")
            job = [
                *FOLLOWSPOT,
                "track",
                scene / "video.mp4",
                "--classes",
                classes,
                "-o",
                out,
                "--data",
                saved,
            ]
            boxes, blur = cost(*job).seconds, cost(*job, "--look", "blur", "--part", part).seconds
            record = tracker.load(saved).record
        tallies.append(tally(record, np.loadtxt(scene / "gt.txt", delimiter=","), part))
        seconds.append((boxes, blur))
        listed = len(doubts(record, record.style))
        print(f"{scene.name}: {tallies[-1]}; {listed} doubts; {blur:.1f} s, {blur / boxes:.2f} times boxes'")
    boxes, blur = np.sum(seconds, axis=0)
    print(f"all: {Tally(*np.sum(tallies, axis=0))}; {blur:.1f} s, {blur / boxes:.2f} times boxes'")


if __name__ == "__main__":
    typer.run(main)
