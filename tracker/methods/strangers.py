"""Refusing a look-alike where the target was not expected.

How much identity to ask depends on the scene. The only dog in a field can be taken back on a weak match,
and one of many people in dark coats cannot. Whatever else resembled the target while the target was in
sight was surely a stranger, so a frame from that time tells which kind of scene this is.
"""

from collections.abc import Callable, Iterable
from itertools import chain

from tracker.boxes import Box
from tracker.methods.protocol import Locator, Proposal
from tracker.methods.sweep import Sweep
from tracker.results import Image

Leads = Callable[[Image], Iterable[Box]]

IDENTITY_ALONE, IDENTITY_IN_A_CROWD = 0.002, 0.98
LOOK_ALIKE = 0.2  # the confidence that makes another thing one
GUESSES = 6
FRESH_SIGHTINGS = 100  # after so many, a scene without look-alikes is searched again


class Strangers:
    def __init__(self, locator: Locator, frame: Image, box: Box) -> None:
        self._locator = locator
        self.last_sure = frame, box
        self._is_crowded, self._sightings = False, FRESH_SIGHTINGS

    def saw_target(self, frame: Image, box: Box) -> None:
        self.last_sure = frame, box
        self._sightings += 1

    def may_be(self, proposal: Proposal, suspicion: float, its_kind: Leads) -> bool:
        if proposal.identity < suspicion * IDENTITY_ALONE:
            return True
        return proposal.identity < suspicion * IDENTITY_IN_A_CROWD and self._has_look_alikes(its_kind)

    def _has_look_alikes(self, its_kind: Leads) -> bool:
        if not self._is_crowded and self._sightings >= FRESH_SIGHTINGS:
            frame, box = self.last_sure
            sweep = Sweep(frame, box, self._locator.reach)
            guesses = chain((sweep.guess(frame) for _ in range(GUESSES)), its_kind(frame))
            seen = (self._locator.search(frame, guess, None) for guess in guesses if guess.iou(box) < 0.3)
            self._is_crowded = any(one.confidence > LOOK_ALIKE and one.box.iou(box) < 0.1 for one in seen)
            self._sightings = 0
        return self._is_crowded
