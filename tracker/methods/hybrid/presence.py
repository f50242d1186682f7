"""The chance that a look is on the target.

The network's score alone passes almost any footage. Two logistic models add colour and, when that
leaves doubt, the embedding and the recognised category. docs/hybrid.md says how they were fitted.
"""

import math

import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.methods.hybrid.matcher import Look
from tracker.network.describer import CONTEXT, SIZE
from tracker.network.heads import embed
from tracker.recognition.classifier import Classifier
from tracker.results import Floats, Image

SAMPLES = 24  # across the box
CENTRE_WEIGHTS = np.outer(*[np.hanning(SAMPLES + 2)[1:-1]] * 2).ravel()
HOPELESS, PLAIN, BEYOND_DOUBT = -4.5, 0.5, 5.0  # log odds


class Presence:
    """Holds the target's first appearance and a recent one."""

    def __init__(self, frame: Image, box: Box, classifier: Classifier | None, category_weight: float) -> None:
        self._classifier, self._category_weight = classifier, category_weight
        self._colours = np.array([_colours(frame, box)] * 2)
        self._crops = [_thing(frame, box)] * 2
        self._embeddings: list[Floats] = []  # of the first crops, made only when doubt calls for them

    def renew(self, frame: Image, box: Box) -> None:
        self._colours[1], self._crops[1] = _colours(frame, box), _thing(frame, box)
        del self._embeddings[1:]

    def glance(self, frame: Image, look: Look) -> float:
        colour = float((self._colours @ _colours(frame, look.box)).max())
        identity = math.log((look.identity + 1e-5) / (1 - look.identity + 1e-5))
        return 1 / (1 + math.exp(-(10 * look.score + 0.5 * identity + 5.5 * colour - 8)))

    def chance(self, frame: Image, look: Look, category: str | None, *, missing: bool) -> float:
        colour = float((self._colours @ _colours(frame, look.box)).max())
        identity = math.log((look.identity + 1e-5) / (1 - look.identity + 1e-5))
        odds = 10 * look.score + 0.3 * identity + 5.5 * colour - 8
        if HOPELESS < odds < (BEYOND_DOUBT if missing else PLAIN):
            self._embeddings += [embed(one) for one in self._crops[len(self._embeddings) :]]
            embedding = embed(_thing(frame, look.box))
            likeness = float(np.dot(self._embeddings, embedding).max())
            odds = 8 * look.score + 0.3 * identity + 2.5 * colour + 11 * likeness - 13
            if self._classifier and category:
                cost = self._classifier.costs_of(embedding)[self._classifier.labels.index(category)]
                odds += self._category_weight * (math.exp(-cost) - 0.3)
        return 1 / (1 + math.exp(-odds))


def _thing(frame: Image, box: Box) -> Image:
    return crop(frame, box.grown(CONTEXT), SIZE)


def _colours(frame: Image, box: Box) -> np.ndarray:
    """The root of a histogram, so that a dot product is the Bhattacharyya coefficient."""
    bins = (crop(frame, box, (SAMPLES, SAMPLES)) >> 5).reshape(-1, 3) @ np.array([64, 8, 1])
    return np.sqrt(np.bincount(bins, CENTRE_WEIGHTS, 512) / CENTRE_WEIGHTS.sum())
