"""Carrying a clip's sound into another file, in sync with the frames that are kept."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from tracker.errors import ClipError
from tracker.video.container import packets
from tracker.video.soundtrack import Soundtrack

RATE = 48_000
MOST_DRIFT = 0.03  # seconds that samples may be off their stamps before a gap is filled or an overlap cut
PRIMING = 2  # packets that a decoder needs before the first that is heard

Samples = np.ndarray  # a row for each channel


class Sound:
    """The sound from `begin` to `end`, in seconds on the soundtrack's clock, moved to start at 0."""

    def __init__(
        self,
        source: InputContainer,
        track: Soundtrack,
        output: OutputContainer,
        codec: str,
        begin: float,
        end: float,
    ) -> None:
        self._source, self._output, self._begin, self._end = source, output, begin, end
        self._stream, self._times = cast(av.AudioStream, source.streams[track.stream]), track.times
        heard = np.flatnonzero((track.times < end) & (np.append(track.times[1:], track.end) > begin))
        self._places = range(max(0, heard[0] - PRIMING), heard[-1] + 1) if heard.size else range(0)
        if codec == "aac" and self._can_be_copied(track):
            self._packets = self._copied(output.add_stream_from_template(self._stream))
        else:
            layout = "mono" if all(channels == 1 for _, channels in track.forms) else "stereo"
            self._packets = self._encoded(cast(av.AudioStream, output.add_stream(codec, RATE, layout=layout)))

    def write_until(self, seconds: float) -> None:
        """Called as the frames go by, so that the two streams are interleaved."""
        for packet in self._packets:
            time = (packet.pts or 0) * packet.time_base
            self._output.mux(packet)
            if time >= seconds:
                return

    def _can_be_copied(self, track: Soundtrack) -> bool:
        """Only AAC plays everywhere. In an MP4, one header must describe it all, and it can have no gap."""
        codec, steps = self._stream.codec_context, np.diff(self._times[self._places])
        return (
            codec.name == "aac"
            and bool(codec.extradata)
            and track.forms == {(codec.sample_rate, codec.channels)}
            and steps.size > 0
            and steps.max() < np.median(steps) + MOST_DRIFT
            and steps.min() > np.median(steps) / 2
        )

    def _wanted(self) -> Iterator[av.Packet]:
        """Each is stamped with its time on the soundtrack's clock."""
        stored = packets(self._source, self._stream)
        for place in range(self._places.stop):
            if (packet := next(stored, None)) is None:
                name = Path(self._source.name).name
                raise ClipError(f"the sound of {name} has been cut short since the clip was opened")
            if place in self._places:
                packet.pts = packet.dts = round(self._times[place] / packet.time_base)
                yield packet

    def _copied(self, copy: av.AudioStream) -> Iterator[av.Packet]:
        for packet in self._wanted():  # an edit list hides those before 0
            packet.pts = packet.dts = (packet.pts or 0) - round(self._begin / packet.time_base)
            packet.stream = copy
            yield packet

    def _encoded(self, encoded: av.AudioStream) -> Iterator[av.Packet]:
        written, layout = 0, encoded.layout
        for samples in _on_time(self._resampled(layout), layout.nb_channels, self._begin, self._end):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", layout.name)
            frame.sample_rate, frame.pts, frame.time_base = RATE, written, Fraction(1, RATE)
            written += frame.samples
            yield from encoded.encode(frame)
        yield from encoded.encode(None)

    def _resampled(self, layout: av.AudioLayout) -> Iterator[av.AudioFrame]:
        """The frames say what they are, whatever the header said, and may change at any time."""
        for _, alike in groupby(self._decoded(), lambda one: (one.sample_rate, one.layout, one.format.name)):
            resampler = av.AudioResampler("fltp", layout, RATE)
            for frame in alike:
                yield from resampler.resample(frame)
            yield from resampler.resample(None)

    def _decoded(self) -> Iterator[av.AudioFrame]:
        for packet in self._wanted():
            with suppress(av.FFmpegError):  # the clip's `damage` tells of more than a moment's loss
                yield from self._stream.decode(packet)


def _on_time(frames: Iterator[av.AudioFrame], channels: int, begin: float, end: float) -> Iterator[Samples]:
    """Unbroken samples from `begin` up to `end`, with silence in each gap and each overlap cut."""
    written, length = 0, round((end - begin) * RATE)
    for frame in frames:
        samples = np.nan_to_num(frame.to_ndarray())
        due = written if frame.time is None else round((frame.time - begin) * RATE)
        if not written or abs(due - written) > MOST_DRIFT * RATE:
            while written < min(due, length):
                silence = np.zeros((channels, min(RATE, min(due, length) - written)), np.float32)
                written += silence.shape[1]
                yield silence
            samples = samples[:, max(0, written - due) :]
        if (samples := samples[:, : length - written]).size:
            written += samples.shape[1]
            yield samples
