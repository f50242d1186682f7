"""Frames in reverse, which a decoder can only give forwards from a keyframe.

A stretch is decoded and then given last frame first. Memory holds only a short one. Where the keyframe is
much further back, the frames on the way wait in a temporary file, so that they are not decoded again
for every stretch.
"""

import shutil
import tempfile
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import islice

import av
import numpy as np

from tracker.video.frame import Converter, Frame, Picture
from tracker.video.geometry import AS_STORED, Size

MEMORY_BYTES = 150_000_000
DISK_BYTES, DISK_SHARE = 8_000_000_000, 0.25  # of the free space
NEAR = 2  # stretches; from a keyframe so near, decoding again is quicker than the disk

Frames = Generator[Frame, None, None]


def backwards(
    numbers: range, size: Size, forwards: Callable[[int, int], Frames], keyframe_for: Callable[[int], int]
) -> Frames:
    """`numbers` count up, and `forwards` gives the frames from a start up to a stop."""
    pixels, stop = size[0] * size[1], numbers.stop
    most_held = max(2, MEMORY_BYTES // (2 * pixels))
    while stop > numbers.start:
        start = held_from = max(numbers.start, stop - most_held)
        keyframe = max(numbers.start, keyframe_for(held_from))
        # Most readers want only a few frames, so the first stretch never uses the disk.
        if stop < numbers.stop and held_from - keyframe > NEAR * most_held:
            start = max(keyframe, held_from - _disk_room() // (3 * pixels))
        with closing(forwards(start, stop)) as frames:
            yield from (
                _through_disk(frames, held_from - start, size) if start < held_from else _popped(frames)
            )
        stop = start


def _disk_room() -> int:
    return min(DISK_BYTES, int(DISK_SHARE * shutil.disk_usage(tempfile.gettempdir()).free))


def _popped(frames: Frames) -> Frames:
    held = list(frames)
    while held:
        yield held.pop()


def _through_disk(frames: Frames, count: int, size: Size) -> Frames:
    """The first `count` wait on the disk. They are kept as shown, since a copy would lose FFmpeg's tags."""
    with tempfile.TemporaryFile() as file:
        waiting, converter = [], Converter(AS_STORED, size)
        for frame in islice(frames, count):
            waiting.append((frame.number, frame.time, file.tell()))
            file.write(frame.bgr().data)
        yield from _popped(frames)
        for number, time, place in reversed(waiting):
            image = np.empty((size[1], size[0], 3), np.uint8)
            file.seek(place)
            file.readinto(image.data)
            file.truncate(place)
            yield Frame(
                number, time, size, Picture(av.VideoFrame.from_numpy_buffer(image, "bgr24")), converter
            )
