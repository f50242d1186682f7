"""The chance that a crop is of each everyday kind, from its embedding and the detectors' opinion of it."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tracker.files import MODELS
from tracker.network.kinds import COCO_KINDS, FACE
from tracker.results import OTHER, Floats

KIND_MODEL = MODELS / "embedding-kinds.npz"
KINDS = (*COCO_KINDS, FACE, OTHER)
FAINT, CERTAIN = 0.02, 0.998  # a detector's scores say nothing more beyond these

# DETR's kinds, the face detector's, and `other`, which has no detector, each have their own weights.
_GROUPS = np.eye(3, dtype=np.float32)[[0] * len(COCO_KINDS) + [1, 2]]


@dataclass(frozen=True)
class KindModel:
    """A perceptron and a softmax regression, which `training.naming.fit` fits on separate pictures."""

    hidden: Floats  # weights, then a row of biases
    output: Floats  # the same. The columns after "face" are ways of being `other`.
    scarcity: Floats  # for each of KINDS: the log of how many times too few pictures of it there were
    pooling: Floats  # a weight for each of the `clues`

    def glance(self, embedding: Floats) -> Floats:
        """The log chance of each of KINDS by the perceptron alone, for one embedding or rows of them."""
        units = (embedding @ self.hidden[:-1] + self.hidden[-1]).clip(0)
        listed, others = np.split(units @ self.output[:-1] + self.output[-1], [KINDS.index(OTHER)], axis=-1)
        return log_softmax(np.concatenate([listed, np.logaddexp.reduce(others, -1, keepdims=True)], axis=-1))

    def pooled(self, glance: Floats, opinion: Floats) -> Floats:
        """The log chance of each of KINDS."""
        return log_softmax(self.clues(glance, opinion) @ self.pooling)

    def clues(self, glance: Floats, opinion: Floats) -> Floats:
        """A row for each of KINDS."""
        scores = np.pad(opinion.T, ((0, 1), (0, 0)))
        plain = np.c_[np.ones(len(KINDS)), glance, np.log1p(scores / FAINT)]
        # Where the perceptron saw few pictures of a kind, the detector deserves more trust.
        clues = np.c_[plain, self.scarcity[:, None] * plain, -np.log1p(-CERTAIN * scores)]
        return (_GROUPS[:, :, None] * clues[:, None]).reshape(len(KINDS), -1).astype(np.float32)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{name: x.astype(np.float16) for name, x in asdict(self).items()})


@cache
def load_kind_model(path: Path = KIND_MODEL) -> KindModel:
    with np.load(path) as stored:
        return KindModel(**{name: x.astype(np.float32) for name, x in stored.items()})


def log_softmax(logits: Floats) -> Floats:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)
