"""Carrying one object's mask from frame to frame, by SAM 2's memory, in a crop that moves with the object."""

from collections import deque

import numpy as np

from tracker.boxes import TOUCHING, Box
from tracker.network import sam
from tracker.results import Floats, Image
from tracker.segmentation.soft import SURE, SoftMask
from tracker.segmentation.views import Reading, View

RECENT_POINTERS = 8
HARDNESS = 2  # of a remembered mask. Softer, a doubt grows into a leak; harder, a hole never heals.
MOSTLY = 0.5  # of a mask's bounds must be inside the tracker's box
SLACK = 0.1  # of a box's side, by which a mask that it prompts may overflow it
AGREEMENT = 0.3  # the weight of a mask's IoU with the tracker's box, beside the IoU that the network expects


class Propagator:
    """It remembers how the object looked at first, and when it was last seen.

    Given a user's `mask`, it takes the best of what it recalls and what the tracker's box prompts.
    Without one the boxes are a detector's, and each is a prompt.
    """

    def __init__(self, image: Image, box: Box, mask: SoftMask | None, side: int) -> None:
        self._side, self._trusts_boxes = side, mask is None
        view = View.round(mask.box.hull(box) if mask and mask.box.area else box, image, side)
        prompted = view.ask(box)[sam.CLEAR]
        self.first = mask or prompted.mask
        self._memories = [self._memory(view, self.first)]
        self._first_pointer = prompted.pointer
        self._pointers: deque[Floats] = deque(maxlen=RECENT_POINTERS)
        self._last: tuple[Box, Box] | None = None  # the mask's bounds, and the tracker's box

    def outline(self, image: Image, box: Box, is_back: bool) -> SoftMask:
        """On a later frame, where the tracker has the object in `box`. `is_back` says that it was hidden."""
        expected = None
        if self._last and not is_back:
            bounds, earlier = self._last
            moved = bounds.moved(*np.subtract(box.centre, earlier.centre))
            expected = moved if moved.iou(bounds) > TOUCHING else moved.hull(bounds)  # a leap may be an error
        view, (mask, _, pointer) = self._look(image, box, expected)
        if mask.box.area:
            self._memories[1:] = [self._memory(view, mask)]
            self._pointers.appendleft(pointer)
            self._last = mask.box, box
        return mask

    def check(self, image: Image, box: Box, expected: Box) -> SoftMask:
        """On a frame that it has passed. It remembers nothing of it."""
        return self._look(image, box, expected)[1].mask

    def _memory(self, view: View, mask: SoftMask) -> Floats:
        logits = mask.over(view.region, (self._side, self._side)).clip(-SURE, SURE)
        return sam.memorise(view.features, 1 / (1 + np.exp(-HARDNESS * logits)))

    def _look(self, image: Image, box: Box, expected: Box | None) -> tuple[View, Reading]:
        """The crop holds both the box and the expected mask, since either can be on the wrong thing."""
        shown = box.hull(expected) if expected and expected.area and not self._trusts_boxes else box
        view = View.round(shown, image, self._side)
        pointers = [self._first_pointer, *self._pointers]
        view = view._replace(features=sam.recall(view.features, self._memories, pointers))
        prompted = view.ask(box)[sam.CLEAR]
        readings = [prompted._replace(mask=prompted.mask.within(box.padded(SLACK)))]
        if not self._trusts_boxes:
            # A mask that has leaked onto the background would be remembered, and leak further.
            readings += [one for one in view.ask()[sam.VAGUE] if one.mask.box.share_inside(box) > MOSTLY]

        def merit(reading: Reading) -> float:
            return reading.iou + AGREEMENT * reading.mask.box.iou(box)

        return view, max(readings, key=merit)
