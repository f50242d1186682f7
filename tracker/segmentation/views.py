"""A part of a frame, as the network sees it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.network import sam
from tracker.results import Click, Floats, Image
from tracker.segmentation.soft import SoftMask

MARGIN = 0.15  # round the object, in its sides
LEAST_SHARE = 0.15  # of the frame's shorter side, since a tiny object is made out by its surroundings


class Reading(NamedTuple):
    """One of the masks that a prompt may mean."""

    mask: SoftMask
    iou: float  # that the network expects
    pointer: Floats


class View(NamedTuple):
    region: Box
    features: sam.Features

    @classmethod
    def round(cls, box: Box, image: Image, side: int) -> Self:
        """Stretched to a square of `side` pixels, so that the object gets as many cells as it can."""
        height, width = image.shape[:2]
        least, padded = LEAST_SHARE * min(width, height), box.padded(MARGIN)
        region = padded.resized(max(padded.w, least), max(padded.h, least)).clipped(width, height)
        if min(region.w, region.h) < 1:
            region = Box(0, 0, width, height)
        return cls(region, sam.encode(crop(image, region, (side, side))))

    def ask(self, box: Box | None = None, clicks: Sequence[Click] = ()) -> list[Reading]:
        """With no prompt it goes by its memories, and has no reading if they say that the object is gone."""
        points = [(click.x, click.y, sam.ON if click.is_on else sam.OFF) for click in clicks]
        if box:
            points = [(*box.corners[:2], sam.TOP_LEFT), (*box.corners[2:], sam.BOTTOM_RIGHT), *points]
        left, top, width, height = self.region
        prompt = [((x - left) / width, (y - top) / height, role) for x, y, role in points]
        logits, ious, pointers, presence = sam.decode(self.features, prompt)
        masks = (SoftMask(self.region, grid).without_specks() for grid in logits)
        return list(map(Reading, masks, ious.tolist(), pointers)) if prompt or presence > 0 else []
