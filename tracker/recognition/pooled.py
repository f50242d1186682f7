"""Class costs for the crops of one target, by the kind model."""

from collections.abc import Callable

import numpy as np

from tracker.boxes import Box
from tracker.network.embedding import EmbeddingExtractor
from tracker.recognition.class_sets import ClassSet
from tracker.recognition.kind_model import KINDS, load_kind_model
from tracker.results import OTHER, Floats, Image

# An opinion's staleness is its age in crops, times the cosine distance from the crop that it was about.
# The first opinions are replaced sooner, so that a short track does not rest on one.
FIRST_STALENESS, MOST_STALENESS = 0.15, 0.75
SURE = 0.8  # a mean chance by the perceptron, above which the detectors seldom change a name
MEMORY = 5  # crops in that mean
LEAST_CHANCE = 1e-9  # keeps costs finite


class PooledClassifier:
    """The detectors cost five times as much as the perceptron, so they are asked only while it is unsure.

    Their opinion is kept until it is stale: at once if the target looks like something else, and never if
    it does not change at all.
    """

    def __init__(self, class_set: ClassSet, ask: Callable[[Image, Box], Floats]) -> None:
        self._ask, self._labels = ask, class_set.labels
        self._label_of_kind = [self._labels.index(class_set.label_of(kind) or OTHER) for kind in KINDS]
        self._glances: tuple[Floats, ...] = ()  # the latest
        self._asked: tuple[Floats, Floats] | None = None  # the embedding of that crop, and the opinion
        self._age, self._limit = 0, 0.0

    def costs(self, frame: Image, box: Box) -> Floats:
        """-ln p(label | crop) for each of the set's `labels`."""
        model, embedding = load_kind_model(), EmbeddingExtractor().describe(frame, box)
        logs = model.glance(embedding)
        self._glances, self._age = (*self._glances, logs)[-MEMORY:], self._age + 1
        if not is_sure(np.exp(self._glances).mean(axis=0)):
            logs = model.pooled(logs, self._opinion(frame, box, embedding))
        by_label = np.bincount(self._label_of_kind, np.exp(logs), len(self._labels))
        return -np.log(by_label.clip(LEAST_CHANCE), dtype=np.float32)

    def _opinion(self, frame: Image, box: Box, embedding: Floats) -> Floats:
        if self._asked is None or self._age * (1 - embedding @ self._asked[0]) > self._limit:
            self._asked, self._age = (embedding, self._ask(frame, box)), 0
            self._limit = min(MOST_STALENESS, self._limit + FIRST_STALENESS)
        return self._asked[1]


def is_sure(chances: Floats) -> bool:
    """Never of `other`, which is also what the perceptron says of a kind that it hardly knows."""
    return bool(chances[: KINDS.index(OTHER)].max() > SURE)
