"""Drawing records on their clip and encoding the result."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from tracker.errors import ClipError, OutputError
from tracker.files import PathLike, whole_file
from tracker.output.canvas import Canvas
from tracker.output.looks import Painter
from tracker.output.palette import WHITE
from tracker.results import OnProgress, Progress, Record
from tracker.styles import Style
from tracker.video.clip import Clip
from tracker.video.frame import Frame, Planes
from tracker.video.reading import read_ahead
from tracker.video.writing import write_gif, write_mp4

WRITERS = {".mp4": write_mp4, ".m4v": write_mp4, ".mov": write_mp4, ".gif": write_gif}
GIF_LINES, GIF_RATE = 270, 12.5
SIDE_BY_SIDE_LINES = 480


def check_video_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in WRITERS:
        raise OutputError(f"cannot write a video as {Path(path).name}; end its name with .mp4 or .gif")


def render(
    record: Record,
    clip: Clip,
    path: PathLike,
    style: Style,
    lines: int | None,
    on_progress: OnProgress | None,
) -> None:
    painter = Painter(record, style, _fitted(record, lines or (GIF_LINES if _is_gif(path) else None)))
    _write(path, clip, record.frames, painter, on_progress)


def render_side_by_side(
    titled: Sequence[tuple[str, Record]], clip: Clip, path: PathLike, on_progress: OnProgress | None
) -> None:
    size = _fitted(titled[0][1], GIF_LINES if _is_gif(path) else SIDE_BY_SIDE_LINES)
    painters = [(title, Painter(record, Style(), size)) for title, record in titled]

    def paint(frame: Frame) -> Planes:
        panels = []
        for title, painter in painters:
            canvas = Canvas(painter(frame))
            canvas.chip(title, canvas.font_size / 2, 2 * canvas.font_size, WHITE, dark=True)
            panels.append(canvas.planes)
        y, u, v = (np.hstack(planes) for planes in zip(*((p.y, p.u, p.v) for p in panels), strict=True))
        return Planes(y, u, v, panels[0].colours)

    _write(path, clip, titled[0][1].frames, paint, on_progress)


def _fitted(record: Record, lines: int | None) -> tuple[int, int]:
    """An even size that fits a 16:9 screen of so many lines, turned either way."""
    short, long = sorted((record.width, record.height))
    scale = min(1, lines / short, lines * 16 / 9 / long) if lines else 1
    return max(2, round(record.width * scale) // 2 * 2), max(2, round(record.height * scale) // 2 * 2)


def _is_gif(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gif"


def _write(
    path: PathLike, clip: Clip, span: range, paint: Callable[[Frame], Planes], on_progress: OnProgress | None
) -> None:
    check_video_name(path)
    frames = _all_frames(clip, span)

    def pictures() -> Generator[tuple[int, Planes], None, None]:
        with closing(read_ahead(_thinned(frames) if _is_gif(path) else frames, paint)) as painted:
            for frame, planes in painted:
                yield frame.number, planes
                if on_progress:
                    on_progress(Progress("rendering", frame.number - span.start + 1, len(span)))

    with whole_file(path, clip.path) as scratch, closing(pictures()) as drawn:
        WRITERS[Path(path).suffix.lower()](scratch, drawn, clip, span)


def _all_frames(clip: Clip, span: range) -> Generator[Frame, None, None]:
    """A record holds only frames that were read once, so to lack one now is an error."""
    with closing(clip.frames(span.start, span.stop)) as frames:
        for number in span:
            if (frame := next(frames, None)) is None:
                raise ClipError(
                    f"frame {number} of {clip.name} can no longer be read: the clip has changed since it "
                    "was tracked"
                )
            yield frame


def _thinned(frames: Iterator[Frame]) -> Generator[Frame, None, None]:
    due = -math.inf
    for frame in frames:
        if frame.time >= due:
            due = max(due, frame.time - 0.5 / GIF_RATE) + 1 / GIF_RATE
            yield frame
