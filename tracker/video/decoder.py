"""Getting from where a decoder is to the frame that is wanted, with as little decoding as can be."""

from bisect import bisect_left
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import cast

import av
from av.container import InputContainer

from tracker.video.clip import LARGEST_SIDE
from tracker.video.container import Entry, Index, packets

SEEK_MARGIN = 0.5  # seconds; some formats seek by decoding time, which runs ahead of display time


class Decoder:
    """It opens its file when it is first used, and again if it is used after `close`."""

    def __init__(self, open_file: Callable[[], InputContainer], index: Index, threads: int) -> None:
        self._open_file, self._index, self._threads = open_file, index, threads
        self._container: InputContainer | None = None
        self._coming: Generator[av.VideoFrame, None, None] | None = None
        self._latest: av.VideoFrame | None = None
        self._wanted = 0
        self.reached = 0  # the number after that of the latest picture

    def picture(self, number: int) -> av.VideoFrame | None:
        """None if the file ends first. A picture stands in for those before it that cannot be decoded."""
        entry = self._index.entry_for(number)
        if self._coming is None or number < self._wanted or entry.number > self.reached:
            self._coming, self.reached = self._pictures_from(entry), entry.number
        self._wanted = number
        while self.reached <= number:
            self._latest = next(self._coming, None)
            if self._latest is None:
                self.close()
                break
            if self._index.stamps_are_ordered and self._latest.pts is not None:
                self.reached = max(self.reached, bisect_left(self._index.stamps, self._latest.pts) + 1)
            else:
                self.reached += 1
        return self._latest

    def close(self) -> None:
        self._coming = self._latest = None
        self._close_file()

    def _pictures_from(self, entry: Entry) -> Generator[av.VideoFrame, None, None]:
        stream, coded = self._packets_from(entry)
        drain = av.Packet()
        drain.stream = stream
        # Only H.264 promises that no other frame needs one that is marked so. HEVC's higher layers may.
        can_skip = stream.codec_context.name == "h264" and self._index.stamps_are_ordered
        for packet in chain(coded, [drain]):
            if can_skip:
                is_early = packet.pts is not None and packet.pts < self._index.stamps[self._wanted]
                stream.codec_context.skip_frame = "NONREF" if is_early else "DEFAULT"
            with suppress(av.FFmpegError):
                yield from cast(list[av.VideoFrame], packet.decode())

    def _packets_from(self, entry: Entry) -> tuple[av.VideoStream, Iterator[av.Packet]]:
        """Seek to the entry. Where a seek fails or overshoots, count packets from the beginning."""
        if entry.stamp is not None and (entry.number or self._container):
            with suppress(av.FFmpegError):
                container = self._container or self._primed()
                stream = self._stream_of(container)
                if found := _seek(container, stream, entry.stamp):
                    return stream, found
        container = self._reopened()
        stream = self._stream_of(container)
        return stream, islice(packets(container, stream), entry.packet, None)

    def _primed(self) -> InputContainer:
        """The first packet can tell the decoder which encoder's quirks to allow for in all the others."""
        container = self._reopened()
        next(container.demux(self._stream_of(container))).decode()
        return container

    def _reopened(self) -> InputContainer:
        self._close_file()
        self._container = self._open_file()
        codec = self._stream_of(self._container).codec_context
        codec.thread_type, codec.thread_count = "AUTO", self._threads
        codec.options = {"max_pixels": str(LARGEST_SIDE**2)}
        return self._container

    def _stream_of(self, container: InputContainer) -> av.VideoStream:
        return cast(av.VideoStream, container.streams[self._index.stream])

    def _close_file(self) -> None:
        if self._container:
            self._container.close()
        self._container = None


def _seek(container: InputContainer, stream: av.VideoStream, stamp: int) -> Iterator[av.Packet] | None:
    container.seek(stamp - int(SEEK_MARGIN / (stream.time_base or 1)), stream=stream)
    rest = packets(container, stream)
    for packet in rest:
        if packet.is_keyframe and packet.pts is not None and packet.pts >= stamp:
            return chain([packet], rest) if packet.pts == stamp else None
    return None
