"""A clip in a video file."""

from collections.abc import Generator
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import cast

import av

from tracker.cores import available_cores
from tracker.errors import ClipError
from tracker.video.clip import DEFAULT_RATE, Clip, check_size
from tracker.video.container import Index, open_container
from tracker.video.decoder import Decoder


class VideoFile(Clip):
    def __init__(self, path: Path) -> None:
        self.path = path
        with open_container(path) as container:
            stream = cast(av.VideoStream | None, container.streams.best("video"))
            if stream is None:
                raise ClipError(f"{path.name} has no picture; it may be sound alone")
            if stream.codec_context is None:
                raise ClipError(f"{path.name} uses a video codec that cannot be decoded")
            check_size(path, stream.width, stream.height)
            self._index, self._stored_pixels = Index.read(container, stream), stream.width * stream.height
            tick, rate = float(stream.time_base or 0), float(stream.guessed_rate or DEFAULT_RATE)
            pixel_aspect, promised = float(stream.sample_aspect_ratio or 1), stream.frames
            container_start = float((stream.start_time or 0) * tick)
        with self._decoder(threads=1) as decoder:
            first = decoder.picture(0) if self._index.count else None
        if first is None:
            raise ClipError(f"{path.name} has no frame that can be decoded")
        stamps = self._index.stamps
        self.first_time = stamps[0] * tick if stamps else container_start  # on the sound's clock
        times = [(s - stamps[0]) * tick for s in stamps] or [n / rate for n in range(self._index.count)]
        width, height, rotation = (
            max(1, round(first.width * pixel_aspect)),
            first.height,
            first.rotation % 360,
        )
        if rotation in (90, 270):
            width, height = height, width
        super().__init__(path, width, height, times, rotation)
        if promised > self._index.packet_count and promised / rate > self.duration + 2 / rate:
            self._note_damage(len(self))

    def _decode(self, start: int) -> Generator[av.VideoFrame, None, None]:
        with self._decoder(available_cores()) as decoder:
            for number in range(start, len(self)):
                if (picture := decoder.picture(number)) is None:
                    return self._note_damage(decoder.reached)
                yield picture

    def _decoder(self, threads: int) -> AbstractContextManager[Decoder]:
        return closing(Decoder(partial(open_container, self.path), self._index, threads))

    def _note_damage(self, readable: int) -> None:
        time = self.times[max(0, readable - 1)]
        self.damage = (
            f"{self.path.name} breaks off after frame {readable - 1} ({time:.1f} s); the rest is missing"
        )
