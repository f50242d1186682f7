"""Class costs for one crop: naive-Bayes nearest neighbour, with a threshold for `other`."""

from typing import Protocol

import numpy as np

from tracker.boxes import Box
from tracker.files import MODELS
from tracker.recognition.bank import Bank, load_bank
from tracker.recognition.class_sets import ClassSet
from tracker.results import OTHER, Floats, Image


class Describer(Protocol):
    """Turns a crop into features. Its banks are models/NAME-objects.npz and models/NAME-hands.npz."""

    name: str

    def describe(self, frame: Image, box: Box) -> Floats: ...


class Classifier:
    def __init__(self, describer: Describer, class_set: ClassSet, bank: Bank | None = None) -> None:
        self.describer, self.class_set = describer, class_set
        self.bank = bank or load_bank(MODELS / f"{describer.name}-{class_set.bank}.npz")
        self.labels = (OTHER, *class_set.kinds)
        kinds = self.bank.exemplars
        self._label_of_kind = np.array([self.labels.index(class_set.label_of(k) or OTHER) for k in kinds])
        self._thresholds = np.array([self.bank.thresholds[kind] for kind in kinds])

    def exemplars(self, label: str) -> Floats:
        return np.concatenate([self.bank.exemplars[kind] for kind in self.class_set.kinds[label]])

    def costs(self, frame: Image, box: Box) -> Floats:
        """-ln p(label | crop) for each of `labels`."""
        return self.costs_of(self.describer.describe(frame, box))

    def costs_of(self, description: Floats) -> Floats:
        by_kind = self.bank.costs(description[None])[0]
        costs = np.full(len(self.labels), np.inf, np.float32)
        # A crop that is too far even from its nearest kind is `other`.
        costs[0] = self._thresholds[by_kind.argmin()]
        np.minimum.at(costs, self._label_of_kind, by_kind)
        costs /= self.bank.temperature
        return costs + np.logaddexp.reduce(-costs)
