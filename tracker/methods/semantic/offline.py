"""The detection term (section III.B.2): how much a box looks like the recognised category."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.files import MODELS
from tracker.methods.semantic import describer, people
from tracker.methods.semantic.describer import CONTEXT, SIDE, WORDS_LENGTH, load_codebook, project
from tracker.methods.semantic.region import Boxes, Patch, grown
from tracker.methods.semantic.search import Term, outer_boundary
from tracker.methods.semantic.settings import SemanticSettings
from tracker.recognition.bank import nearest_cost
from tracker.recognition.classifier import Classifier
from tracker.results import OTHER, Floats, Image

THRESHOLDS = MODELS / "semantic-thresholds.npz"
LAMBDA = 0.1  # Eq. 9


class Exemplars(NamedTuple):
    """One label's rows for one pyramid, and its threshold for Eq. 8."""

    rows: Floats
    threshold: float


@cache
def stored(name: str, kinds: tuple[str, ...] = ()) -> float:
    """A figure from training, as the mean over these kinds; for kinds that training never saw, the mean over all."""
    with np.load(THRESHOLDS) as file:
        chosen = np.isin(file["kinds"], kinds)
        return float((file[name][chosen] if chosen.any() else file[name]).mean())


class Pyramids:
    """The edge and word pyramids of any boxes within an area, as `describe` would give them."""

    def __init__(self, frame: Image, area: Box, typical: Box) -> None:
        self._patch = Patch.zoomed(frame, area, SIDE / CONTEXT / typical.w, SIDE / CONTEXT / typical.h)
        self._table = describer.edge_table(self._patch.picture)

    def edges(self, boxes: Boxes) -> Floats:
        return describer.edge_pyramids(self._table, self._patch.windows(grown(boxes, CONTEXT)))

    def words(self, boxes: Boxes) -> Floats:
        windows = self._patch.windows(grown(boxes, CONTEXT))
        return describer.word_pyramids(self._patch.picture, windows, load_codebook().vocabulary)


class OfflineModel:
    def __init__(self, classifier: Classifier, settings: SemanticSettings) -> None:
        self._classifier, self._settings = classifier, settings
        codebook = load_codebook()
        hands = classifier.bank.parts[0] == describer.HAND_EDGES
        self._edge_axes = codebook.hand_edges if hands else codebook.edges
        self._word_axes = codebook.hand_words if hands else codebook.words
        self._exemplars = cache(self._gather)

    def terms(self, frame: Image, expected: Box, category: str | None) -> list[Term]:
        """The terms of Ed for boxes near `expected`. Without a category there are none."""
        settings = self._settings
        if not settings.simultaneous:
            if category is None:
                return []
            if self._classifier.class_set.kinds[category] == ("person",):
                return [self._people_term(frame, expected)]
        pyramids = Pyramids(frame, outer_boundary(expected).grown(CONTEXT), expected)
        if category is None or settings.simultaneous:
            return [
                Term("joint", lambda boxes: self._joint_energies(pyramids, boxes, category), 1.0, costly=True)
            ]
        return self._exemplar_terms(pyramids, category)

    def _exemplar_terms(self, pyramids: Pyramids, label: str) -> list[Term]:
        """Eq. 6, and Eq. 5 if it is asked for."""
        edges, words = self._exemplars(label)
        terms = [
            Term(
                "edges",
                lambda boxes: nearest_cost(project(pyramids.edges(boxes), self._edge_axes), edges.rows),
                self._settings.edges_weight * self._settings.escale,
                edges.threshold,
                costly=True,
            ),
            Term(
                "words",
                lambda boxes: nearest_cost(
                    WORDS_LENGTH * project(pyramids.words(boxes), self._word_axes), words.rows
                ),
                self._settings.words_weight * self._settings.escale,
                words.threshold,
                costly=True,
            ),
        ]
        return terms if self._settings.words_in_search else terms[:1]

    def _joint_energies(self, pyramids: Pyramids, boxes: Boxes, category: str | None) -> NDArray:
        """Eq. 9 without Et, each box taking the category that suits it best. `other` costs the threshold."""
        edges = project(pyramids.edges(boxes), self._edge_axes)
        switch = LAMBDA * self._settings.switch_cost * self._classifier.bank.temperature
        costs = [
            (1 + LAMBDA)
            * self._settings.edges_weight
            * np.broadcast_to(
                stored("edges") if label == OTHER else nearest_cost(edges, self._exemplars(label)[0].rows),
                len(boxes),
            )
            + switch * (label != (category or OTHER))
            for label in self._classifier.labels
        ]
        return np.min(costs, axis=0) * self._settings.escale

    def _people_term(self, frame: Image, expected: Box) -> Term:
        zoom = people.PERSON_HEIGHT / expected.h
        area = expected.resized(
            *(np.array([people.WINDOW_WIDTH, people.WINDOW_HEIGHT]) + 3 * people.CELL) / zoom
        )
        patch = Patch.zoomed(frame, area, zoom, zoom)
        table = people.people_table(patch.picture)

        def energies(boxes: Boxes) -> NDArray:
            # The window has one shape, so only a box's centre and height count.
            shape = np.array([people.WINDOW_WIDTH, people.WINDOW_HEIGHT]) / people.PERSON_HEIGHT
            windows = patch.windows(grown(boxes, shape * boxes[:, 3:] / boxes[:, 2:]))
            return people.people_energy(people.margins(people.people_features(table, windows)))

        return Term("people", energies, self._settings.people_weight, stored("people"), costly=True)

    def _gather(self, label: str) -> list[Exemplars]:
        rows, kinds = self._classifier.exemplars(label), self._classifier.class_set.kinds[label]
        return [
            Exemplars(rows[:, part.start : part.stop].copy(), stored(term, kinds))
            for part, term in zip(self._classifier.bank.parts, ("edges", "words"), strict=True)
        ]
