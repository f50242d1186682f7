"""What the blur look covers. A face shown on one frame is shown, so every doubt widens the cover."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from tracker.analysis.ownership import covered_glimpses
from tracker.analysis.whereabouts import Place, Whereabouts
from tracker.boxes import Box
from tracker.covers import CARRY_SECONDS, DWINDLE_SECONDS, HEAD, PERSON, head_of
from tracker.masks import Mask
from tracker.network.kinds import FACE
from tracker.output.patches import Patch, paint
from tracker.results import OTHER, Record, State, Track
from tracker.styles import Style
from tracker.video.frame import Planes

# Margins, in sides of what is covered: when its place is sure, and what is added as the doubt rises to 1.
THING_MARGINS = 0.15, 0.5
FACE_MARGINS = 0.45, 0.3  # with hair and ears
HEAD_MARGINS = 0.2, 0.15
BODY_MARGINS = 0.0, 0.03
BODY_ROUNDING = 0.6
FEATHER = 0.12  # in sides of the head, or of a thing
FULL_MASK = 0.25  # of its box; a mask that fills less has missed a part of its object
GLIMPSE_DOUBT = 0.3
FIGURE = 1.8  # height over width, below which a person's box may hold little but a head


class Concealer:
    def __init__(self, record: Record, style: Style) -> None:
        self._size, self._style = (record.width, record.height), style
        self._tracks: dict[int, list[tuple[Whereabouts, str]]] = defaultdict(list)
        self._glimpses: dict[int, list[tuple[Box, str, float]]] = defaultdict(list)
        self._covers: dict[int, list[Box]] = defaultdict(list)
        for track in record.tracks:
            if style.conceals(track.id):
                whereabouts, label = Whereabouts(record, track), _covered_as(track, record)
                for frame in whereabouts.frames:
                    self._tracks[frame].append((whereabouts, label))
        for glimpse, _ in covered_glimpses(record, style):
            for frame, box in glimpse.path.items():
                left = CARRY_SECONDS - abs(record.time(frame) - record.time(glimpse.frame))
                self._glimpses[frame].append((box, glimpse.label, min(1, max(0, left / DWINDLE_SECONDS))))
        for cover in record.covers:
            for frame in range(max(cover.start, record.start), min(cover.stop, record.frames.stop)):
                self._covers[frame].append(cover.box)

    def __call__(self, planes: Planes, frame: int) -> Planes:
        paint(planes, self._patches(frame), self._style.cover, self._size)
        return planes

    def _patches(self, frame: int) -> Iterator[Patch]:
        for whereabouts, label in self._tracks.get(frame, ()):
            seen = whereabouts.track.at(frame)
            for place in whereabouts.at(frame):
                yield from self._over(place, label, seen.mask if seen.state is State.TRACKED else None)
        for box, label, size in self._glimpses.get(frame, ()):
            yield from (patch.shrunk(size) for patch in self._over(Place(box, GLIMPSE_DOUBT), label))
        for box in self._covers.get(frame, ()):
            yield Patch.around(box, 0, FEATHER * min(box.w, box.h))

    def _over(self, place: Place, label: str, mask: Mask | None = None) -> Iterator[Patch]:
        box, doubt = place

        def around(part: Box, margins: tuple[float, float], feather: float, rounding: float) -> Patch:
            return Patch.around(part, part.side * (margins[0] + doubt * margins[1]), feather, rounding)

        if label == FACE:
            yield around(box, FACE_MARGINS, 2 * FEATHER * box.side, 1)
        elif label == HEAD:
            yield around(box, HEAD_MARGINS, FEATHER * box.side, 1)
        elif label != PERSON:
            yield around(box, THING_MARGINS, FEATHER * box.side, 0)  # its mask may miss the part that tells
        else:
            head = head_of(box)
            yield (top := around(head, HEAD_MARGINS, FEATHER * head.side, 1))
            if self._style.part == "whole":
                yield _fitted(
                    around(box, BODY_MARGINS, top.feather, BODY_ROUNDING)._replace(cell=top.cell), box, mask
                )


def _covered_as(track: Track, record: Record) -> str:
    """A close-up's face can reach below `head_of`. Unless faces were looked for, all of it is covered."""
    finding = record.finding
    has_faces = finding and finding.thorough and finding.auto == "detect" and not finding.own_detector
    if track.label != PERSON or has_faces:
        return track.label
    aspects = [seen.box.h / seen.box.w for seen in track.observations if seen.box and seen.box.w]
    return PERSON if median(aspects or [0]) >= FIGURE else OTHER


def _fitted(patch: Patch, box: Box, mask: Mask | None) -> Patch:
    if not mask or mask.bits().sum() < FULL_MASK * box.area:
        return patch
    return patch._replace(box=mask.box, reach=THING_MARGINS[0] * box.side, mask=mask)
