"""OTB's measures. Frames without a true box are left out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracker.features.overlap import iou
from tracker.network.kinds import VOC_KINDS
from tracker.recognition.class_sets import BASIC
from tracker.results import OTHER, Observation

OVERLAPS = np.linspace(0, 1, 21)
DISTANCES = np.arange(51)  # pixels


@dataclass(frozen=True)
class Score:
    success_curve: NDArray[np.float64]  # the share of frames with an IoU above each of OVERLAPS
    precision_curve: NDArray[np.float64]  # the share with a centre error of at most each of DISTANCES
    centre_error: float

    @property
    def success(self) -> float:
        return float(self.success_curve.mean())

    @property
    def precision(self) -> float:
        return float(self.precision_curve[20])


def boxes_of(observations: Iterable[Observation]) -> NDArray[np.float64]:
    """A row for every frame: a tracker that has lost its target is scored by its last box."""
    last = None
    return np.array([last := seen.box or last for seen in observations])


def centre_errors(boxes: NDArray, truth: NDArray) -> NDArray[np.float64]:
    return np.linalg.norm(boxes[:, :2] + boxes[:, 2:] / 2 - truth[:, :2] - truth[:, 2:] / 2, axis=1)


def score(boxes: NDArray, truth: NDArray) -> Score:
    present = ~np.isnan(truth[:, 0])
    overlaps, errors = iou(boxes[present], truth[present]), centre_errors(boxes[present], truth[present])
    overlaps = overlaps.clip(0, 1)  # rounding must not lift a perfect box above the last threshold
    return Score(
        (overlaps[:, None] > OVERLAPS).mean(axis=0),
        (errors[:, None] <= DISTANCES).mean(axis=0),
        float(errors.mean()),
    )


def mean_score(scores: Iterable[Score]) -> Score:
    """Every sequence counts the same, whatever its length."""
    scores = list(scores)
    return Score(
        np.mean([one.success_curve for one in scores], axis=0),
        np.mean([one.precision_curve for one in scores], axis=0),
        float(np.mean([one.centre_error for one in scores])),
    )


def label_accuracy(labels: NDArray, truth: NDArray, category: str, classes: Collection[str]) -> float | None:
    """The share of frames rightly labelled, or None if none of the `classes` could be right.

    A category is a class, or one of `basic`'s: so "dog" is right for "quadruped" and "bus" for "other".
    """
    right = [
        label
        for label in (*classes, OTHER)
        if category == label or (label in VOC_KINDS and category == (BASIC.label_of(label) or OTHER))
    ]
    return float(np.isin(labels[~np.isnan(truth[:, 0])], right).mean()) if classes and right else None
