"""A clip in a video file."""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer

from tracker.cores import available_cores
from tracker.errors import ClipError
from tracker.video.clip import DEFAULT_RATE, LARGEST_SIDE, Clip, check_size
from tracker.video.container import Entry, Index, open_container, packets

SEEK_MARGIN = 0.5  # seconds; some formats seek by decoding time, which runs ahead of display time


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
            self._stream_index, self._index = stream.index, Index.read(container, stream)
            tick, rate = float(stream.time_base or 0), float(stream.guessed_rate or DEFAULT_RATE)
            pixel_aspect, promised = float(stream.sample_aspect_ratio or 1), stream.frames
            container_start = float((stream.start_time or 0) * tick)
        with closing(self._pictures(self._index.entries[0], threads=1)) as pictures:
            first = next(pictures, None)
        if first is None or not self._index.count:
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
        index = self._index
        entry = index.entries[max(0, bisect_right(index.entries, start, key=lambda e: e.number) - 1)]
        following = entry.number
        with closing(self._pictures(entry, available_cores())) as pictures:
            for picture in pictures:
                number = following
                if index.stamps_are_ordered and picture.pts is not None:
                    number = bisect_left(index.stamps, picture.pts)
                # A picture also stands in for those before it that could not be decoded.
                for _ in range(max(following, start), number + 1):
                    yield picture
                following = max(following, number + 1)
        if following < len(self):
            self._note_damage(following)

    def _pictures(self, entry: Entry, threads: int) -> Generator[av.VideoFrame, None, None]:
        with closing(self._packets_from(entry, threads)) as coded:
            for packet in coded:
                with suppress(av.FFmpegError):
                    yield from cast(list[av.VideoFrame], packet.decode())

    def _packets_from(self, entry: Entry, threads: int) -> Generator[av.Packet, None, None]:
        """Seek to the entry. Where a seek fails or overshoots, count packets from the beginning."""
        for seeking in (True, False):
            with open_container(self.path) as container:
                stream = cast(av.VideoStream, container.streams[self._stream_index])
                stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", threads
                stream.codec_context.options = {"max_pixels": str(LARGEST_SIDE**2)}
                if seeking and entry.number and entry.stamp is not None:
                    found = _seek(container, stream, entry.stamp)
                else:
                    found = islice(packets(container, stream), entry.packet, None)
                if found:
                    yield from found
                    drain = av.Packet()
                    drain.stream = stream
                    yield drain
                    return

    def _note_damage(self, readable: int) -> None:
        time = self.times[max(0, readable - 1)]
        self.damage = (
            f"{self.path.name} breaks off after frame {readable - 1} ({time:.1f} s); the rest is missing"
        )


def _seek(container: InputContainer, stream: av.VideoStream, stamp: int) -> Iterator[av.Packet] | None:
    with suppress(av.FFmpegError):
        # The first packet can tell the decoder which encoder's quirks to allow for in all the others.
        next(container.demux(stream)).decode()
        container.seek(stamp - int(SEEK_MARGIN / (stream.time_base or 1)), stream=stream)
        rest = packets(container, stream)
        for packet in rest:
            if packet.is_keyframe and packet.pts is not None and packet.pts >= stamp:
                return chain([packet], rest) if packet.pts == stamp else None
    return None
