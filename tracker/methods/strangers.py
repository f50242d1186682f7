"""Refusing a look-alike where the target was not expected.

The only dog in a field can be taken back on a weak match, and one of many people in dark coats cannot.
Whatever else resembled the target while the target was in sight was surely a stranger. So a frame from
that time, with the target painted out, teaches the locator what it must refuse.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from tracker.boxes import Box
from tracker.features.crops import painted_out
from tracker.methods.protocol import Locator, Proposal
from tracker.methods.sweep import Sweep
from tracker.results import Image

Leads = Callable[[Image], Iterable[Box]]

LEAST_IDENTITY, CERTAIN_IDENTITY, CERTAIN_CONFIDENCE = 0.002, 0.98, 0.85
WORTH_LEARNING, LOOK_ALIKE = 0.02, 0.2  # confidences in another thing
GUESSES = 6
FRESH_SIGHTINGS = 100  # after so many, the scene is surveyed again


class Doubt(NamedTuple):
    """That the target is at some place. The shares run from 0 to 1."""

    surprise: float  # how far that is from where it was expected
    suspicion: float  # how easily a look-alike could be there instead
    is_far_fetched: bool = False  # it could hardly have got there


class Strangers:
    def __init__(self, locator: Locator, frame: Image, box: Box, level: float) -> None:
        """A suspect needs that `level` of confidence from a locator that knows the look-alikes."""
        self._locator, self._level = locator, level
        self.last_sure = frame, box
        self._others: Sequence[Box] = ()
        self._is_crowded, self._sightings = False, FRESH_SIGHTINGS

    def saw_target(self, frame: Image, box: Box, others: Sequence[Box]) -> None:
        self.last_sure, self._others = (frame, box), others
        self._sightings += 1

    def may_be(self, frame: Image, proposal: Proposal, doubt: Doubt, its_kind: Leads) -> bool:
        is_certain = proposal.identity >= doubt.suspicion * CERTAIN_IDENTITY
        if is_certain and not (doubt.is_far_fetched and proposal.shun):
            return False
        if proposal.identity < doubt.suspicion * LEAST_IDENTITY:
            return True
        if self._sightings >= FRESH_SIGHTINGS:
            self._survey(*self.last_sure, its_kind)
        if self._is_crowded and doubt.is_far_fetched:
            return not (is_certain and self._holds_up(frame, proposal.box, CERTAIN_CONFIDENCE))
        return not self._holds_up(frame, proposal.box, doubt.suspicion * self._level)

    def _holds_up(self, frame: Image, box: Box, level: float) -> bool:
        """On a second look, with the look-alikes known."""
        again = self._locator.search(frame, box, None)
        return again.box.iou(box) > 0.3 and again.confidence >= level

    def _survey(self, frame: Image, box: Box, its_kind: Leads) -> None:
        self._sightings = 0
        without, sweep = painted_out(frame, box), Sweep(frame, box, self._locator.reach)
        leads = (lead for lead in chain(self._others, its_kind(frame)) if lead.iou(box) < 0.3)
        met: list[Box] = []
        for guess in chain([box], leads, (sweep.guess(without) for _ in range(GUESSES))):
            if any(guess.iou(one) > 0.3 for one in met):
                continue
            found = self._locator.search(without, guess, None)
            if found.shun and found.confidence > WORTH_LEARNING and all(found.box.iou(x) < 0.5 for x in met):
                found.shun()
                met.append(found.box)
                self._is_crowded |= found.confidence > LOOK_ALIKE and found.box.iou(box) < 0.1
