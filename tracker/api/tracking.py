"""Tracking a whole clip."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tracker.analysis.events import with_events
from tracker.api.checks import check_whole_numbers, checked_span, checked_target
from tracker.api.detectors import OwnDetector, choose
from tracker.api.result import Result
from tracker.api.running import Run
from tracker.arguments import checked
from tracker.boxes import BoxLike
from tracker.detection.protocol import STRONG
from tracker.files import PathLike
from tracker.methods.recipe import Classes
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD
from tracker.results import Detection, Finding, OnProgress, Target
from tracker.styles import Style
from tracker.video.reading import ClipLike, open_clip


@checked
def track(
    clip: ClipLike,
    box: BoxLike | None = None,
    *,
    frame: int | None = None,
    targets: Iterable[Target | BoxLike] = (),
    auto: str | None = None,
    detector: OwnDetector | None = None,
    detections: PathLike | None = None,
    method: str = DEFAULT_METHOD,
    classes: Classes = DEFAULT_CLASSES,
    effort: str = DEFAULT_EFFORT,
    settings: Mapping[str, object] | None = None,
    start: int = 0,
    stop: int | None = None,
    most_targets: int | None = None,
    look: str | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    """Follow and name things through the frames from `start` up to `stop`.

    `box`, and each plain box among `targets`, is x, y, w, h on `frame` (by default, on `start`).
    `auto` is "detect" or "motion", and adds what it finds, up to `most_targets` at a time.
    A `detector` (a YOLO model's file, or a function) or stored `detections` replace the shipped detector.
    With no box and no target, it detects.
    """
    check_whole_numbers(1, most_targets=most_targets)
    style = Style().changed(look=look)
    source = open_clip(clip)
    span = checked_span(source, start, stop)
    given = [*([] if box is None else [box]), *targets]
    drawn = [checked_target(one, start if frame is None else frame, source, span) for one in given]
    is_own = detector is not None or detections is not None
    finding = Finding(
        "detect" if auto is None else auto, most_targets and int(most_targets), is_own, style.hides
    )
    finds = auto is not None or is_own or not drawn
    run = Run(method, classes, effort, settings or {}, finding if finds else None, detector, detections)
    record, recipe = run.over(source, span, drawn, on_progress, must_find=True)
    return Result(with_events(replace(record, style=style)), source, recipe, detector, detections)


@checked
def detect(
    clip: ClipLike,
    frame: int = 0,
    *,
    method: str = DEFAULT_METHOD,
    classes: Classes = DEFAULT_CLASSES,
    detector: OwnDetector | None = None,
) -> list[Detection]:
    """Objects of the chosen classes on one frame, best first."""
    check_whole_numbers(0, frame=frame)
    _, chosen = choose(method, classes, "best", None, None, detector)  # one frame can afford the best
    found = chosen.detect(open_clip(clip).image(frame), 0) or []
    return sorted((one for one in found if one.score >= STRONG), key=lambda one: -one.score)
