"""A record as versioned JSON that loads again. docs/saved-result.md describes the file."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tracker.covers import Cover, Glimpse
from tracker.gauges import Gauges
from tracker.output.saved_parts import (
    FARTHEST,
    Number,
    Position,
    Positive,
    Saved,
    SavedEvent,
    SavedThumbnail,
    SavedTrack,
    Text,
    values_for,
)
from tracker.output.saved_version_1 import migrated
from tracker.results import Event, Finding, Record, Thumbnail
from tracker.schemas import parse_json
from tracker.styles import Style
from tracker.text import read_text


class SavedRecord(Saved):
    """Version 1 has none of the fields that have a default here, but for the fingerprint."""

    clip_name: Text
    clip_frames: Positive
    width: Positive
    height: Positive
    method: Text
    classes: Text
    effort: Text
    settings: dict[Text, Text] = Field(default_factory=dict)
    finding: Finding | None = None
    style: Style = Style()
    gauges: Gauges = Gauges()
    covers: tuple[Cover, ...] = ()
    warnings: tuple[str, ...]
    start: Number
    last_id: Number = 0
    events: list[SavedEvent]
    times: Annotated[tuple[Position, ...], Field(min_length=1)]
    tracks: list[SavedTrack]
    removed: tuple[SavedTrack, ...] = ()
    glimpses: tuple[Glimpse, ...] = ()
    fingerprint: Annotated[tuple[SavedThumbnail, ...], Field(max_length=16)] = ()  # each costs a seek
    own_classes: bytes = b""

    @classmethod
    def of(cls, record: Record) -> Self:
        values = values_for(cls, record) | {
            "style": asdict(record.style),  # so that numpy's numbers become plain ones
            "events": [asdict(event) | {"time": record.time(event.frame)} for event in record.events],
            "tracks": list(map(SavedTrack.of, record.tracks)),
            "removed": list(map(SavedTrack.of, record.removed)),
        }
        for pictures in ("fingerprint", "own_classes"):
            if not values[pictures]:
                del values[pictures]
        return cls.model_validate(values)

    def restored(self) -> Record:
        parts: dict[str, Any] = {
            "events": tuple(Event(one.frame, one.kind, one.ids, one.caption) for one in self.events),
            "tracks": tuple(track.restored() for track in self.tracks),
            "removed": tuple(track.restored() for track in self.removed),
            "fingerprint": tuple(Thumbnail(one.frame, one.luma) for one in self.fingerprint),
        }
        return Record(**dict(self) | parts)

    @model_validator(mode="after")
    def _frames_agree(self) -> Self:
        frames = range(self.start, self.start + len(self.times))
        used = [one.frame for many in (self.events, self.fingerprint) for one in many]
        used += [frame for glimpse in self.glimpses for frame in glimpse.path]
        used += [frame for track in self.tracks for frame in track.frames]
        if frames.stop > self.clip_frames or any(frame not in frames for frame in used):
            raise ValueError("it refers to frames that it does not hold")
        if not all(0 <= cover.start < cover.stop <= self.clip_frames for cover in self.covers):
            raise ValueError("a cover is on frames that the clip does not have")
        if list(self.times) != sorted(self.times):
            raise ValueError("its times are out of order")
        return self

    @model_validator(mode="after")
    def _ids_agree(self) -> Self:
        ids, style = {track.id for track in self.tracks}, self.style
        used = {*(one for event in self.events for one in event.ids), *style.clear}
        used |= set() if style.focus is None else {style.focus}
        given = range(1, max([self.last_id, *ids]) + 1)  # `hide` keeps a deleted target's id
        if len(ids) < len(self.tracks) or not ids >= used or not all(one in given for one in style.hide):
            raise ValueError("its ids repeat or are unknown")
        return self

    @model_validator(mode="after")
    def _all_is_in_reach(self) -> Self:
        masks = (seen.mask for track in self.tracks for seen in track.observations if seen.mask)
        if any(mask.left + mask.width > self.width or mask.top + mask.height > self.height for mask in masks):
            raise ValueError("a mask lies outside the frame")
        boxes = [cover.box for cover in self.covers]
        boxes += [box for glimpse in self.glimpses for box in glimpse.path.values()]
        if any(max(map(abs, box)) > FARTHEST or min(box.w, box.h) < 0 for box in boxes):
            raise ValueError("the box of a cover or a glimpse is out of range")
        self.gauges.changed(self.width, self.height)  # it refuses what cannot be measured with
        return self


class SavedFile(Saved):
    format: Literal["followspot-result"]
    version: Literal[1, 2]
    result: SavedRecord


def write_json(record: Record, path: Path) -> None:
    saved = SavedFile(format="followspot-result", version=2, result=SavedRecord.of(record))
    path.write_text(saved.model_dump_json(exclude_unset=True), encoding="utf-8")


def read_json(path: Path) -> Record:
    saved = parse_json(SavedFile, read_text(path), path.name, "a saved result")
    record = saved.result.restored()
    return migrated(record) if saved.version == 1 else record
