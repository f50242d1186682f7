"""Keeping every detection for the blur, whatever the tracker makes of it."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.detection.protocol import Detector
from tracker.detection.thorough import ThoroughDetector
from tracker.results import Detection, Image
from tracker.tracking.steps import Timer


class Sightings(NamedTuple):
    now: Sequence[Detection]
    before_cut: Sequence[Detection] | None  # on the frame before, if this one starts other footage


class Watch:
    """It runs the lookouts, and has every detector see the first and the last frame of each shot."""

    def __init__(self, detector: ThoroughDetector) -> None:
        self._detector = detector
        self._timers = {lookout: Timer(lookout.interval or 0) for lookout in detector.lookouts}
        self._before: tuple[Image, float] | None = None
        self._idle: list[Detector] = []  # those that did not see the frame before

    def update(self, image: Image, time: float, found: list[Detection] | None, is_cut: bool) -> Sightings:
        """`found` is what the tracker's own detector gave, if it ran."""
        before_cut = _detections(self._idle, *self._before) if is_cut and self._before else None
        due = [lookout for lookout, timer in self._timers.items() if timer.rings(time) or is_cut]
        self._before, self._idle = (image, time), [x for x in self._timers if x not in due]
        if found is None:
            self._idle.append(self._detector)
        if time == self._detector.last_time:
            due += self._idle
        return Sightings([*(found or ()), *_detections(due, image, time)], before_cut)


def _detections(detectors: Sequence[Detector], image: Image, time: float) -> list[Detection]:
    return [one for detector in detectors for one in detector.detect(image, time) or ()]
