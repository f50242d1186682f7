"""A result as the page shows it: the cards, the timeline and the events."""

from itertools import groupby
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from tracker.analysis import doubts as blur
from tracker.boxes import Box
from tracker.covers import Cover
from tracker.editing.doubts import doubts
from tracker.gauges import Gauges
from tracker.output.palette import hex_colour_of
from tracker.recognition.class_sets import NONE, shipped_set
from tracker.results import OTHER, UNKNOWN, Event, Keyframe, Origin, Record, State, Track
from webapp.job_requests import OWN_CLASSES, Look
from webapp.stored.projects import SUMMARY

DOUBTS = {
    State.LOST: blur.Reason.LOST,
    State.OCCLUDED: blur.Reason.HIDDEN,
    State.TRACKED: blur.Reason.UNSURE,
}


class Run(BaseModel):
    """Frames with one state and one label."""

    start: int
    stop: int
    state: State
    label: str


class TrackSummary(BaseModel):
    id: int
    name: str
    title: str
    label: str
    colour: str
    concealed: bool  # by the blur
    keyframes: tuple[Keyframe, ...]
    runs: list[Run]
    # For each frame from `start`.
    start: int
    boxes: list[list[float] | None]
    confidences: list[float]

    @classmethod
    def of(cls, track: Track, concealed: bool) -> Self:
        runs = []
        for (state, label), run in groupby(track, lambda item: (item[1].state, item[1].label)):
            frames = [frame for frame, _ in run]
            runs.append(Run(start=frames[0], stop=frames[-1] + 1, state=state, label=label))
        return cls(
            id=track.id,
            name=track.target.name,
            title=track.title,
            label=track.label,
            colour=hex_colour_of(track.id),
            concealed=concealed,
            keyframes=track.target.keyframes,
            runs=runs,
            start=track.start,
            boxes=[[round(n, 1) for n in seen.box] if seen.box else None for seen in track.observations],
            confidences=[round(seen.confidence, 2) for seen in track.observations],
        )

    @property
    def caption(self) -> str:
        return (
            f"{self.name} · {self.label}" if self.name and self.label not in (OTHER, UNKNOWN) else self.title
        )


class Doubt(BaseModel):
    """A stretch to check. Under the blur it is the cover that is in doubt, in the `box`."""

    id: int | None
    start: int
    stop: int
    words: str
    box: Box | None = None


def _doubts(record: Record) -> list[Doubt]:
    if record.style.hides:
        return [
            Doubt(
                id=x.track_id, start=x.frames.start, stop=x.frames.stop, words=x.sentence(record), box=x.box
            )
            for x in blur.doubts(record, record.style)
        ]
    titles = {track.id: track.title for track in record.tracks}
    return [
        Doubt(id=x.track_id, start=x.start, stop=x.stop, words=f"{titles[x.track_id]} {DOUBTS[x.state]}")
        for x in doubts(record)
    ]


class Workload(BaseModel):
    """What the time of the next job depends on."""

    drawn: int  # targets
    finds: bool
    is_thorough: bool
    sightings: int  # of a target on a frame
    without_mask: int  # of those

    @classmethod
    def of(cls, record: Record) -> Self:
        seen = [x for track in record.tracks for x in track.observations if x.state is State.TRACKED]
        return cls(
            drawn=sum(track.origin is Origin.DRAWN for track in record.tracks),
            finds=bool(record.finding),
            is_thorough=not record.finding or record.finding.thorough,
            sightings=len(seen),
            without_mask=sum(x.mask is None for x in seen),
        )


class Summary(BaseModel):
    start: int
    stop: int
    method: str
    effort: str
    classes: str
    look: Look
    video: str  # its format
    tracks: list[TrackSummary]
    doubts: list[Doubt]
    covers: tuple[Cover, ...]
    gauges: Gauges
    workload: Workload
    events: tuple[Event, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, record: Record) -> Self:
        style = record.style
        return cls(
            start=record.start,
            stop=record.frames.stop,
            method=record.method,
            effort=record.effort,
            classes=OWN_CLASSES if record.own_classes else (shipped_set(record.classes) or NONE).name,
            look=Look.of(style),
            video=style.ending.removeprefix("."),
            tracks=[TrackSummary.of(track, style.conceals(track.id)) for track in record.tracks],
            doubts=_doubts(record),
            covers=record.covers,
            gauges=record.gauges,
            workload=Workload.of(record),
            events=record.events,
            warnings=record.warnings,
        )

    @classmethod
    def read(cls, result: Path) -> Self:
        return cls.model_validate_json((result / SUMMARY).read_bytes())


class Speeds(BaseModel):
    """The summary of a comparison: frames a second, by method."""

    speeds: dict[str, float]


class Workings(BaseModel):
    """The summary of a video of a method's workings."""

    method: str
