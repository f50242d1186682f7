"""Selecting an object by clicking on it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from tracker.api.checks import check_whole_numbers
from tracker.arguments import checked
from tracker.boxes import Box
from tracker.errors import NothingFoundError, OptionError
from tracker.masks import Mask
from tracker.results import Click, Keyframe, Target
from tracker.segmentation.prompts import clicked
from tracker.video.reading import ClipLike, open_clip

MOST_CLICKS = 32


@dataclass(frozen=True, slots=True)
class Selection(Target):
    """A target, with its mask on the frame where it was clicked."""

    mask: Mask = field(default_factory=Mask)


@checked
def select(clip: ClipLike, *points: Collection[float], frame: int = 0) -> Selection:
    """The object under a point, x, y. Each further point adds a part; `Click(x, y, False)` takes one away."""
    check_whole_numbers(0, frame=frame)
    source = open_clip(clip)
    whole = Box(0, 0, source.width, source.height)
    clicks = tuple(_click(point, whole) for point in points)
    if not any(click.is_on for click in clicks) or len(clicks) > MOST_CLICKS:
        raise OptionError(f"give at least one point on the object, and at most {MOST_CLICKS} points")
    mask = clicked(source.image(frame), clicks).in_pixels(whole).decided()
    if not mask:
        raise NothingFoundError(f"found no object at {clicks[0].x:g},{clicks[0].y:g}; draw a box instead")
    return Selection((Keyframe(int(frame), mask.box, clicks),), mask=mask)


def _click(point: Collection[float], whole: Box) -> Click:
    if len(point) != 2 and not isinstance(point, Click):
        raise OptionError(f"a point is two numbers, x,y; got {point!r}")
    x, y, *is_on = map(float, point)
    if not (0 <= x <= whole.w and 0 <= y <= whole.h):
        raise OptionError(f"the point {x:g},{y:g} is outside the {whole.w} x {whole.h} frame")
    return Click(x, y, all(is_on))
