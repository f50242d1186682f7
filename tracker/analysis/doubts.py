"""The stretches on which the blur may miss somebody, for a person to check."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from itertools import groupby, pairwise

from tracker.analysis.ownership import covered_glimpses
from tracker.analysis.whereabouts import Whereabouts
from tracker.boxes import Box
from tracker.covers import HEAD, PERSON
from tracker.detection.protocol import STRONG
from tracker.network.kinds import FACE
from tracker.results import Observation, Record, State, Track
from tracker.styles import Style

UNSURE = 0.25  # confidence
JOIN_SECONDS = 1.0  # doubts about one thing that are closer than this are one stretch
EDGE = 0.5  # sides of a box; a track that ends so near the picture's edge has left
LEAST_HEIGHTS = {PERSON: 80, FACE: 10}  # pixels; no face can be made out in anything smaller


class Reason(StrEnum):
    """Each goes on from the target's name. The gravest comes first."""

    LOST = "was lost"
    HIDDEN = "was taken to be hidden"
    REGAINED = "is left clear, and may be someone else after this gap"
    ENDS = "is not followed any further"
    BEGINS = "is not followed any earlier"
    UNSURE = "was followed with little confidence"
    GLIMPSED = "was seen but not followed"


@dataclass(frozen=True, slots=True)
class Doubt:
    frames: range
    track_id: int | None  # None for something that has no track
    box: Box  # the part of the picture to look at
    reason: Reason  # the gravest of the stretch

    def sentence(self, record: Record) -> str:
        subject = "something" if self.track_id is None else record.track(self.track_id).title
        return f"{subject} {self.reason}"


def doubts(record: Record, style: Style) -> list[Doubt]:
    """In the order of their first frames. There are none unless the style hides."""
    if not style.hides:
        return []
    found = list(_of_glimpses(record, style))
    for track in record.tracks:
        if style.conceals(track.id):
            found += _of_track(record, track)
        elif not style.hide:
            found += _of_clear_track(track)
    view = Box(0, 0, record.width, record.height)
    joined = ((one, one.box.intersection(view)) for one in _joined(record, found))
    return [replace(one, box=box if box.area else view) for one, box in joined]


def _of_glimpses(record: Record, style: Style) -> Iterator[Doubt]:
    for one, track in covered_glimpses(record, style):
        if not track and one.score >= STRONG and one.label != HEAD and _is_legible(one.box, one.label):
            path = one.path
            yield Doubt(
                range(min(path), max(path) + 1), None, reduce(Box.hull, path.values()), Reason.GLIMPSED
            )


def _of_track(record: Record, track: Track) -> Iterator[Doubt]:
    whereabouts, view, label = Whereabouts(record, track), Box(0, 0, record.width, record.height), track.label

    def doubt(frames: range, reason: Reason) -> Doubt:
        boxes = [place.box.padded(EDGE) for frame in frames for place in whereabouts.at(frame)]
        # What is lost may be anywhere.
        return Doubt(
            frames, track.id, view if reason is Reason.LOST else reduce(Box.hull, boxes or [view]), reason
        )

    for reason, run in groupby(track.frames, lambda frame: _reason(track.at(frame), label)):
        if reason and (frames := list(run)):
            yield doubt(range(frames[0], frames[-1] + 1), reason)
    for seen, way, reason in (
        (track.observations[0], range(whereabouts.frames.start, track.start), Reason.BEGINS),
        (track.observations[-1], range(track.frames.stop, whereabouts.frames.stop), Reason.ENDS),
    ):
        if way and seen.box and _is_legible(seen.box, label) and view.hull(seen.box.padded(EDGE)) == view:
            yield doubt(way, reason)


def _of_clear_track(track: Track) -> Iterator[Doubt]:
    """Whoever is taken for it is shown."""
    for before, after in pairwise(track.spans(State.TRACKED)):
        if box := track.at(after.start).box:
            yield Doubt(range(before.stop, after.start + 1), track.id, box.padded(EDGE), Reason.REGAINED)


def _reason(seen: Observation, label: str) -> Reason | None:
    if seen.state is not State.TRACKED:
        return Reason.LOST if seen.state is State.LOST else Reason.HIDDEN
    return Reason.UNSURE if seen.confidence < UNSURE and seen.box and _is_legible(seen.box, label) else None


def _is_legible(box: Box, label: str) -> bool:
    return box.h >= LEAST_HEIGHTS.get(label, 0)


def _joined(record: Record, found: list[Doubt]) -> list[Doubt]:
    """Those of one target become one. A glimpse joins any doubt in the same place."""
    joined: list[Doubt] = []
    recent: list[int] = []
    for one in sorted(found, key=lambda x: x.frames.start):
        now = record.time(one.frames.start)
        recent = [row for row in recent if now - record.time(joined[row].frames[-1]) < JOIN_SECONDS]
        row = next((row for row in recent if _are_of_one(joined[row], one)), None)
        if row is None:
            recent.append(len(joined))
            joined.append(one)
        else:
            first = joined[row]
            frames = range(first.frames.start, max(first.frames.stop, one.frames.stop))
            reason = min(first.reason, one.reason, key=list(Reason).index)
            joined[row] = Doubt(frames, first.track_id or one.track_id, first.box.hull(one.box), reason)
    return joined


def _are_of_one(first: Doubt, second: Doubt) -> bool:
    if first.track_id and second.track_id:
        return first.track_id == second.track_id
    return first.box.iou(second.box) > 0
