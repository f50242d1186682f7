"""The class that a target is exported under, and the number of each class."""

from tracker.recognition.class_sets import BUILT_IN
from tracker.results import OTHER, UNKNOWN, Observation, Record, Track

OBJECT = "object"  # a target that has neither a class nor a name

# Users' data sets hold these numbers, so a new class must come after all of them.
_SHIPPED = dict.fromkeys(label for class_set in BUILT_IN.values() for label in class_set.kinds)
SHIPPED_IDS = {label: number for number, label in enumerate(_SHIPPED)}


def class_of(track: Track, seen: Observation) -> str:
    return (track.target.name or OBJECT) if seen.label in (OTHER, UNKNOWN) else seen.label


def classes_in(record: Record) -> list[str]:
    return sorted(
        {class_of(track, seen) for track in record.tracks for seen in track.observations if seen.box}
    )


def class_ids(record: Record) -> dict[str, int]:
    """From 0. A shipped class has the same number in every clip; the user's own follow, and `OBJECT` last."""
    own = sorted(set(classes_in(record)) - _SHIPPED.keys(), key=lambda label: (label == OBJECT, label))
    return {label: number for number, label in enumerate([*_SHIPPED, *own])}
