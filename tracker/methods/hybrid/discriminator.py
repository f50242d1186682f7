"""What tells this target from what is round it, learnt as the clip plays.

The network compares each cell with the first frame, so a look-alike can outscore a target that has
changed. A ridge regression on the cells of recent looks has seen both, and costs no extra look.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.results import Floats

RIDGE = 60
RATE = 0.15  # the weight of the newest look
TARGET_WEIGHT = 3  # more for the target's cells, which are few


class Seen(NamedTuple):
    """The cells of one look."""

    features: Floats
    centres: NDArray  # in the frame's pixels


class Discriminator:
    def __init__(self, seen: Seen, box: Box) -> None:
        self._gram, self._moment = _normal_equations(seen, box)
        self._solve()

    def learn(self, seen: Seen, box: Box) -> None:
        gram, moment = _normal_equations(seen, box)
        self._gram += RATE * (gram - self._gram)
        self._moment += RATE * (moment - self._moment)
        self._solve()

    def familiarity(self, seen: Seen) -> Floats:
        """For each cell: near 1 at the middle of the target, and near 0 elsewhere."""
        return (_scaled(seen.features) @ self._weights).clip(0.02, 1)

    def _solve(self) -> None:
        # Four times quicker than NumPy's solver, which works in double precision.
        self._weights = cv2.solve(self._gram, self._moment, flags=cv2.DECOMP_CHOLESKY)[1].ravel()


def _normal_equations(seen: Seen, box: Box) -> tuple[Floats, Floats]:
    reach = np.maximum(0.45 * np.array(box[2:]), 0.2 * box.side)
    wanted = np.exp(-np.square((seen.centres - box.centre) / reach).sum(axis=1), dtype=np.float32)
    features = _scaled(seen.features)
    weighted = features.T * (1 + TARGET_WEIGHT * wanted)
    gram = weighted @ features
    gram[np.diag_indices_from(gram)] += RIDGE
    return gram, weighted @ wanted[:, None]


def _scaled(features: Floats) -> Floats:
    return features / features.std(axis=1, keepdims=True)
