"""The network's detector as a finder."""

from collections.abc import Collection, Iterator
from itertools import product

import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import suppress, vote
from tracker.network.heads import PATCH, detect
from tracker.network.kinds import VOC_KINDS
from tracker.results import Detection, Image

WHOLE_CELLS, TILE_CELLS = 768, 520  # 448 x 336 and 364 x 280 pixels, at 4:3
TILE = 0.58  # of each side, so that the four overlap
LEAST_SCORE, SAME_OBJECT = 0.25, 0.4
SMALL = 0.2  # of the frame's side: only such objects are taken from the tiles
LARGE = 0.1  # of that side: the whole frame shows such an object well enough to lead to it
SPREAD = 1.6 * PATCH  # the head cannot draw a box much thinner than this, so thin things come out wide


class NetworkFinder:
    def find(self, frame: Image, kinds: Collection[str], side: float | None = None) -> list[Detection]:
        """The whole frame is searched for large objects, and its quarters for small ones."""
        whole, wanted = Box(0, 0, frame.shape[1], frame.shape[0]), np.isin(VOC_KINDS, list(kinds))
        small = []
        is_large = side is not None and side > LARGE * whole.side
        for right, low in () if is_large else product((0, 1), repeat=2):
            tile = whole.scaled(TILE, TILE).moved(right * (1 - TILE) * whole.w, low * (1 - TILE) * whole.h)
            seen = _find_in(frame, tile, TILE_CELLS, wanted)
            small += [d for d in seen if d.box.side < SMALL * whole.side and not _is_cut(d.box, tile, whole)]
        large = list(_find_in(frame, whole, WHOLE_CELLS, wanted))
        small = [one for one in small if not any(_is_part(one, other) for other in large)]
        # A tile draws a small object better than the whole frame does, whatever their scores.
        found = [*small, *large]
        ranks = np.array([one.score + (place < len(small)) for place, one in enumerate(found)])
        kept = suppress(np.array([one.box for one in found]), ranks, SAME_OBJECT)
        return sorted((_with_best_score(found[row], found) for row in kept), key=lambda one: -one.score)


def _find_in(frame: Image, view: Box, cells: int, wanted: np.ndarray) -> Iterator[Detection]:
    width, height = (int(np.clip(round(side / view.side * cells**0.5), 1, 64)) * PATCH for side in view[2:])
    boxes, scores, _ = detect(crop(frame, view, (width, height)))
    best = (scores * wanted).max(axis=1)
    rows = np.flatnonzero((best > LEAST_SCORE) & (best > 0.7 * scores.max(axis=1)))
    boxes, scores, best = boxes[rows], scores[rows] * wanted, best[rows]
    for row in suppress(boxes, best, SAME_OBJECT):
        box = vote(boxes, row, best**2)
        box = box.resized(*(max(side**2 - SPREAD**2, (0.6 * side) ** 2) ** 0.5 for side in box[2:]))
        box = box.scaled(view.w / width, view.h / height).moved(view.x, view.y).intersection(view)
        if min(box.w, box.h) >= 2:
            yield Detection(box, VOC_KINDS[scores[row].argmax()], float(best[row]))


def _is_cut(box: Box, tile: Box, whole: Box) -> bool:
    return box.grown(1.3).intersection(whole).share_inside(tile) < 0.999


def _is_part(one: Detection, other: Detection) -> bool:
    is_within = one.box.share_inside(other.box) > 0.8 and other.box.area > 4 * one.box.area
    return is_within and one.score < other.score


def _with_best_score(one: Detection, found: list[Detection]) -> Detection:
    best = max((other for other in found if other.box.iou(one.box) > SAME_OBJECT), key=lambda x: x.score)
    return Detection(one.box, best.label, best.score)
