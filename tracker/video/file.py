"""A clip in a video file."""

from collections.abc import Generator
from contextlib import AbstractContextManager, closing
from functools import partial
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer

from tracker.cores import available_cores
from tracker.errors import ClipError
from tracker.video.clip import Clip, check_size
from tracker.video.container import JOINABLE, open_container
from tracker.video.decoder import Decoder
from tracker.video.fields import with_fields_paired
from tracker.video.frame import Picture
from tracker.video.geometry import Geometry
from tracker.video.headers import declared_crop
from tracker.video.index import Index
from tracker.video.listing import Listing, Packets
from tracker.video.losses import is_cut_short, tracks_left_out
from tracker.video.reader import Reader
from tracker.video.soundtrack import Soundtrack, soundtrack

# A longer leap of the clock, in seconds, is no pause. The first is FFmpeg's own limit for such formats.
LONGEST_PAUSE_IF_JOINABLE, LONGEST_PAUSE = 10, 3600
PADDING = 0.1  # seconds by which an encoder's sound may start before the pictures, or end after them


class VideoFile(Clip):
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        with open_container(path) as container:
            stream, kind = _video_stream(container, path), container.format.name
            listing = Listing.read(container, stream)
            self._listed, self._stored_pixels = listing.video, stream.width * stream.height
            longest_pause = _longest_pause(kind, listing.sound)
            with closing(self._reader(threads=1)) as reader:
                first = next(reader.pictures(reader.beginning), None) if len(self._listed) else None
                if first is None:
                    raise ClipError(f"{path.name} has no frame that can be decoded")
                if first.stored.interlaced_frame:
                    self._listed = with_fields_paired(self._listed, stream, reader)
                self._index = Index(stream, self._listed, reader, first.place, longest_pause)
            nth = container.streams.video.index(stream)
            is_cut = is_cut_short(container, path, listing, self._index.end)
            left_out = tracks_left_out(container, path, listing, self._index)
        if kind == "jpeg_pipe" and len(self._index) == 1:
            raise ClipError(f"{path.name} is not a video, but a still picture")

        self.soundtrack: Soundtrack | None = None
        if listing.sound and listing.sample.forms:
            self.soundtrack = soundtrack(listing.sound, listing.sample.forms, self._index, longest_pause)
        self.first_time, end = self._extent(is_cut)  # on the soundtrack's clock
        times = [0.0, *(self._index.clock.times[1:] - self.first_time).tolist()]
        crop = declared_crop(path, kind, nth, first.stored.width, first.stored.height)
        geometry = Geometry.of(first.stored, crop)
        size = geometry.shown_size(first.stored, first.pixel_aspect)
        super().__init__(path, *size, times, end - self.first_time, geometry)
        self._note_losses(listing, is_cut, left_out)

    def _decode(self, start: int) -> Generator[Picture, None, None]:
        with self._decoder(available_cores()) as decoder:
            for number in range(start, len(self)):
                if (picture := decoder.picture(number)) is None:
                    return self._note_break(decoder.reached or number)
                if decoder.is_flawed and "flaw" not in self._faults:
                    self._faults["flaw"] = f"{self.name} has damaged pictures, such as {self._frame(number)}"
                yield Picture(picture.stored, picture.pixel_aspect)

    def _keyframe_for(self, number: int) -> int:
        return self._index.entries[self._index.start_for(number)]

    def _decoder(self, threads: int) -> AbstractContextManager[Decoder]:
        return closing(Decoder(self._reader(threads), self._index))

    def _reader(self, threads: int) -> Reader:
        return Reader(partial(open_container, self.path), self._listed, threads)

    def _extent(self, is_cut: bool) -> tuple[float, float]:
        """Where the sound starts earlier or ends later, a player holds the first or the last picture."""
        start, end, sound = float(self._index.clock.times[0]), self._index.end, self.soundtrack
        if sound and PADDING < start - sound.start < LONGEST_PAUSE:
            start = sound.start
        if sound and PADDING < sound.end - end < LONGEST_PAUSE and not is_cut:
            end = sound.end
        return start, end

    def _note_losses(self, listing: Listing, is_cut: bool, left_out: set[str]) -> None:
        if is_cut:
            self._note_break(len(self))
        if listing.sound and not self.soundtrack:
            self._faults["sound"] = f"the sound of {self.name} cannot be decoded, and is left out"
        elif self.soundtrack and listing.sample.lost_at is not None:
            time = max(0, self.soundtrack.times[listing.sample.lost_at] - self.first_time)
            self._faults["sound"] = f"some sound of {self.name} cannot be decoded, first at {time:.1f} s"
        for kind in sorted(left_out):
            self._faults[kind] = f"part of the {kind} of {self.name} is in another track, and is left out"

    def _note_break(self, readable: int) -> None:
        last = self._frame(max(0, readable - 1))
        self._faults["break"] = f"{self.name} breaks off after {last}; the rest is missing"

    def _frame(self, number: int) -> str:
        return f"frame {number} ({self.times[number]:.1f} s)"


def _video_stream(container: InputContainer, path: Path) -> av.VideoStream:
    stream = cast(av.VideoStream | None, container.streams.best("video"))
    if stream is None:
        raise ClipError(f"{path.name} has no picture; it may be sound alone")
    if stream.codec_context is None:
        raise ClipError(f"{path.name} uses a video codec that cannot be decoded")
    check_size(path, stream.width, stream.height)
    return stream


def _longest_pause(kind: str, sound: Packets | None) -> float:
    if kind not in JOINABLE:
        return LONGEST_PAUSE
    # If the sound plays on without a leap, the clock was not reset, and the picture was only held.
    steps = np.diff(sound.pts[~np.isnan(sound.pts)]) * sound.tick if sound else np.zeros(0)
    is_unbroken = (np.abs(steps) < LONGEST_PAUSE_IF_JOINABLE).all()
    return max(LONGEST_PAUSE_IF_JOINABLE, float(steps.sum()) if is_unbroken else 0)
