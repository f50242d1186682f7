"""Opening a clip, and reading ahead of whoever uses its frames."""

import os
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Annotated, TypeVar

from tracker.files import PathLike
from tracker.video.arrays import Arrays, Frames
from tracker.video.clip import Clip
from tracker.video.file import VideoFile
from tracker.video.frame import Frame
from tracker.video.suffixes import SUFFIXES

T = TypeVar("T")
ClipLike = Annotated[PathLike | Clip | Frames, "a path, a frame or a list of frames"]


def open_clip(source: ClipLike) -> Clip:
    """A video file, a picture, a folder of numbered pictures, or frames as arrays."""
    if isinstance(source, Clip):
        return source
    if not isinstance(source, str | os.PathLike):
        return Arrays(source)
    path, is_folder = Path(source), os.path.isdir(source)  # noqa: PTH112, as Path.is_dir raises on a long name
    if is_folder or path.suffix.lower() in SUFFIXES:
        from tracker.video.pictures import Pictures, is_still  # Pillow is slow to import

        if is_folder or is_still(path):
            return Pictures(path)
    return VideoFile(path)


def read_ahead(
    frames: Generator[Frame, None, None], prepare: Callable[[Frame], T], depth: int = 4
) -> Generator[tuple[Frame, T], None, None]:
    """Each frame with `prepare(frame)`, both made in another thread, up to `depth` frames early."""

    def following() -> tuple[Frame, T] | None:
        frame = next(frames, None)
        return None if frame is None else (frame, prepare(frame))

    with closing(frames), ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(following) for _ in range(depth))
        while ready := coming.popleft().result():
            coming.append(reader.submit(following))
            yield ready
