"""Whose each glimpse is. It goes by the boxes and not by ids, so it holds after any edit of the tracks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from tracker.boxes import SAME_OBJECT, Box
from tracker.covers import HEAD, PERSON, Glimpse, head_of
from tracker.detection.protocol import STRONG
from tracker.network.kinds import COCO_KINDS, FACE
from tracker.results import Observation, Record, State, Track
from tracker.styles import Style

INSIDE = 0.8  # of a part's box is in that of the whole
LEAST_FACE = 0.04  # of the area in which a head may be; a smaller face there is somebody's further off


def tracks_by_frame(tracks: Iterable[Track]) -> Mapping[int, list[Track]]:
    index = defaultdict(list)
    for track in tracks:
        for frame in track.frames:
            index[frame].append(track)
    return index


def covered_glimpses(record: Record, style: Style) -> Iterator[tuple[Glimpse, Track | None]]:
    """Those that the style hides, each with the track that it is of. One of nobody may be anybody."""
    for glimpse, track in matched(record.glimpses, tracks_by_frame(record.tracks)):
        if style.conceals(track.id) if track else not style.hide:
            yield glimpse, track


def matched(
    glimpses: Iterable[Glimpse], tracks: Mapping[int, list[Track]]
) -> Iterator[tuple[Glimpse, Track | None]]:
    """Each with the track that it fits best, if any. No track has two faces, or two sure detections."""
    for frame, together in groupby(sorted(glimpses, key=lambda x: x.frame), lambda x: x.frame):
        present = [track for track in tracks.get(frame, ()) if track.at(frame).state is State.TRACKED]
        here, owners, taken = list(together), dict[int, Track](), dict[tuple[int, str], Box]()
        fits = ((_fit(x, track.at(frame)), row, track) for row, x in enumerate(here) for track in present)
        for _, row, track in sorted((x for x in fits if x[0]), key=lambda x: -x[0]):
            one = here[row]
            if row not in owners and (one.label == FACE or one.score >= STRONG):
                first = taken.setdefault((track.id, one.label), one.box)
                if first is not one.box and not _doubles_face(one, first):
                    continue
            owners.setdefault(row, track)
        yield from ((one, owners.get(row)) for row, one in enumerate(here))


def _fit(glimpse: Glimpse, seen: Observation) -> float:
    """0 if it is of something else."""
    box, whole = glimpse.box, seen.box
    if not (whole and (overlap := box.iou(whole))):
        return 0
    is_unknown = seen.label not in (*COCO_KINDS, FACE)  # under the user's own label it may be a person still
    if glimpse.label in (FACE, HEAD) and (seen.label == PERSON or is_unknown):
        head = head_of(whole)
        if _is_face_of(box, head) or box.iou(head) > SAME_OBJECT:
            return box.iou(head)
    if glimpse.label == HEAD:
        is_part = (seen.label == FACE or is_unknown) and _is_face_of(whole, box)
    elif glimpse.label == FACE:
        is_part = seen.label == FACE and _doubles_face(glimpse, whole)
    else:  # a detector doubles things weakly; lower down in a person's box, that may be a child
        is_part = glimpse.score < STRONG and box.share_inside(whole) > INSIDE
        is_part &= glimpse.label != PERSON or box.y < head_of(whole).centre[1]
    return overlap if is_part or overlap > SAME_OBJECT else 0


def _doubles_face(glimpse: Glimpse, face: Box) -> bool:
    """Hair and chins pass weakly for faces. A neighbour's face would be off to one side."""
    is_in_line = abs(glimpse.box.centre[0] - face.centre[0]) < face.w / 3
    return glimpse.score < STRONG and is_in_line and glimpse.box.iou(face) > 0


def _is_face_of(face: Box, head: Box) -> bool:
    is_at_top = face.y - head.y < 2 * face.h
    return is_at_top and face.share_inside(head) > INSIDE and face.area > LEAST_FACE * head.area
