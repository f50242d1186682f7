"""Many objects at once: predict every box, detect a few times a second, and assign the detections."""

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from tracker.boxes import SAME_OBJECT, Box
from tracker.detection.protocol import STRONG, Detector
from tracker.detection.thorough import ThoroughDetector
from tracker.features.cuts import CUT, change, layout
from tracker.features.overlap import suppress
from tracker.methods.recipe import Recipe
from tracker.results import Detection, Floats, Image
from tracker.tracking.blobs import apportioned
from tracker.tracking.drawn import DrawnObject, StandIn
from tracker.tracking.filter import BOX_ERROR
from tracker.tracking.flow import Camera, Grey, camera_motion, object_motions
from tracker.tracking.found import EXACT_ERROR, WAIT_SECONDS, FoundObject, Life, Match
from tracker.tracking.management import Followed, associate, is_a_double, usable
from tracker.tracking.meetings import CLOSE_UPS, PARTING, Meetings, close_up, in_contact, reidentify
from tracker.tracking.steps import Step, Timer
from tracker.tracking.watch import Sightings, Watch

MEMORY_SECONDS = 0.2  # for so long a detector repeats its errors, so closer detections count for less
SEARCH_ERROR, SEARCH_CROWDING = 0.1, 20  # a locator takes in both of two things that touch


class Moment(NamedTuple):
    """All that was learnt of one frame."""

    steps: dict[int, Step]  # by id
    camera: Camera  # its motion since the frame before
    grey: Grey | None  # the frame as the flow saw it; None unless objects are being found
    weight: float  # of the frame's detections as fresh evidence, up to 1; 0 if the detector did not run
    sightings: Sightings | None = None  # only from a thorough detector


