"""Carrying one object's mask from frame to frame, by SAM 2's memory, in a crop that moves with the object."""

from collections import deque

import numpy as np

from tracker.boxes import TOUCHING, Box
from tracker.network import sam
from tracker.results import Floats, Image
from tracker.segmentation.soft import SURE, SoftMask
from tracker.segmentation.views import View

POINTERS = 8
MOSTLY = 0.5  # of a mask's bounds must be inside the tracker's box
AGREEMENT = 0.3  # what a mask's IoU with the tracker's box counts for, beside the IoU that the network expects


class Propagator:
    """It remembers how the object looked at first, and when it was last seen.

    Given a user's `mask`, it takes the best of what it recalls and what the tracker's box prompts.
    Without one the boxes are a detector's, and each is a prompt.
    """

    def __init__(self, image: Image, box: Box, mask: SoftMask | None, side: int) -> None:
        self._side, self._trusts_boxes = side, mask is None
        view = View.round(mask.box.hull(box) if mask and mask.box.area else box, image, side)
        answer = view.ask(box)
        self.first = mask or view.mask(answer, sam.CLEAR)
        is_on = self.first.over(view.region, (side, side)) > 0
        self._memories = [sam.memorise(view.features, is_on.astype(np.float32))]
        self._first_pointer = answer.pointers[sam.CLEAR]
        self._pointers: deque[Floats] = deque(maxlen=POINTERS)
        self._last: tuple[Box, Box] | None = None  # the mask's bounds, and the tracker's box

    def outline(self, image: Image, box: Box, is_back: bool) -> SoftMask:
        """On a later frame, where the tracker has the object in `box`. `is_back` says that it was hidden."""
        expected = None
        if self._last and not is_back:
            bounds, earlier = self._last
            moved = bounds.moved(*np.subtract(box.centre, earlier.centre))
            expected = moved if moved.iou(bounds) > TOUCHING else moved.hull(bounds)  # a leap may be an error
        view, answer, number = self._look(image, box, expected)
        mask = view.mask(answer, number)
        if mask.box.area:
            logits = mask.over(view.region, (self._side, self._side)).clip(-SURE, SURE)
            self._memories[1:] = [sam.memorise(view.features, 1 / (1 + np.exp(-logits)))]
            self._pointers.appendleft(answer.pointers[number])
            self._last = mask.box, box
        return mask

    def check(self, image: Image, box: Box, expected: Box) -> SoftMask:
        """On a frame that it has passed. It remembers nothing of it."""
        view, answer, number = self._look(image, box, expected)
        return view.mask(answer, number)

    def _look(self, image: Image, box: Box, expected: Box | None) -> tuple[View, sam.Answer, int]:
        """The crop holds both the box and the expected mask, since either can be on the wrong thing."""
        shown = box.hull(expected) if expected and expected.area and not self._trusts_boxes else box
        view = View.round(shown, image, self._side)
        pointers = [self._first_pointer, *self._pointers]
        view = view._replace(features=sam.recall(view.features, self._memories, pointers))
        choices = [(view.ask(box), sam.CLEAR)]
        if not self._trusts_boxes and (recalled := view.ask()).presence > 0:
            # A mask that has leaked onto the background would be remembered, and leak further.
            held = (x for x in sam.READINGS if view.mask(recalled, x).box.share_inside(box) > MOSTLY)
            choices += [(recalled, number) for number in held]

        def merit(choice: tuple[sam.Answer, int]) -> float:
            return choice[0].ious[choice[1]] + AGREEMENT * view.mask(*choice).box.iou(box)

        return view, *max(choices, key=merit)
