"""Starting a track for each object that a spotter proposes, and ending it when the object goes."""

from collections.abc import Iterator, Sequence

from tracker.results import Image
from tracker.scene.legs import Leg
from tracker.scene.spotters import Spotter
from tracker.video.frame import Frame


class Arrivals:
    def __init__(self, spotter: Spotter, span: range, rate: float, first_id: int, most: int | None) -> None:
        self.spotter, self._span, self._rate, self._first_id, self._most = spotter, span, rate, first_id, most
        self._legs: list[Leg] = []

    def __call__(self, frame: Frame, image: Image, legs: Sequence[Leg]) -> Iterator[Leg]:
        for one in self.spotter.spot(frame.time, image) or ():
            if one.score > 0.5 and all(not leg.seen.box or leg.seen.box.iou(one.box) < 0.2 for leg in legs):
                frames = range(frame.number, self._span.stop)
                self._legs.append(
                    Leg(self._first_id + len(self._legs), one.box, frames, patience=20, leads=())
                )
                yield self._legs[-1]

    def kept(self, span: range) -> Iterator[tuple[Leg, Leg]]:
        for leg in self._legs:
            start = leg.frames[0]
            yield (
                leg,
                Leg(leg.track_id, leg.box, range(start, max(span.start, start - 10) - 1, -1), patience=1),
            )