class MultiTracker:
    def __init__(self, recipe: Recipe, detector: Detector | None = None, most: int | None = None) -> None:
        """It starts to follow what the `detector` finds, up to `most` objects at a time."""
        self._recipe, self.detector, self._most = recipe, detector, most
        self._finds = detector is not None  # if not, it follows bystanders only while drawn targets meet
        own = detector.interval if detector else recipe.settings.find_every / CLOSE_UPS
        self._timer = Timer(recipe.settings.find_every if own is None else own)
        self._watch = Watch(detector) if isinstance(detector, ThoroughDetector) and most != 0 else None
        self._drawn: dict[int, DrawnObject] = {}
        self._found: dict[int, FoundObject] = {}  # and the stand-ins of drawn targets, under the same ids
        self._waiting: dict[int, tuple[Box, bool]] = {}
        self._ids, self._meetings = count(1), Meetings()
        self._time: float | None = None
        self._clock, self._detected_at = 0.0, -math.inf  # the clock counts up whichever way the time runs
        self._before: tuple[Grey, Floats] | None = None  # the last frame, and its layout
        self._full_at: float | None = None  # the first time that an object was left out for lack of room

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = [self.detector.warning] if self.detector and self.detector.warning else []
        if self._most and self._full_at is not None:
            warnings.append(
                f"the limit of {self._most} targets at a time was reached at {self._full_at:.1f} s, "
                "so some things were not followed"
            )
        return tuple(warnings)

    def add(self, box: Box, *, wary: bool = False) -> int:
        """Follow what is in this box on the next frame. Returns its id."""
        self._waiting[key := next(self._ids)] = box, wary
        return key

    def remove(self, key: int) -> None:
        for objects in (self._waiting, self._drawn, self._found):
            objects.pop(key, None)
        self._meetings.forget(key)

    def update(
        self, image: Image, time: float, detections: list[Detection] | None = None, taken: Sequence[Box] = ()
    ) -> Moment:
        """Time may run either way. `taken` boxes belong to targets that it does not follow itself."""
        elapsed, self._time = 0.0 if self._time is None else abs(time - self._time), time
        self._clock += elapsed
        self._view = Box(0, 0, image.shape[1], image.shape[0])
        self._finds |= detections is not None
        camera, is_cut = self._predict_found(image, elapsed)
        self._update_drawn(image, time, camera, taken)
        self._begin_meetings(image)
        if detections is None and self._timer.rings(self._clock):
            detections = self._detect(image, time)
        weight = 0.0 if detections is None else self._take(image, detections)
        self._search_for_stand_ins(image)
        steps = self._conclude(image, elapsed)
        grey = self._before[0] if self._before and self._finds else None
        sightings = self._watch.update(image, time, detections, is_cut) if self._watch else None
        return Moment(steps, camera, grey, weight, sightings)

    @property
    def _objects(self) -> list[Followed]:
        drawn = (one for one in self._drawn.values() if not one.stand_in)
        return [*drawn, *(one for one in self._found.values() if one.life is not Life.ENDED)]

    def _predict_found(self, image: Image, elapsed: float) -> tuple[Camera, bool]:
        """Returns the camera's motion, and whether this is a cut, which ends every found object."""
        needs_flow = self._finds or self._found or len(self._drawn) + len(self._waiting) > 1
        before, self._before = self._before, (Grey.of(image), layout(image)) if needs_flow else None
        if not (before and self._before):
            return Camera(), False
        if change(before[1], self._before[1]) > CUT:
            for one in self._found.values():
                one.life = Life.ENDED
            self._timer.ring_next()
            return Camera(), True
        greys = before[0], self._before[0]
        camera = camera_motion(*greys, [one.box for one in self._objects])
        seen = [one for one in self._found.values() if not one.is_missing]
        expected = [one.filter.coasted(elapsed, camera) for one in seen]
        flows = dict(zip(seen, object_motions(*greys, [one.box for one in seen], expected), strict=True))
        for one in self._found.values():
            one.predict(image, elapsed, camera, flows.get(one))
        return camera, False

    def _update_drawn(self, image: Image, time: float, camera: Camera, taken: Sequence[Box]) -> None:
        # No target may move onto another's box. The least sure moves first, so it is the one to give way.
        for one in sorted(self._drawn.values(), key=lambda x: (x.is_missing, x.step.seen.confidence)):
            others = [
                other.box for other in self._drawn.values() if other is not one and not other.is_missing
            ]
            one.update(image, time, camera, [*taken, *others])
        for key, (box, wary) in self._waiting.items():
            self._drawn[key] = DrawnObject(self._recipe, image, box, time, wary=wary)
            for other in self._found.values():
                if not isinstance(other, StandIn) and other.box.iou(box) > SAME_OBJECT:
                    other.life = Life.ENDED  # what the user drew outranks it
        self._waiting = {}

    def _begin_meetings(self, image: Image) -> None:
        if self.detector and self.detector.is_exact:  # it holds the drawn targets apart by itself
            return
        boxes = {key: one.box for key, one in self._drawn.items() if one.step.seen.box}
        for key in sorted(self._meetings.among(boxes)):
            if not (self._drawn[key].stand_in or self._drawn[key].is_missing):
                self._found[key] = self._drawn[key].begin_meeting(image, self._view)
                self._timer.ring_next()
        for key, one in self._drawn.items():
            if one.stand_in:
                one.stand_in.overlap = max(
                    (box.iou(one.box) for x, box in boxes.items() if x != key), default=0
                )

    def _detect(self, image: Image, time: float) -> list[Detection] | None:
        if self._finds:
            return self.detector.detect(image, time) if self.detector else None
        boxes = [one.box for one in self._drawn.values() if one.stand_in]
        return close_up(self._recipe, image, boxes) if boxes and not self._recipe.method.moves_found else None

    def _take(self, image: Image, detections: list[Detection]) -> float:
        """Returns their weight as evidence."""
        weight = min(1.0, (self._clock - self._detected_at) / MEMORY_SECONDS)
        self._detected_at = self._clock
        error = EXACT_ERROR if self.detector and self.detector.is_exact else BOX_ERROR / weight**0.5
        # Where only recognition can tell the classes, it names each object over time.
        detections = usable(
            detections, self._view, nameless=self._finds and self._recipe.class_set.is_recognised
        )
        if self.detector and self.detector.gives_blobs:
            detections = list(apportioned(detections, [one.box for one in self._objects]))
        for match in associate(image, self._objects, detections, error, self._view):
            self._start(match)
        reidentify([one for one in self._found.values() if one.life is not Life.ENDED])
        return weight

    def _start(self, match: Match) -> None:
        present = [one for one in self._objects if not one.is_missing]
        if is_a_double(match.detection, present):
            return
        if self._most is not None and len(present) >= self._most:
            if match.detection.score < STRONG:
                return
            doubtful = next(
                (one for one in present if isinstance(one, FoundObject) and one.is_doubtful), None
            )
            if doubtful is None:
                self._full_at = self._time if self._full_at is None else self._full_at
                return
            doubtful.life = Life.ENDED  # it makes room
        self._found[next(self._ids)] = FoundObject(self._recipe, self._view, match)

    def _search_for_stand_ins(self, image: Image) -> None:
        """Those that no detector knows. What their own locators see is pooled, as detections are."""
        searching = {key: x for key, x in self._found.items() if isinstance(x, StandIn) and x.must_search}
        if searching:
            others = [x for key, x in self._drawn.items() if not (x.is_missing or key in searching)]
            seen = usable([self._drawn[key].search(image) for key in searching], self._view)
            kept = suppress(np.array([x.box for x in seen]), np.array([x.score for x in seen]), SAME_OBJECT)
            free = [seen[x] for x in kept if not is_a_double(seen[x], others)]
            associate(image, list(searching.values()), free, SEARCH_ERROR, self._view, SEARCH_CROWDING)

    def _conclude(self, image: Image, elapsed: float) -> dict[int, Step]:
        self._found = {key: one for key, one in self._found.items() if one.life is not Life.ENDED}
        for key, one in self._drawn.items():
            if one.stand_in:
                if key in self._found:
                    one.step = one.stand_in.conclude(image, elapsed)
                if key not in self._found or self._has_parted(one.stand_in):
                    one.end_meeting(image)
                    self._found.pop(key, None)
        steps = {key: one.step for key, one in self._drawn.items()}
        if self._finds:
            return steps | {
                key: x.conclude(image, elapsed) for key, x in self._found.items() if key not in steps
            }
        if not any(one.stand_in for one in self._drawn.values()):
            self._found = {}
        return steps

    def _has_parted(self, stand_in: StandIn) -> bool:
        """It has just been seen clear of everything, or has long been missing away from the drawn targets."""
        is_long_gone = stand_in.filter.unseen > WAIT_SECONDS
        others = self._drawn.values() if is_long_gone else self._objects
        boxes = (one.box for one in others if one.filter is not stand_in.filter)
        is_clear = not any(in_contact(stand_in.box, box, PARTING) for box in boxes)
        return is_clear and (is_long_gone or not stand_in.filter.unseen)
