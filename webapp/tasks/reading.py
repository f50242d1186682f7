"""Quick looks at a clip: what it is, and its frames."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tracker.errors import ClipError, OptionError
from tracker.files import whole_file
from tracker.results import Image
from tracker.video.clip import Clip
from tracker.video.scrubbing import ScrubbedFile
from webapp.errors import LimitError
from webapp.stored.projects import ClipFacts, Project
from webapp.tasks.pictures import fitted, jpeg

PREVIEW_SIDE = 1024
MOST_FRAMES = 500_000  # over four hours; the browser is sent the time of each


def prepare() -> None:
    """Nothing to load beyond this module's imports."""


def give_way() -> None:
    """Use only the time that no other process wants."""
    with suppress(AttributeError, OSError):  # as far as the system allows
        os.nice(19)
        # Linux counts a core that is merely nice as busy, and crowds a reader's threads on to the other.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def examine(project: Project, name: str, largest_side: int) -> None:
    """Check a new upload, and note its facts."""
    try:
        clip = opened(project.clip)
    except ClipError as error:
        raise ClipError(str(error).replace(project.clip.name, name)) from None
    if max(clip.width, clip.height) > largest_side:
        size = f"{clip.width} x {clip.height}"
        raise LimitError(f"{name} is {size}; shrink it to {largest_side} pixels a side or less")
    if len(clip) > MOST_FRAMES:
        raise LimitError(f"{name} has over {MOST_FRAMES:,} frames; cut out the part that you want first")
    times = tuple(round(time, 5) for time in (*clip.times, clip.duration))
    damage = clip.damage and clip.damage.replace(project.clip.name, name)
    facts = ClipFacts(name=name, width=clip.width, height=clip.height, times=times, damage=damage)
    project.facts_file.write_text(facts.model_dump_json(), encoding="utf-8")


def write_preview(project: Project, frame: int) -> None:
    _check_frame(project, frame)
    write_previews(project, range(frame, frame + 1))
    if not project.preview(frame).exists():
        raise ClipError(f"frame {frame} cannot be read: the clip is damaged there")


def write_previews(project: Project, frames: range) -> None:
    missing = [number for number in frames if not project.preview(number).exists()]
    if not missing:
        return
    clip = opened(project.clip)
    size = fitted(clip.width, clip.height, PREVIEW_SIDE)
    for frame in clip.frames(missing[0], missing[-1] + 1):
        with whole_file(project.preview(frame.number)) as scratch:
            scratch.write_bytes(jpeg(frame.bgr(size)))


def full_frame(project: Project, frame: int) -> bytes:
    return jpeg(image(project, frame))


def image(project: Project, frame: int) -> Image:
    _check_frame(project, frame)
    return opened(project.clip).image(frame)


def _check_frame(project: Project, frame: int) -> None:
    if frame >= len(opened(project.clip)):
        raise OptionError(f"the clip has no frame {frame}")


# Opening a clip reads all of its packets, which scrubbing should pay for only once.
@lru_cache(maxsize=8)
def opened(path: Path) -> Clip:
    return ScrubbedFile(path)
