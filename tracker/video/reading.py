"""Opening a clip, and reading ahead of whoever uses its frames."""

import os
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from tracker.files import PathLike
from tracker.video.clip import Clip
from tracker.video.file import VideoFile
from tracker.video.frame import Frame

T = TypeVar("T")


def open_clip(path: PathLike) -> Clip:
    """A video file, or a folder of numbered pictures."""
    if os.path.isdir(path):  # noqa: PTH112, as Path.is_dir raises on too long a name
        from tracker.video.pictures import PictureFolder  # Pillow is slow to import

        return PictureFolder(Path(path))
    return VideoFile(Path(path))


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
