"""Records that are made up from boxes, for tests of what comes after tracking."""

from tracker import Keyframe, Observation, State, Target, Track
from tracker.results import ABSENT, Record


def made_track(track_id, boxes, label="person", start=0, name="", mask=None):
    """It is lost where a box is None."""
    seen = (Observation(box, State.TRACKED, 1.0, label, 1.0, mask=mask) if box else ABSENT for box in boxes)
    return Track(track_id, Target((Keyframe(start, boxes[0]),), name), start, tuple(seen))


def made_record(*tracks, times=None, size=(320, 240)):
    times = times or [frame / 30 for frame in range(max(track.frames.stop for track in tracks))]
    return Record("clip.mp4", len(times), *size, 0, tuple(times), "hybrid", "everyday", "balanced", tracks)
