"""Tracking frame by frame, seeing only the past."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any

from numpy.typing import ArrayLike

from tracker.api.checks import check_whole_numbers
from tracker.api.detectors import OwnDetector, choose
from tracker.arguments import UNCHECKED, checked
from tracker.boxes import Box, BoxLike, visible_box
from tracker.detection.foreign import of_classes, read_detections
from tracker.errors import OptionError
from tracker.files import ASSETS
from tracker.methods.recipe import Classes, Recipe
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD
from tracker.results import Image, Observation, TrackedObject
from tracker.tracking.multi import MultiTracker
from tracker.tracking.single import SingleTracker
from tracker.video.arrays import as_bgr, check_rate, check_same_size
from tracker.video.clip import DEFAULT_RATE
from tracker.video.reading import open_clip

Pixels = Annotated[ArrayLike, UNCHECKED]


class Feed:
    """Checks the frames that a program hands in, and keeps their time."""

    def __init__(self, rate: float) -> None:
        check_rate(rate)
        self.rate = rate
        self._shape: tuple[int, ...] | None = None
        self._time: float | None = None

    def take(self, frame: Pixels, time: float | None) -> tuple[Image, float]:
        image = as_bgr(frame)
        check_same_size(image, self._shape or image.shape)
        if time is None:
            time = 0.0 if self._time is None else self._time + 1 / self.rate
        elif not math.isfinite(time) or (self._time is not None and time <= self._time):
            raise OptionError(f"time is in seconds, and must rise from frame to frame; got {time!r}")
        self._shape, self._time = image.shape, float(time)
        return image, self._time


@checked
class LiveTracker:
    """One target. Frames are uint8 arrays of one size: BGR, BGRA or grey."""

    def __init__(self, recipe: Recipe, rate: float) -> None:
        self._recipe, self._feed = recipe, Feed(rate)
        self._single: SingleTracker | None = None

    def init(self, frame: Pixels, box: BoxLike, time: float | None = None) -> Observation:
        feed = Feed(self._feed.rate)
        image, time = feed.take(frame, time)
        self._single = SingleTracker(self._recipe, image, _visible(box, image), time)
        self._feed = feed
        return self._single.step.seen

    def update(self, frame: Pixels, time: float | None = None) -> Observation:
        if self._single is None:
            raise OptionError("call init(frame, box) before update(frame)")
        return self._single.update(*self._feed.take(frame, time)).seen


@checked
class LiveMultiTracker:
    """Every object that comes into view. Its memory does not grow with the stream's length."""

    def __init__(self, recipe: Recipe, multi: MultiTracker, rate: float) -> None:
        self._recipe, self._multi, self._feed = recipe, multi, Feed(rate)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._multi.warnings

    def update(
        self, frame: Pixels, time: float | None = None, detections: Any = None, boxes: Iterable[BoxLike] = ()
    ) -> list[TrackedObject]:
        """What is followed on this frame. `boxes` are drawn targets, to follow from now on.

        Once it has been given `detections` it runs no detector itself; later frames may come without any.
        """
        given = (
            None if detections is None else of_classes(read_detections(detections), self._recipe.class_set)
        )
        image, time = self._feed.take(frame, time)
        for box in [_visible(box, image) for box in boxes]:
            self._multi.add(box)
        if given is not None:
            self._multi.detector = None
        steps = self._multi.update(image, time, given).steps
        return [TrackedObject.of(key, steps[key].seen) for key in sorted(steps) if not steps[key].is_doubtful]

    def drop(self, track_id: int) -> None:
        """Stop following a target. A drawn one is otherwise searched for as long as the stream lasts."""
        self._multi.remove(track_id)


@checked
def create(
    method: str = DEFAULT_METHOD,
    *,
    classes: Classes = DEFAULT_CLASSES,
    effort: str = DEFAULT_EFFORT,
    settings: Mapping[str, object] | None = None,
    rate: float = DEFAULT_RATE,
) -> LiveTracker:
    """Frames that come without a time are taken to come at `rate` a second."""
    return LiveTracker(Recipe.choose(method, classes, effort, settings), rate)


@checked
def create_multi(
    method: str = DEFAULT_METHOD,
    *,
    classes: Classes = DEFAULT_CLASSES,
    auto: str = "detect",
    detector: OwnDetector | None = None,
    effort: str = DEFAULT_EFFORT,
    settings: Mapping[str, object] | None = None,
    most_targets: int | None = None,
    rate: float = DEFAULT_RATE,
) -> LiveMultiTracker:
    """The arguments are those of `track` and of `create`."""
    check_whole_numbers(1, most_targets=most_targets)
    recipe, chosen = choose(method, classes, effort, settings, auto, detector)
    return LiveMultiTracker(recipe, MultiTracker(recipe, chosen, most_targets), rate)


def _visible(box: BoxLike, image: Image) -> Box:
    return visible_box(box, image.shape[1], image.shape[0])


@checked
@cache
def warm_up(method: str = DEFAULT_METHOD) -> None:
    """Load a method's models and compile its kernels now, so that the first real clip does not wait."""
    live = create(method)
    first, *rest = (frame.bgr() for frame in open_clip(ASSETS / "examples/pedestrians.mp4").frames(0, 6))
    live.init(first, (252, 218, 34, 90))
    for image in rest:
        live.update(image)
