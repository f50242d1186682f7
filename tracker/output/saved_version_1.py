"""Version 1 of the saved result did not keep the user's word apart, so it is told by its traces."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tracker.results import OTHER, UNKNOWN, Finding, Label, Origin, Record, Stretch, Track


def migrated(record: Record) -> Record:
    """Drawn tracks came first and spanned every frame, as did any track that was redrawn.

    A found track that could pass for a drawn one is taken for one, since a rerun then keeps it.
    """
    tracks, are_found = [], False
    for track in record.tracks:
        are_found |= track.frames != record.frames
        is_found = are_found and len(track.target.keyframes) < 2
        origin = Origin.FOUND if is_found else Origin.DRAWN
        tracks.append(replace(track, origin=origin, labels=tuple(_own_labels(track))))
    return replace(record, tracks=tuple(tracks), finding=Finding() if are_found else None)


def _own_labels(track: Track) -> Iterator[Label]:
    """The user's labels were written with a confidence of exactly 1.

    The recogniser seldom reaches that, except in calling a whole track `other`.
    """
    runs = groupby(track, lambda item: item[1].label if item[1].label_confidence == 1 else UNKNOWN)
    for text, run in runs:
        frames = [frame for frame, _ in run]
        if text not in (UNKNOWN, "") and (text != OTHER or len(frames) < len(track.frames)):
            start = 0 if frames[0] == track.start else frames[0]
            yield Label(text, Stretch(start, None if frames[-1] == track.frames[-1] else frames[-1] + 1))
