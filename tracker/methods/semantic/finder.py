"""The automatic start (section IV.F): a sliding window on the offline energy and on the people SVM."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.overlap import suppress
from tracker.methods.semantic import describer, people
from tracker.methods.semantic.offline import Pyramids, stored
from tracker.recognition.bank import nearest_cost
from tracker.recognition.class_sets import BACKGROUND, VOC, VOC_KINDS
from tracker.recognition.classifier import Classifier
from tracker.results import Detection, Image

PEOPLE_PIXELS = 600_000  # the largest picture that the SVM scans, and so the smallest person it finds
MOST_ZOOM = 2.0
LEAST_MARGIN = 0.2

ASPECTS = 2.0 ** np.arange(-1.5, 2, 0.5)  # width over height
SIDES = 0.85 / 1.25 ** np.arange(8)  # as shares of the side of the frame's area
STRIDE = 1 / 7  # of a window
SHORTLIST, DESCRIBED = 200, 12  # the windows that get the exact edge energy, and the full description
LEAST_LEAD = 0.0
MOST_OVERLAP = 0.3


class SlidingWindowFinder:
    def __init__(self) -> None:
        self._classifier = Classifier(describer.PyramidDescriber(), VOC)
        start, stop, _ = describer.EDGES
        self._edges = {
            kind: rows[:, start:stop].copy() for kind, rows in self._classifier.bank.exemplars.items()
        }

    def find(self, frame: Image, kinds: Collection[str]) -> list[Detection]:
        found = _strongest(_people(frame)) if "person" in kinds else []
        if things := [kind for kind in VOC_KINDS if kind in kinds and kind != "person"]:
            found += _strongest(self._things(frame, things))
        view = frame.shape[1], frame.shape[0]
        return sorted(
            (Detection(x.box.clipped(*view), x.label, x.score) for x in found), key=lambda x: -x.score
        )

    def _things(self, frame: Image, kinds: list[str]) -> Iterator[Detection]:
        scanned = list(_scan(frame))
        if not scanned:
            return
        boxes, edges = map(np.concatenate, zip(*scanned, strict=True))
        # A kind's mean exemplar is enough to rule out nearly all windows.
        means = np.array(
            [self._edges[kind].mean(axis=0) - self._edges[BACKGROUND].mean(axis=0) for kind in kinds]
        )
        likeness = edges @ means.T - 10 * ~_usual_shapes(boxes, kinds)
        rows = np.argsort(-likeness.max(axis=1))[:SHORTLIST]
        boxes, edges, guesses = boxes[rows], edges[rows], likeness[rows].argmax(axis=1)
        # Bland windows are near every kind, so it is the lead over the background that counts.
        leads = nearest_cost(edges, self._edges[BACKGROUND])
        for guess in np.unique(guesses):
            leads[guesses == guess] -= nearest_cost(edges[guesses == guess], self._edges[kinds[guess]])
        bank = self._classifier.bank
        for row in suppress(boxes, leads, 0.5)[:DESCRIBED]:
            box = Box(*boxes[row].tolist())
            costs = bank.costs(self._classifier.describer.describe(frame, box)[None])[0]
            kind = list(bank.exemplars)[costs.argmin()]
            if kind in kinds and costs.min() < bank.thresholds[kind]:
                d = Detection(box, kind, float(costs[-1] - costs.min()))
                yield d


def _people(frame: Image) -> Iterator[Detection]:
    view = Box(0, 0, frame.shape[1], frame.shape[0])
    zoom = min(MOST_ZOOM, (PEOPLE_PIXELS / view.area) ** 0.5)
    rim = (people.WINDOW_HEIGHT - people.PERSON_HEIGHT) / zoom
    for boxes, features in people.every_window(frame, view.resized(view.w + rim, view.h + rim), zoom):
        margins = people.margins(features)
        for row in np.flatnonzero(margins > LEAST_MARGIN):
            yield Detection(
                Box(*boxes[row].tolist()), "person", float(np.exp(-people.people_energy(margins[row])))
            )


def _scan(frame: Image) -> Iterator[tuple[NDArray, NDArray]]:
    """For each window shape that fits, its boxes and their projected edge pyramids."""
    view = Box(0, 0, frame.shape[1], frame.shape[0])
    for side in SIDES[SIDES * view.side >= describer.SIDE / 3] * view.side:
        for aspect in ASPECTS:
            w, h = side * aspect**0.5, side / aspect**0.5
            if w <= view.w and h <= view.h:
                xs, ys = (
                    np.linspace(0, room - x, round((room - x) / x / STRIDE) + 1)
                    for room, x in ((view.w, w), (view.h, h))
                )
                boxes = np.stack(np.broadcast_arrays(xs, ys[:, None], w, h), axis=-1).reshape(-1, 4)
                pyramids = Pyramids(frame, view, Box(0, 0, w, h))
                yield boxes, pyramids.edges(boxes)


def _usual_shapes(boxes: NDArray, kinds: list[str]) -> NDArray[np.bool_]:
    """For each box and kind, whether most objects of the kind leave room for such an aspect ratio."""
    aspects = boxes[:, 2:3] / boxes[:, 3:]
    least, most = ([stored(name, (kind,)) for kind in kinds] for name in ("least_aspect", "most_aspect"))
    return (aspects >= least) & (aspects <= most)


def _strongest(detections: Iterator[Detection]) -> list[Detection]:
    """Without those that overlap a stronger one, or lie mostly inside it."""
    kept: list[Detection] = []
    for one in sorted(detections, key=lambda x: -x.score):
        if all(one.box.iou(x.box) < MOST_OVERLAP and one.box.share_inside(x.box) < 0.7 for x in kept):
            kept.append(one)
    return kept
