"""Checking the arguments of the public calls."""

import math
from collections.abc import Collection
from numbers import Integral

from tracker.arguments import check_type
from tracker.boxes import BoxLike, visible_box
from tracker.errors import OptionError
from tracker.results import Click, Keyframe, Stretch, Target
from tracker.text import one_line
from tracker.video.clip import Clip

LONGEST_NAME = 200


def check_whole_numbers(least: int, **arguments: int | None) -> None:
    """An argument that is None was not given."""
    for name, value in arguments.items():
        if value is not None and value < least:
            raise OptionError(f"{name} must be a whole number, {least} or more; got {value!r}")


def checked_span(clip: Clip, start: int, stop: int | None) -> range:
    check_whole_numbers(0, start=start, stop=stop)
    span = range(start, len(clip) if stop is None else min(stop, len(clip)))
    if not span:
        raise OptionError(
            f"start={start} and stop={stop} leave no frames; the clip's are 0 to {len(clip) - 1}"
        )
    return span


def checked_stretch(start: int, stop: int | None, frames: range) -> Stretch:
    """It must hold some of these `frames`."""
    check_whole_numbers(0, start=start, stop=stop)
    stretch = Stretch(int(start), None if stop is None else int(stop))
    if not stretch.of(frames):
        raise OptionError(f"give some of the frames {frames.start} to {frames[-1]}")
    return stretch


def checked_target(given: Target | BoxLike, frame: int, clip: Clip, span: range) -> Target:
    """With its keyframes in order. A plain box is taken to be on `frame`."""
    if not isinstance(given, Target):
        return Target((checked_keyframe(frame, given, clip, span),))
    check_type("a target's keyframes", given.keyframes, Collection[Keyframe])
    check_type("a target's name", given.name, str)
    keyframes = {x.frame: checked_keyframe(x.frame, x.box, clip, span, x.clicks) for x in given.keyframes}
    if len(keyframes) < max(1, len(given.keyframes)):
        raise OptionError("a target needs at least one keyframe, and at most one on each frame")
    return Target(tuple(keyframes[number] for number in sorted(keyframes)), checked_name(given.name))


def checked_keyframe(
    frame: int, box: BoxLike, clip: Clip, span: range, clicks: Collection[Click] = ()
) -> Keyframe:
    if not isinstance(frame, Integral) or frame not in span:
        raise OptionError(f"a box is on frame {frame}, but the frames are {span.start} to {span[-1]}")
    check_type("a keyframe's clicks", clicks, Collection[Click])
    return Keyframe(int(frame), visible_box(box, clip.width, clip.height), tuple(map(_checked_click, clicks)))


def _checked_click(click: Click) -> Click:
    check_type("a click's x and y", click[:2], Collection[float])
    if not all(map(math.isfinite, click[:2])):
        raise OptionError(f"a click needs finite numbers; got {click.x},{click.y}")
    return Click(float(click.x), float(click.y), bool(click.is_on))


def checked_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise OptionError(f"a name or a label has at most {LONGEST_NAME} characters; got {len(name)}")
    return one_line(name)
