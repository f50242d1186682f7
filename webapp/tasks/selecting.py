"""The object that a visitor clicks on, with the outline that the page shows."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

import tracker
from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import Image
from webapp.job_requests import Select
from webapp.stored.projects import Project
from webapp.tasks import finding, reading


@dataclass(frozen=True)
class Selected:
    box: Box
    outline: str  # an SVG path in the clip's pixels, to be filled by the even-odd rule


def prepare() -> None:
    """So that the first click does not wait for its model."""
    finding.prepare()
    tracker.select(finding.SAMPLE, (360, 260))


def select(project: Project, request: Select) -> Selected:
    mask = tracker.select(_image(project, request.frame), *request.clicks).mask
    return Selected(mask.box, _path(mask))


@lru_cache(maxsize=2)  # further clicks come on the same frame
def _image(project: Project, frame: int) -> Image:
    return reading.image(project, frame)


def _path(mask: Mask) -> str:
    rings, _ = cv2.findContours(mask.bits().astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    centre = (mask.left + 0.5, mask.top + 0.5)  # of the first pixel
    corners = (cv2.approxPolyDP(ring, 0.7, closed=True)[:, 0] + centre for ring in rings)
    return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in ring) + "Z" for ring in corners)
