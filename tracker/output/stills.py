"""A record's frames as single pictures, for a data set."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import av
import numpy as np

from tracker.output.looks import Painter
from tracker.results import Image, OnProgress, Progress, Record
from tracker.styles import Style
from tracker.video.clip import Clip
from tracker.video.frame import Planes

Stills = Callable[[range], Iterator[tuple[int, Image]]]  # those frames, each with its number


def stills(record: Record, clip: Clip, style: Style, on_progress: OnProgress | None) -> Stills:
    """The blur is kept, since it hides someone. No other look belongs in a data set."""
    width, height = record.width, record.height
    style = replace(style, gauges=False)
    paint = Painter(record, style, (width + width % 2, height + height % 2)) if style.hides else None

    def pictures(wanted: range) -> Iterator[tuple[int, Image]]:
        chosen = (frame for frame in clip.frames(wanted.start, wanted[-1] + 1) if frame.number in wanted)
        for done, frame in enumerate(chosen, 1):
            yield frame.number, _bgr(paint(frame), width, height) if paint else frame.bgr()
            if on_progress:
                on_progress(Progress("exporting", done, len(wanted)))

    return pictures


def _bgr(planes: Planes, width: int, height: int) -> Image:
    samples = np.concatenate([planes.y, planes.u, planes.v], axis=None)
    picture = av.VideoFrame.from_ndarray(samples.reshape(-1, planes.y.shape[1]), "yuv420p")
    picture.colorspace = planes.colours[0]
    return np.asarray(picture.reformat(width, height, "bgr24").to_ndarray(), np.uint8)
