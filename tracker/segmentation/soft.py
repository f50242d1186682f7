"""A mask before it is decided: a coarse grid of logits, stretched over a part of the frame."""

import math
from typing import NamedTuple, Self, cast

import cv2
import numpy as np

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import Floats

SURE = 8.0  # the logit of a pixel that is beyond doubt
SPECK = 0.02  # of the summed logits of a mask's greatest piece


class SoftMask(NamedTuple):
    region: Box
    logits: Floats

    @classmethod
    def of(cls, mask: Mask) -> Self:
        return cls(mask.box, np.where(mask.bits(), np.float32(SURE), np.float32(-SURE)))

    @property
    def box(self) -> Box:
        """The object's bounds, to within a logit. It has no area if there is no object."""
        rows, columns = self.logits.shape
        bounds = Box(*cv2.boundingRect((self.logits > 0).view(np.uint8)))
        return bounds.scaled(self.region.w / columns, self.region.h / rows).moved(*self.region[:2])

    def over(self, region: Box, size: tuple[int, int]) -> Floats:
        """Its logits over another region, as a grid of `size` (width, height)."""
        part = self._on_grid(region)
        step_x, step_y = part.w / size[0], part.h / size[1]
        # One more logit all round, so that an object at the frame's edge reaches it.
        to_grid = np.array([[step_x, 0, part.x + (step_x + 1) / 2], [0, step_y, part.y + (step_y + 1) / 2]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        padded = np.pad(self.logits, 1, "edge")
        return cast(Floats, cv2.warpAffine(padded, to_grid, size, flags=flags, borderValue=(-SURE,)))

    def within(self, box: Box) -> Self:
        """With nothing outside the box."""
        rows, columns = self.logits.shape
        left, top, right, bottom = map(round, self._on_grid(box).clipped(columns, rows).corners)
        logits = np.minimum(self.logits, -SURE)
        logits[top:bottom, left:right] = self.logits[top:bottom, left:right]
        return self._replace(logits=logits)

    def without_specks(self) -> Self:
        """A speck has little area, little certainty or both. Remembered, it would grow."""
        _, pieces = cv2.connectedComponents((self.logits > 0).view(np.uint8))
        weights = np.bincount(pieces.ravel(), self.logits.clip(0, SURE).ravel())
        is_speck = (weights < SPECK * weights.max())[pieces] & (pieces > 0)
        return self._replace(logits=np.where(is_speck, -self.logits, self.logits))

    def in_pixels(self, frame: Box) -> Self:
        """With one logit for each whole pixel of the frame, and none far from the object."""
        box, (rows, columns) = self.box, self.logits.shape
        near = box.resized(box.w + 2 * self.region.w / columns, box.h + 2 * self.region.h / rows)
        left, top, right, bottom = near.intersection(self.region).intersection(frame).corners
        region = Box.from_corners(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
        size = int(region.w), int(region.h)
        if not box.area or not region.area:
            return type(self)(Box(0, 0, 1, 1), np.full((1, 1), -SURE, np.float32))
        return type(self)(region, self.over(region, size))

    def decided(self) -> Mask:
        """It must be `in_pixels`."""
        return Mask.of(self.logits > 0, int(self.region.x), int(self.region.y))

    def _on_grid(self, box: Box) -> Box:
        """A part of the frame, measured in logits."""
        rows, columns = self.logits.shape
        return box.moved(-self.region.x, -self.region.y).scaled(columns / self.region.w, rows / self.region.h)
