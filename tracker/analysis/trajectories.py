"""A track as arrays: where it was on each frame, from its first sighting to its last."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tracker.analysis.events import at_edge
from tracker.boxes import Box
from tracker.network.kinds import ANIMALS, VEHICLES
from tracker.results import Record, State, Track

Series = NDArray[np.float64]

ON_THE_GROUND = {"person", "quadruped", *VEHICLES, *ANIMALS} - {"aeroplane", "bird"}


@dataclass(frozen=True, eq=False)
class Trajectory:
    """It runs straight across the frames on which the target is hidden, since predictions can go astray."""

    id: int
    label: str
    frames: range
    is_seen: NDArray[np.bool_]
    centres: Series  # frames x 2
    anchors: Series  # the points that cross lines and enter zones
    sides: Series  # of the square with the box's area


def trajectories(record: Record, track: Track, anchor: str) -> list[Trajectory]:
    """One for each visit: a target that leaves on one side and returns on another crossed nothing."""
    tracked = State.TRACKED
    sightings = [seen.box if seen.state is tracked else None for seen in track.observations]
    frames = np.flatnonzero(np.fromiter(map(bool, sightings), bool)) + track.start
    boxes = np.fromiter(chain.from_iterable(filter(None, sightings)), float).reshape(-1, 4)
    returns = [
        after
        for after in np.flatnonzero(np.diff(frames) > 1) + 1
        if track.at(frames[after] - 1).state is State.LOST
        if any(at_edge(record, Box(*box)) for box in boxes[after - 1 : after + 1])
    ]
    label = track.label
    stands = anchor == "bottom" or (anchor == "auto" and label in ON_THE_GROUND)

    def visit(frames: NDArray[np.int64], boxes: Series) -> Trajectory:
        span = np.arange(frames[0], frames[-1] + 1)
        x, y, w, h = (np.interp(span, frames, column) for column in boxes.T)
        centres = np.column_stack([x + w / 2, y + h / 2])
        # Feet that are below the picture still stand in a zone that is drawn to its edge.
        feet = np.column_stack([centres[:, 0], np.minimum(y + h, record.height - 1)])
        is_seen = np.zeros(len(span), bool)
        is_seen[frames - frames[0]] = True
        covered = range(int(frames[0]), int(frames[-1]) + 1)
        return Trajectory(
            track.id, label, covered, is_seen, centres, feet if stands else centres, np.sqrt(w * h)
        )

    return list(map(visit, np.split(frames, returns), np.split(boxes, returns))) if frames.size else []


def runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The start and the stop of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
