"""Clips in which the target goes away for a while, made from annotated sequences."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.evaluation.sequences import Sequence
from tracker.results import Image

KINDS = ("splice", "black", "cover", "pan")
RATE = 30
BEFORE, AFTER, PAN_FRAMES = 40, 45, 10


@dataclass(frozen=True)
class Absence:
    """The sequence plays on behind the interruption, and bounces back if it runs out."""

    sequence: Sequence
    footage: Sequence  # what is spliced in, covers the target, or is panned to
    kind: str
    seconds: int

    @property
    def gone(self) -> range:
        return range(BEFORE, BEFORE + self.seconds * RATE)

    def frames(self) -> Iterator[tuple[Image, Box | None, float]]:
        """Each picture, the true box if it is annotated, and the share of the target that shows."""
        count = self.gone.stop + AFTER
        images, others = _bouncing(self.sequence, count), _bouncing(self.footage, count)
        rows = self.sequence.truth[_bounce(len(self.sequence.truth), count)]
        boxes = [None if np.isnan(row[0]) else Box(*row.tolist()) for row in rows]
        path = np.array([box.grown(1.2).corners for n in self.gone if (box := boxes[n])])
        left, top = path[:, :2].min(axis=0).clip(0).astype(int)
        right, bottom = path[:, 2:].max(axis=0).astype(int)
        for number, (image, other, box) in enumerate(zip(images, others, boxes, strict=True)):
            height, width = image.shape[:2]
            other = cv2.resize(other, (width, height)).astype(np.uint8)
            if self.kind == "pan":
                away = min(number - self.gone.start + PAN_FRAMES, self.gone.stop + PAN_FRAMES - 1 - number)
                shift = round(min(right, width) * np.clip(away / PAN_FRAMES, 0, 1))
                box = box and box.moved(-shift, 0)
                showing = box.share_inside(Box(0, 0, width, height)) if box else 0.0
                yield np.hstack([image[:, shift:], other[:, :shift]]), box, showing
            elif number not in self.gone:
                yield image, box, 1.0
            elif self.kind == "cover":
                covered = image.copy()
                covered[top:bottom, left:right] = other[top:bottom, left:right]
                yield covered, box, 0.0
            else:
                yield other if self.kind == "splice" else np.zeros_like(image), box, 0.0


def absences(sequences: list[Sequence], turn: int = 0) -> list[Absence]:
    """One for each sequence, with the kinds and lengths dealt in turn."""
    return [
        Absence(
            sequence, sequences[(n + len(sequences) // 2) % len(sequences)], KINDS[(n + turn) % 4], 1 + n % 5
        )
        for n, sequence in enumerate(sequences)
    ]


def _bounce(length: int, count: int) -> list[int]:
    return np.pad(np.arange(length), (0, count), "reflect")[:count].tolist()


def _bouncing(sequence: Sequence, count: int) -> list[Image]:
    images = list(sequence[:count])
    return [images[number] for number in _bounce(len(images), count)]
