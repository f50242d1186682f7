"""A record frame by frame, in time that grows with its observations and not with tracks times frames."""

from tracker.results import Observation, Record, Track


def by_frame(record: Record) -> dict[int, list[tuple[Track, Observation]]]:
    """For each frame in order, the tracks that are alive on it."""
    alive: dict[int, list[tuple[Track, Observation]]] = {frame: [] for frame in record.frames}
    for track in record.tracks:
        for frame, seen in track:
            alive[frame].append((track, seen))
    return alive
