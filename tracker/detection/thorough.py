"""Detecting for the blur, where one who is missed is shown."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.covers import HEAD, PERSON, head_of
from tracker.detection.detr import Detr
from tracker.detection.faces import find_faces
from tracker.detection.protocol import Detector
from tracker.results import Detection, Image

OBJECT_SECONDS, FACE_SECONDS = 0.27, 0.08  # the longest times between detections of what is tracked


class FaceLookout(Detector):
    """For people of whom too little shows for DETR."""

    interval = OBJECT_SECONDS

    def detect(self, image: Image, time: float) -> list[Detection]:
        return find_faces(image)


class PersonLookout(Detector):
    interval = OBJECT_SECONDS

    def detect(self, image: Image, time: float) -> list[Detection]:
        return Detr().find(image, [PERSON])


class HeadLookout(PersonLookout):
    """For heads that are turned away, bowed or too small to be found as faces."""

    interval = 0.4

    def detect(self, image: Image, time: float) -> list[Detection]:
        return [replace(one, box=head_of(one.box), label=HEAD) for one in super().detect(image, time)]


class ThoroughDetector(Detector):
    """Another detector, with lookouts whose detections are covered but not tracked."""

    def __init__(
        self, detector: Detector, interval: float, lookouts: Sequence[Detector], last_time: float | None
    ) -> None:
        """`last_time` is that of the last frame, where someone may only just have come in."""
        self._detector, self.interval, self.lookouts, self.last_time = detector, interval, lookouts, last_time
        self.gives_blobs, self.is_exact = detector.gives_blobs, detector.is_exact

    def detect(self, image: Image, time: float) -> list[Detection] | None:
        return self._detector.detect(image, time)

    @property
    def warning(self) -> str | None:
        return self._detector.warning
