"""What happens in a record: comings and goings, changes of label, and people at cars."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tracker.analysis.referee import rounds
from tracker.boxes import Box
from tracker.network.kinds import family
from tracker.results import OTHER, UNKNOWN, Event, EventKind, Record, State, Track

SHORTEST_GAP = 0.3  # seconds; a briefer one is a blink of the tracker, not an event
EDGE = 0.25  # of its size: a box this near the picture's edge is on its way out
AT_CAR = 1.2  # a person is at a car if they touch its box, grown by this
DRIVEN_OFF = 0.3  # of the car's width


def with_events(record: Record) -> Record:
    """The record with its events worked out afresh from its tracks."""
    cars = _Cars(record)
    events = [event for track in record.tracks for event in _comings_and_goings(record, track, cars)]
    if record.classes == "hands":
        events += rounds(record)
    else:
        events += [event for track in record.tracks for event in _label_changes(track)]
    return replace(record, events=tuple(sorted(events, key=lambda event: (event.frame, event.ids))))


class _Car:
    def __init__(self, track: Track) -> None:
        self.track, self.id, self.title = track, track.id, track.title
        self._centres = np.array([seen.box.centre if seen.box else (np.nan,) * 2 for _, seen in track])

    def drives_off(self, since: int) -> int | None:
        """The first frame on which it is well away from where it stood."""
        parked = self.track.at(since).box
        assert parked
        away = (
            np.hypot(*(self._centres[since - self.track.start :] - parked.centre).T) > DRIVEN_OFF * parked.w
        )
        return since + int(away.argmax()) if away.any() else None


class _Cars:
    """Where the cars are on each frame, worked out once for all events."""

    def __init__(self, record: Record) -> None:
        self._on: dict[int, list[tuple[_Car, Box]]] = {}
        for track in record.tracks:
            boxes = {frame: seen.box for frame, seen in track if seen.box and family(seen.label) == "car"}
            if boxes:
                car = _Car(track)
                for frame, box in boxes.items():
                    self._on.setdefault(frame, []).append((car, box))

    def at(self, person: Box, frame: int) -> _Car | None:
        near = (car for car, box in self._on.get(frame, ()) if person.intersection(box.grown(AT_CAR)).area)
        return next(near, None)


def _comings_and_goings(record: Record, track: Track, cars: _Cars) -> Iterator[Event]:
    title = track.title

    def event(frame: int, kind: EventKind, verb: str, car: _Car | None = None) -> Event:
        ids = (track.id, car.id) if car else (track.id,)
        return Event(frame, kind, ids, f"{title} {verb} {car.title if car else ''}".strip())

    def lasts(first: int, last: int) -> bool:
        return record.time(last) - record.time(first) > SHORTEST_GAP

    sightings = [(frame, seen.box) for frame, seen in track if seen.box and seen.state is State.TRACKED]
    if not sightings:
        return
    if lasts(record.start, sightings[0][0]):
        yield event(sightings[0][0], EventKind.APPEARS, "appears")
    returns = [*sightings[1:], (record.frames[-1], None)]
    for (last, box), (back, box_on_return) in zip(sightings, returns, strict=True):
        if back - last < 2 or not lasts(last, back):
            continue
        if at_edge(record, box):
            yield event(last + 1, EventKind.LEAVES, "leaves")
        else:
            yield event(last + 1, EventKind.HIDDEN, "is hidden")
        car = cars.at(box, last) if track.at(last).label == "person" else None
        if box_on_return and car and car is cars.at(box_on_return, back):
            yield event(back, EventKind.PASSES_BEHIND, "passes behind", car)
        elif box_on_return:
            yield event(back, EventKind.RETURNS, "returns")
        elif car and (moved := car.drives_off(last)):
            yield event(moved, EventKind.GETS_IN, "gets in", car)


def at_edge(record: Record, box: Box) -> bool:
    return box.grown(1 + 2 * EDGE).share_inside(Box(0, 0, record.width, record.height)) < 0.99


def _label_changes(track: Track) -> Iterator[Event]:
    for (_, before), (frame, seen) in pairwise(track):
        if before.label != seen.label and UNKNOWN not in (before.label, seen.label):
            label = "none of the classes" if seen.label == OTHER else seen.label
            who = track.target.name or f"target {track.id}"
            yield Event(frame, EventKind.CHANGES_LABEL, (track.id,), f"{who} is now {label}")
