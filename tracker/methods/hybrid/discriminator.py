"""What tells this target from what is round it, learnt as the clip plays.

The network compares each cell with the first frame, so a look-alike can outscore a target that has
changed. A ridge regression on the cells of recent looks has seen both, and costs no extra look.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from tracker.boxes import Box
from tracker.results import Floats

RIDGE = 60
RATE = 0.15  # the weight of the newest look
TARGET_WEIGHT = 3  # more for the target's cells, which are few
# BLAS's threads spin on after so small a job, and take the cores from the network.
ON_ONE_THREAD = ThreadpoolController().wrap(limits=1, user_api="blas")


class Seen(NamedTuple):
    """The cells of one look."""

    features: Floats
    centres: NDArray  # in the frame's pixels


class Discriminator:
    def __init__(self) -> None:
        self._equations: list[Floats] = []
        self._weights: Floats | None = None

    @ON_ONE_THREAD
    def learn(self, seen: Seen, box: Box) -> None:
        newest = _normal_equations(seen, box)
        pairs = zip(self._equations or newest, newest, strict=True)
        gram, moment = self._equations = [old + RATE * (new - old) for old, new in pairs]
        # Four times quicker than NumPy's solver, which works in double precision.
        self._weights = cv2.solve(gram, moment, flags=cv2.DECOMP_CHOLESKY)[1].astype(np.float32).ravel()

    def familiarity(self, seen: Seen) -> Floats:
        """For each cell: near 1 at the middle of the target, and near 0 elsewhere."""
        if self._weights is None:
            return np.full(len(seen.features), 0.5, np.float32)  # no opinion
        return (_scaled(seen.features) @ self._weights).clip(0.02, 1)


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
