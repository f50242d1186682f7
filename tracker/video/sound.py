"""Carrying a clip's sound into an MP4, in sync with the frames that are kept."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import cast

import av
from av.container import InputContainer, OutputContainer

from tracker.video.container import packets

RATE = 48_000


class Sound:
    """The sound from `begin` to `end`, in seconds on the source's clock, moved to start at 0."""

    def __init__(self, source: InputContainer, output: OutputContainer, begin: float, end: float) -> None:
        self._source, self._output, self._begin, self._end = source, output, begin, end
        self._packets: Iterator[av.Packet] = iter(())
        stream = cast(av.AudioStream | None, source.streams.best("audio"))
        if stream is None or stream.codec_context is None or not stream.channels:
            return
        # Other codecs can be copied into an MP4 too, but not every player would take them.
        if stream.codec_context.name == "aac":
            self._packets = self._copied(stream, output.add_stream_from_template(stream))
        else:
            layout = "mono" if stream.channels == 1 else "stereo"
            self._packets = self._encoded(stream, output.add_stream("aac", RATE, layout=layout))

    def write_until(self, seconds: float) -> None:
        """Called as the frames go by, so that the two streams are interleaved."""
        for packet in self._packets:
            time = (packet.pts or 0) * packet.time_base
            self._output.mux(packet)
            if time >= seconds:
                return

    def _wanted(self, stream: av.AudioStream) -> Iterator[av.Packet]:
        latest = -float("inf")
        for packet in packets(self._source, stream):
            time = latest if packet.pts is None else packet.pts * packet.time_base
            if time >= self._end:
                return
            # One packet before the start primes the decoder; an edit list hides it.
            if time > latest and time + 2 * (packet.duration or 0) * packet.time_base > self._begin:
                latest = float(time)
                yield packet

    def _copied(self, stream: av.AudioStream, copy: av.AudioStream) -> Iterator[av.Packet]:
        for packet in self._wanted(stream):
            packet.pts = packet.dts = (packet.pts or 0) - round(self._begin / packet.time_base)
            packet.stream = copy
            yield packet

    def _encoded(self, stream: av.AudioStream, encoded: av.AudioStream) -> Iterator[av.Packet]:
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add_abuffer(template=stream),
            graph.add("asetpts", f"PTS-({self._begin})/TB"),
            # Filling gaps and trimming overlaps keeps the samples on their timestamps.
            graph.add("aresample", f"{RATE}:async=1:first_pts=0"),
            graph.add("aformat", f"sample_fmts=fltp:channel_layouts={encoded.layout.name}"),
            graph.add("abuffersink"),
        ).configure()
        for packet in self._wanted(stream):
            with suppress(av.FFmpegError):  # a damaged packet, or the filter wants more
                for sound in packet.decode():
                    graph.push(sound)
                while True:
                    resampled = cast(av.AudioFrame, graph.pull())
                    resampled.time_base = Fraction(1, RATE)
                    yield from encoded.encode(resampled)
        yield from encoded.encode(None)
