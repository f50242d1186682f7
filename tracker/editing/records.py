"""Adding, deleting, merging, splitting and trimming tracks. The blur errs towards hiding after each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tracker.boxes import SAME_OBJECT
from tracker.covers import Glimpse
from tracker.editing.tracks import Path, hull, named, own_label, part, with_keyframes, with_path
from tracker.errors import OptionError
from tracker.results import Label, Observation, Origin, Record, State, Stretch, Target, Track
from tracker.styles import Style


def with_tracks(record: Record, *changed: Track, without: Collection[int] = ()) -> Record:
    """Each takes the place of the track with its id, if there is one."""
    by_id = {track.id: track for track in (*record.tracks, *changed) if track.id not in without}
    return replace(record, tracks=tuple(by_id.values()), last_id=record.next_id - 1)


def added(record: Record, tracks: Sequence[Track]) -> Record:
    """Under new ids. Someone who adds a target under the blur wants it hidden."""
    new = [replace(track, id=track_id) for track_id, track in enumerate(tracks, record.next_id)]
    hide = record.style.hide and (*record.style.hide, *(track.id for track in new))
    return with_tracks(replace(record, style=replace(record.style, hide=hide)), *new)


def deleted(record: Record, track: Track) -> Record:
    """Its id stays in `hide`, since an empty one would mean everybody."""
    record = replace(record, style=_unchosen(record.style, {track.id}))
    return with_tracks(_with_removed(record, track, dict(track)), without=[track.id])


def trimmed(record: Record, track: Track, stretch: Stretch) -> Record:
    rest = {frame: seen for frame, seen in track if frame not in stretch}
    return with_tracks(_with_removed(record, track, rest), part(track, stretch))


def split(record: Record, track: Track, frame: int) -> Record:
    """From `frame` on it is someone else, who has no name yet and whom nobody has chosen to leave clear."""
    if frame not in track.frames[1:]:
        raise OptionError(
            f"target {track.id} is on frames {track.start} to {track.frames[-1]}, "
            f"so a split on frame {frame} would leave one part empty"
        )
    later = replace(named(part(track, Stretch(frame)), ""), id=record.next_id)
    if track.id in record.style.hide:
        record = replace(record, style=replace(record.style, hide=(*record.style.hide, later.id)))
    return with_tracks(record, part(track, Stretch(0, frame)), later)


def merged(record: Record, tracks: Sequence[Track]) -> Record:
    """Under the first one's id. Where they disagree, the earlier in the list is believed."""
    sources = _sources(tracks)
    is_drawn = all(track.origin is Origin.DRAWN and track.bounds == Stretch() for track in tracks)
    whole = replace(
        named(tracks[0], next(filter(None, (track.target.name for track in tracks)), "")),
        origin=Origin.DRAWN if is_drawn else Origin.EDITED,
        labels=(*(label for track in tracks[::-1] for label in track.labels), *_own_labels(sources)),
        bounds=hull(*(track.bounds for track in tracks)),
    )
    whole = with_keyframes(whole, {key.frame: key for track in tracks[::-1] for key in track.drawn})
    whole = with_path(whole, {frame: track.at(frame) for frame, track in sources.items()})
    style = _merged_style(record.style, [track.id for track in tracks])
    glimpses = [] if style.hides and not style.conceals(whole.id) else _displaced(tracks, whole)
    record = replace(record, style=style, glimpses=(*record.glimpses, *glimpses))
    return with_tracks(record, whole, without=[track.id for track in tracks[1:]])


def anonymised(record: Record, style: Style) -> Record:
    """Without any picture, or the name of any target that this style conceals."""
    nameless = (named(track, "") for track in record.tracks if style.conceals(track.id))
    return replace(with_tracks(record, *nameless), fingerprint=(), own_classes=b"")


def glimpses_of(path: Path) -> list[Glimpse]:
    return [Glimpse(frame, seen.box, seen.label, seen.confidence) for frame, seen in path.items() if seen.box]


def _with_removed(record: Record, track: Track, path: Path) -> Record:
    """Only where it was is kept: no name, label or mask.

    To take somebody out of another look is not to say that the blur may show them, so they stay `FOUND`.
    """
    bare = {n: Observation(x.box, x.state, x.confidence) for n, x in path.items() if x.state is State.TRACKED}
    is_somebody = not (record.style.hides or track.origin is Origin.DRAWN)
    origin = Origin.FOUND if is_somebody else Origin.EDITED
    remains = [with_path(Track(track.id, Target(()), 0, (), origin), bare)] if bare else []
    glimpses = glimpses_of(path) if is_somebody and record.finding and record.finding.thorough else []
    return replace(record, removed=(*record.removed, *remains), glimpses=(*record.glimpses, *glimpses))


def _sources(tracks: Sequence[Track]) -> dict[int, Track]:
    """The track to believe on each frame, in order."""

    def standing(track: Track, frame: int) -> tuple[bool, ...]:
        seen, is_key = track.at(frame), any(key.frame == frame for key in track.drawn)
        return is_key, seen.is_sure, seen.state is State.TRACKED, bool(seen.box), frame in track.frames

    sources = {}
    for frame in sorted({frame for track in tracks for frame in track.frames}):
        best = sources[frame] = max(tracks, key=lambda track: standing(track, frame))
        for other in tracks:
            box, seen = best.at(frame).box, other.at(frame)
            if box and seen.box and seen.is_sure and not box.iou(seen.box):
                raise OptionError(
                    f"targets {best.id} and {other.id} are in different places on frame {frame}; "
                    "trim or split the one that is wrong, and then merge"
                )
    return sources


def _own_labels(sources: dict[int, Track]) -> Iterator[Label]:
    """Each part keeps the user's labels on the frames that it gives to the whole."""
    for text, run in groupby(sources, lambda frame: own_label(sources[frame], frame)):
        if text:
            frames = list(run)
            yield Label(text, Stretch(frames[0], frames[-1] + 1))


def _displaced(tracks: Sequence[Track], whole: Track) -> list[Glimpse]:
    """The boxes that the merged track leaves out, which the blur must go on covering."""
    glimpses = (glimpse for track in tracks for glimpse in glimpses_of(dict(track)))
    return [x for x in glimpses if x.box.iou(whole.at(x.frame).box or x.box) < SAME_OBJECT]


def _merged_style(style: Style, ids: Sequence[int]) -> Style:
    """The whole is concealed if any part was."""
    if any(map(style.conceals, ids)):
        style = _unchosen(style, ids)

    def renumbered(chosen: Sequence[int]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(ids[0] if one in ids else one for one in chosen))

    focus = ids[0] if style.focus in ids else style.focus
    return replace(style, hide=renumbered(style.hide), clear=renumbered(style.clear), focus=focus)


def _unchosen(style: Style, ids: Collection[int]) -> Style:
    """With none of these in focus or left clear."""
    clear = tuple(one for one in style.clear if one not in ids)
    return replace(style, clear=clear, focus=None if style.focus in ids else style.focus)
