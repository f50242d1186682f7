"""A user's own classes, by the network's embedding: each is the mean of its pictures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from tracker.boxes import Box
from tracker.files import MODELS
from tracker.network.embedding import EmbeddingExtractor
from tracker.recognition.bank import Bank, Part
from tracker.recognition.class_sets import ClassSet
from tracker.recognition.classifier import Classifier, described_pictures
from tracker.recognition.kind_model import KindModel, load_kind_model
from tracker.results import Floats, Image

METRIC = MODELS / "embedding-metric.npz"
KINDS_WEIGHT = 0.7  # of what a crop's kind seems to be, beside 1 for how it looks


@dataclass(frozen=True)
class Metric:
    """A space in which things of one class lie close together. `training.naming.fit` fits it."""

    kind_model: KindModel
    mean: Floats
    whitening: Floats  # shrinks the directions in which the things of one kind differ
    threshold: float  # a squared distance from the nearest class, beyond which a crop is `other`
    temperature: float

    name = EmbeddingExtractor.name

    def describe(self, frame: Image, box: Box) -> Floats:
        return self.placed(EmbeddingExtractor().describe(frame, box))

    def placed(self, embedding: Floats) -> Floats:
        roots = np.exp(self.kind_model.glance(embedding)[:-1] / 2)  # of each kind's chance
        return _unit(np.r_[_unit((embedding - self.mean) @ self.whitening), KINDS_WEIGHT * roots])

    def bank(self, examples: Mapping[str, Floats]) -> Bank:
        prototypes = {kind: _unit(rows.mean(axis=0))[None] for kind, rows in examples.items()}
        whole = Part(0, next(iter(prototypes.values())).size, 1.0)
        return Bank(prototypes, dict.fromkeys(prototypes, self.threshold), (whole,), self.temperature)


def prototype_classifier(class_set: ClassSet) -> Classifier:
    metric = _load_metric()
    return Classifier(metric, class_set, metric.bank(described_pictures(metric, class_set)))


@cache
def _load_metric() -> Metric:
    with np.load(METRIC) as stored:
        scalars = float(stored["threshold"]), float(stored["temperature"])
        return Metric(load_kind_model(), stored["mean"], stored["whitening"].astype(np.float32), *scalars)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)
