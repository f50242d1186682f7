"""Opening a video file safely, and listing its frames without decoding them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import RawIOBase
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from tracker.errors import ClipError

# Without these lists, a playlist that poses as a video makes FFmpeg read other files.
SAFE_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,gif,flv,asf,ogg",
    "protocol_whitelist": "file",
}


def open_container(path: Path, through: RawIOBase | None = None) -> InputContainer:
    try:
        return av.open(
            through or f"file:{path}", "r", container_options=SAFE_OPTIONS, metadata_errors="replace"
        )
    except OSError as error:
        raise ClipError(f"cannot read {path}: {error.strerror}") from error
    except av.FFmpegError as error:
        raise ClipError(f"{path.name} is not a video that can be read, or it is incomplete") from error


def packets(container: InputContainer, stream: av.stream.Stream) -> Iterator[av.Packet]:
    """A stream's packets, up to its end or to where the file breaks."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(stream) if packet.size)


class Entry(NamedTuple):
    """A keyframe: a place where decoding can start."""

    number: int
    packet: int  # how many packets come before it
    stamp: int | None


@dataclass(frozen=True)
class Index:
    """Headers lie about counts and durations, so the packets themselves are counted."""

    stream: int
    count: int
    stamps: list[int]  # of each frame, ascending; empty if they are missing or repeat
    stamps_are_ordered: bool  # whether a decoded frame's own stamp tells its number
    entries: list[Entry]
    packet_count: int

    @classmethod
    def read(cls, container: InputContainer, stream: av.VideoStream) -> Index:
        listed = [(p.pts, p.is_keyframe, p.is_discard) for p in packets(container, stream)]
        keys = [place for place, (_, is_key, _) in enumerate(listed) if is_key] or [0]
        shown = [stamp for stamp, _, is_discarded in listed[keys[0] :] if not is_discarded]
        known = [stamp for stamp in shown if stamp is not None]
        if not known or len(set(known)) < len(shown):
            entries = [Entry(place - keys[0], place, None) for place in keys]
            return cls(stream.index, len(shown), [], False, entries, len(listed))
        # Frames shown before the first keyframe refer to frames that were cut off.
        stamps = sorted(stamp for stamp in known if stamp >= (listed[keys[0]][0] or 0))
        entries = [
            Entry(bisect_left(stamps, listed[place][0] or 0), place, listed[place][0]) for place in keys
        ]
        # Some writers stamp reordered frames in the order of storage, not of display.
        disordered = stream.codec_context.has_b_frames and known == sorted(known)
        return cls(stream.index, len(stamps), stamps, not disordered, entries, len(listed))

    def entry_for(self, number: int) -> Entry:
        return self.entries[max(0, bisect_right(self.entries, number, key=lambda entry: entry.number) - 1)]
