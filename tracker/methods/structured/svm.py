"""The structured-output SVM of section 3.3, learnt online within a budget of support vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.methods.structured import smo
from tracker.methods.structured.settings import StructuredSettings
from tracker.results import Floats

OPTIMISE_STEPS = 10  # after each visit to an old frame


class Pattern(NamedTuple):
    """One frame's training boxes. Row 0 is the true box."""

    features: Floats
    losses: NDArray[np.float64]  # 1 - IoU with the true box


class StructuredSvm:
    """Works on features of length 1, or of length 0 where the picture is flat."""

    def __init__(self, dimensions: int, settings: StructuredSettings, random: np.random.Generator) -> None:
        self._settings, self._random = settings, random
        slots = settings.budget + 2  # a step adds up to two vectors before the budget is restored
        self.dual = smo.Dual.empty(slots)
        self.vectors = np.zeros((slots, dimensions), np.float32)
        self.patterns: dict[int, Pattern] = {}
        self._frames_seen = 0

    def score(self, features: Floats) -> Floats:
        """Eq. 12: F for each row."""
        beta = self.dual.beta.astype(np.float32)
        if self._settings.kernel_gamma == 0:
            return features @ (beta @ self.vectors)
        return self.kernel(features, self.vectors) @ beta

    def kernel(self, first: Floats, second: Floats) -> Floats:
        """exp(-gamma d^2) between rows, or the plain product if gamma is 0."""
        products, gamma = first @ second.T, self._settings.kernel_gamma
        return np.exp(2 * gamma * (products - 1)) if gamma else products

    def learn(self, pattern: Pattern) -> None:
        """Struck's schedule for one frame."""
        self.process_new(pattern)
        for _ in range(self._settings.revisits):
            self.process_old()
            self.optimise(OPTIMISE_STEPS)
        for unsupported in self.patterns.keys() - self.dual.owner.tolist():
            del self.patterns[unsupported]

    def process_new(self, pattern: Pattern) -> None:
        """Raise a new frame's true box against the box that most violates Eq. 8's margin."""
        owner, self._frames_seen = self._frames_seen, self._frames_seen + 1
        self.patterns[owner] = pattern
        gradients = self._gradients(pattern)
        self._step_against_worst(owner, self._slot(owner, 0, gradients), gradients)

    def process_old(self) -> None:
        """Look through all the boxes of an earlier frame for one that has come to violate the margin."""
        owner = smo.pick_owner(self.dual, self._random.random())
        if owner != smo.FREE:
            rising, _ = smo.steepest_pair(self.dual, owner, self._settings.slack_cost)
            self._step_against_worst(owner, rising, self._gradients(self.patterns[owner]))

    def optimise(self, steps: int) -> None:
        """Shift weight among the existing support vectors, which needs no new kernel values."""
        smo.optimise(self.dual, self._random.random(steps), self._settings.slack_cost)

    def _gradients(self, pattern: Pattern) -> NDArray[np.float64]:
        return -pattern.losses - self.score(pattern.features)

    def _step_against_worst(self, owner: int, rising: int, gradients: NDArray[np.float64]) -> None:
        falling = self._slot(owner, int(gradients.argmin()), gradients)
        smo.smo_step(self.dual, rising, falling, self._settings.slack_cost)
        smo.keep_budget(self.dual, self._settings.budget)

    def _slot(self, owner: int, sample: int, gradients: NDArray[np.float64]) -> int:
        """Where this sample is a support vector; it is added with a beta of 0 if need be."""
        dual = self.dual
        slot = smo.find(dual, owner, sample)
        if dual.owner[slot] == smo.FREE:
            dual.owner[slot], dual.sample[slot], dual.gradient[slot] = owner, sample, gradients[sample]
            self.vectors[slot] = self.patterns[owner].features[sample]
            dual.gram[slot] = dual.gram[:, slot] = self.kernel(self.vectors, self.vectors[slot])
        return slot
