"""Parts of a frame, resampled so that the target has the same size in them whatever the clip's."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tracker.boxes import Box
from tracker.features.colour import Colours, histogram_table, hsv_bins
from tracker.features.crops import crop, grey
from tracker.features.salient_points import harris_corners, sift_descriptors, sift_table
from tracker.results import Floats, Image

Boxes = NDArray[np.float64]  # one x, y, w, h row per box

MOST_POINTS = 400
COLOUR_STEP = 2  # colours are read at every second pixel


class Patch:
    """An area of a frame as a small picture."""

    def __init__(self, frame: Image, area: Box, size: tuple[int, int]) -> None:
        self.area, self.picture = area, crop(frame, area, size)
        self.view = Box(0, 0, frame.shape[1], frame.shape[0])
        self._origin = np.array([area.x, area.y, 0, 0])
        self._zoom = np.array([size[0] / area.w, size[1] / area.h] * 2)

    @staticmethod
    def zoomed(frame: Image, area: Box, x_zoom: float, y_zoom: float) -> Patch:
        """At this many pixels for each of the frame's."""
        return Patch(frame, area, (max(1, round(area.w * x_zoom)), max(1, round(area.h * y_zoom))))

    def windows(self, boxes: ArrayLike) -> Boxes:
        """Boxes of the frame, in the picture's pixels."""
        return (np.asarray(boxes) - self._origin) * self._zoom

    def in_frame(self, points: NDArray) -> NDArray[np.float64]:
        return points / self._zoom[:2] + self._origin[:2]


class Region(Patch):
    """A patch with the features that the online terms share. Each is computed when first needed."""

    @cached_property
    def gradients(self) -> Floats:
        return sift_table(self.picture)

    @cached_property
    def corners(self) -> Floats:
        return harris_corners(grey(self.picture), MOST_POINTS)

    @cached_property
    def descriptors(self) -> Floats:
        return sift_descriptors(self.gradients, self.corners)

    @cached_property
    def colours(self) -> Colours:
        return hsv_bins(self.picture[::COLOUR_STEP, ::COLOUR_STEP])

    @cached_property
    def histograms(self) -> Floats:
        return histogram_table(self.colours)

    def colour_windows(self, boxes: ArrayLike) -> Boxes:
        """Boxes of the frame, in the pixels of `colours`."""
        return self.windows(boxes) / COLOUR_STEP

    def colour_slices(self, box: Box) -> tuple[slice, slice]:
        """The pixels of `colours` that are in the box and in the frame."""
        window = Box(*self.colour_windows(box.intersection(self.view)))
        left, top, right, bottom = (max(0, round(edge)) for edge in window.corners)
        return slice(top, bottom), slice(left, right)


def grown(boxes: Boxes, factor: float | NDArray) -> Boxes:
    sizes = boxes[:, 2:] * factor
    return np.concatenate([boxes[:, :2] + (boxes[:, 2:] - sizes) / 2, sizes], axis=1)
