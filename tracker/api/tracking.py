"""Tracking a whole clip."""

from collections.abc import Iterable, Mapping

from tracker.analysis.events import with_events
from tracker.api.checks import check_whole_numbers, checked_span, checked_target
from tracker.api.detectors import OwnDetector, choose
from tracker.api.fingerprint import fingerprint
from tracker.api.result import Result
from tracker.arguments import checked
from tracker.boxes import BoxLike
from tracker.detection.protocol import STRONG
from tracker.errors import NothingFoundError
from tracker.files import PathLike
from tracker.methods.recipe import Classes
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD
from tracker.refinement.following import follow
from tracker.results import Detection, OnProgress, Record, Target
from tracker.styles import Style
from tracker.tracking.multi import MultiTracker
from tracker.video.reading import open_clip


@checked
def track(
    clip: PathLike,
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
    recipe, chosen = choose(
        method, classes, effort, settings, auto, detector, detections, (source, span), thorough=style.hides
    )
    finds = bool(auto or detector or detections or not drawn)
    # A drawn hand, too, is held to its patch of skin.
    finding = MultiTracker(recipe, chosen, most_targets if finds else 0) if finds or chosen.is_exact else None
    tracks, glimpses, span = follow(source, span, recipe, drawn, finding, on_progress)
    if not tracks and not (style.hides and glimpses):
        raise NothingFoundError(
            chosen.warning or f"found nothing to follow in {source.path.name}; draw a box instead"
        )
    record = Record(
        clip_name=source.name,
        clip_frames=len(source),
        width=source.width,
        height=source.height,
        start=span.start,
        times=source.times[span.start : span.stop],
        method=method,
        classes=recipe.class_set.name,
        effort=effort,
        tracks=tuple(tracks),
        warnings=tuple(filter(None, (source.damage, *(finding.warnings if finding else ())))),
        fingerprint=fingerprint(source, span),
        glimpses=glimpses,
        style=style,
    )
    return Result(with_events(record), source, recipe)


@checked
def detect(
    clip: PathLike,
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
