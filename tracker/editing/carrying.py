"""Carrying the user's word over to the tracks of a new run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from tracker.editing.identities import owners
from tracker.editing.records import glimpses_of
from tracker.editing.tracks import Path, labelled_like, with_path
from tracker.errors import OptionError
from tracker.results import Keyframe, Observation, Origin, Record, Target, Track


def drawn_tracks(record: Record) -> list[Track]:
    """Those that a new run follows from their keyframes."""
    return [track for track in record.tracks if track.origin is Origin.DRAWN]


def spoken_of(record: Record) -> list[Track]:
    """The tracks of which the user has said anything."""
    chosen = {*record.style.hide, *record.style.clear, record.style.focus}
    return [
        track
        for track in record.tracks
        if track.origin is not Origin.FOUND or track.target.name or track.labels or track.id in chosen
    ]


def check_span(kept: Sequence[Track], span: range) -> None:
    for track in kept:
        left_out = [f"your box on frame {key.frame} of" for key in track.drawn if key.frame not in span]
        if left_out or not any(frame in span for frame in track.frames):
            raise OptionError(
                f"frames {span.start} to {span[-1]} leave out {next(iter(left_out), 'all of')} "
                f"target {track.id}; trim or delete it first"
            )


def carried(old: Record, run: Record, kept: Sequence[Track]) -> Record:
    """The new `run`, which began with the old drawn tracks, with all else that the user said.

    Each of the `kept` tracks takes the found boxes that are of its object, and has its old ones wherever
    there are none. The other found tracks are the new run's, under their old ids where they had any.
    """
    drawn = drawn_tracks(old)
    tracks = [with_path(one, dict(new)) for one, new in zip(drawn, run.tracks, strict=False)]
    found = run.tracks[len(drawn) :]
    earlier = {track.id: track for track in old.tracks if track.origin is not Origin.DRAWN}
    claims: dict[int, dict[int, Observation]] = {track.id: {} for track in kept if track.id in earlier}
    free_ids, new_ids, glimpses = earlier.keys() - claims.keys(), count(old.next_id), list(run.glimpses)
    for track, by_frame in zip(found, owners(found, list(earlier.values()), old.removed), strict=True):
        rest, votes = {}, Counter[int]()
        for frame, owner in by_frame.items():
            seen = track.at(frame)
            if owner and owner is not earlier.get(owner.id):
                # It was removed. The blur covers it, but where the user saw it blurred and said not to.
                glimpses += (
                    []
                    if owner.origin is Origin.EDITED and owner.at(frame).box
                    else glimpses_of({frame: seen})
                )
            elif seen.box and owner and owner.id in claims and frame not in claims[owner.id]:
                claims[owner.id][frame] = seen
            elif seen.box:
                rest[frame] = seen
                votes.update([owner.id] if owner and owner.id in free_ids else [])
        if rest:
            track_id = max(votes, key=votes.__getitem__, default=0) or next(new_ids)
            free_ids.discard(track_id)
            tracks.append(_keyed(with_path(replace(track, id=track_id), rest)))
    tracks += [_renewed(earlier[track_id], path, run.frames) for track_id, path in claims.items()]
    return replace(
        run,
        tracks=tuple(sorted(tracks, key=lambda track: track.id)),
        glimpses=tuple(glimpses),
        covers=old.covers,
        style=old.style,
        gauges=old.gauges,
        removed=old.removed,
        last_id=old.next_id - 1,
    )


def _renewed(track: Track, new: Path, span: range) -> Track:
    old = {frame: seen for frame, seen in track if frame in span}
    return _keyed(with_path(track, {**(labelled_like(old, new) if new else old), **new}))


def _keyed(track: Track) -> Track:
    """A found track that has lost the frame of its keyframe gets its first box for one."""
    if track.origin is not Origin.FOUND or all(key.frame in track.frames for key in track.target.keyframes):
        return track
    keyframes = [Keyframe(frame, seen.box) for frame, seen in track if seen.box]
    return replace(track, target=Target(tuple(keyframes[:1]), track.target.name))
