"""Drawing records on their clip and encoding the result."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from tracker.errors import OutputError
from tracker.files import PathLike, whole_file
from tracker.output.canvas import Canvas
from tracker.output.looks import Painter
from tracker.output.palette import WHITE
from tracker.results import OnProgress, Progress, Record
from tracker.styles import TRANSPARENT, Style
from tracker.video.clip import Clip
from tracker.video.frame import Frame, Planes
from tracker.video.reading import read_ahead
from tracker.video.writing import H264, PRORES_WITH_ALPHA, VP9, VP9_WITH_ALPHA, write_gif, write_video

OPAQUE = {".mp4": H264, ".m4v": H264, ".mov": H264, ".webm": VP9}
WITH_ALPHA = {".mov": PRORES_WITH_ALPHA, ".webm": VP9_WITH_ALPHA}
GIF_LINES, GIF_RATE = 270, 12.5
SIDE_BY_SIDE_LINES = 480


def check_video_name(path: PathLike, style: Style | None = None) -> None:
    name = Path(path).name
    if _ending(path) not in OPAQUE and not _is_gif(path):
        raise OutputError(f"cannot write a video as {name}; end its name with .webm, .mov, .mp4 or .gif")
    if style and style.background == TRANSPARENT and _ending(path) not in WITH_ALPHA:
        raise OutputError(f"{name} cannot be transparent; end its name with .webm or .mov")


def render(
    record: Record,
    clip: Clip,
    path: PathLike,
    style: Style,
    lines: int | None,
    on_progress: OnProgress | None,
) -> None:
    check_video_name(path, style)
    size = _fitted(_shape(record, style.ratio), lines or (GIF_LINES if _is_gif(path) else None))
    with_alpha = style.is_transparent and _ending(path) in WITH_ALPHA
    _write(path, clip, record.frames, Painter(record, style, size, with_alpha), on_progress, with_alpha)


def render_side_by_side(
    titled: Sequence[tuple[str, Record]], clip: Clip, path: PathLike, on_progress: OnProgress | None
) -> None:
    check_video_name(path)
    size = _fitted(_shape(titled[0][1]), GIF_LINES if _is_gif(path) else SIDE_BY_SIDE_LINES)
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


def _shape(record: Record, ratio: float | None = None) -> tuple[float, float]:
    """Another shape keeps the clip's short side, so that 1920 x 1080 becomes 1080 x 1920."""
    if not ratio:
        return record.width, record.height
    short, long = sorted((record.width, record.height))
    stretch = max(ratio, 1 / ratio)
    side = min(short, max(long, short * 16 / 9) / stretch)
    return (side * stretch, side) if ratio > 1 else (side, side * stretch)


def _fitted(shape: tuple[float, float], lines: int | None) -> tuple[int, int]:
    """An even size that fits a 16:9 screen of so many lines, turned either way."""
    scale = min(1, lines / min(shape), lines * 16 / 9 / max(shape)) if lines else 1
    width, height = (max(2, round(side * scale) // 2 * 2) for side in shape)
    return width, height


def _ending(path: PathLike) -> str:
    return Path(path).suffix.lower()


def _is_gif(path: PathLike) -> bool:
    return _ending(path) == ".gif"


def _write(
    path: PathLike,
    clip: Clip,
    span: range,
    paint: Callable[[Frame], Planes],
    on_progress: OnProgress | None,
    with_alpha: bool = False,
) -> None:
    frames = clip.again(span)

    def pictures() -> Generator[tuple[int, Planes], None, None]:
        with closing(read_ahead(_thinned(frames) if _is_gif(path) else frames, paint)) as painted:
            for frame, planes in painted:
                yield frame.number, planes
                if on_progress:
                    on_progress(Progress("rendering", frame.number - span.start + 1, len(span)))

    with whole_file(path, clip.path) as scratch, closing(pictures()) as drawn:
        if _is_gif(path):
            write_gif(scratch, drawn, clip, span)
        else:
            write_video(scratch, drawn, clip, span, (WITH_ALPHA if with_alpha else OPAQUE)[_ending(path)])


def _thinned(frames: Iterator[Frame]) -> Generator[Frame, None, None]:
    due = -math.inf
    for frame in frames:
        if frame.time >= due:
            due = max(due, frame.time - 0.5 / GIF_RATE) + 1 / GIF_RATE
            yield frame
