"""A made-up result to draw and export, and ways to measure its pictures."""

from dataclasses import replace

import cv2
import numpy as np

import tracker
from tests.clips import gliding, write_clip
from tracker import Box, Keyframe, Observation, State, Target, Track
from tracker.api.result import Result
from tracker.results import ABSENT, Record

BOXES = [Box(60.5 + 4 * n, 100, 60, 70) for n in range(12)]
STILL = Box(220, 30, 60, 50)
LABEL = '=1+1 <b>&"犬"'


def two_targets(folder):
    """The first target is tracked on frames 0-5 and 10-11, occluded on 6 and 7, and lost on 8 and 9."""
    clip = tracker.open_clip(write_clip(folder / "clip.mp4", gliding(BOXES)))
    seen = [
        Observation(box, State.OCCLUDED if n in (6, 7) else State.TRACKED, 0.9, LABEL, 0.8)
        for n, box in enumerate(BOXES)
    ]
    seen[8:10] = [replace(ABSENT, label=LABEL)] * 2
    moving = Track(1, Target((Keyframe(0, BOXES[0]),), "@name"), 0, tuple(seen))
    still = Track(2, Target((Keyframe(0, STILL),)), 0, (Observation(STILL, State.TRACKED, 1.0),) * 12)
    return Result(
        Record("clip.mp4", 12, 320, 240, 0, clip.times, "hybrid", "voc", "balanced", (moving, still)), clip
    )


def frame_of(result, tmp_path, number, look="boxes", **options):
    return tracker.open_clip(result.render(tmp_path / "out.mp4", look, **options)).image(number)


def region(image, box):
    left, top, right, bottom = map(round, box.corners)
    return np.float32(image[top:bottom, left:right])


def detail(image, box):
    return np.abs(cv2.Laplacian(region(image, box), -1)).mean()
