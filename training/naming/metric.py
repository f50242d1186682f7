"""Fit the space in which a user's own classes are compared."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tracker.recognition.kind_model import KindModel, log_softmax
from tracker.recognition.prototypes import METRIC, Metric
from tracker.results import Floats

SHRINKAGE = 0.2  # added to the variance within kinds, as a multiple of its mean
DRAWS, CLASSES, PICTURES, TESTED = 100, 10, 5, 10
REFUSED = 0.85  # of the outsiders


def fitted_metric(model: KindModel, embeddings: Floats, kinds: NDArray, held_out: NDArray) -> Metric:
    """`model` has not seen the held-out crops, which play a user's pictures and targets."""
    taught, tested = (
        [embeddings[rows & (kinds == kind)] for kind in np.unique(kinds[rows])]
        for rows in (~held_out, held_out)
    )
    variances, axes = np.linalg.eigh(np.cov(np.concatenate([x - x.mean(axis=0) for x in taught]).T))
    whitening = (axes / np.sqrt(variances + SHRINKAGE * variances.mean())).astype(np.float32)
    metric = Metric(model, embeddings.mean(axis=0), whitening, threshold=0, temperature=1)
    classes = [
        np.array([metric.placed(x) for x in rows]) for rows in tested if len(rows) >= PICTURES + TESTED
    ]
    distances, truth = _trials(metric, classes)
    threshold = float(np.quantile(distances[truth == CLASSES].min(axis=1), 1 - REFUSED))
    costs = np.c_[distances, np.full(len(truth), threshold)]
    temperature = max(
        np.geomspace(0.01, 1, 50), key=lambda t: log_softmax(-costs / t)[np.arange(len(truth)), truth].mean()
    )
    return replace(metric, threshold=threshold, temperature=float(temperature))


def save(metric: Metric) -> None:
    np.savez_compressed(
        METRIC,
        mean=metric.mean,
        whitening=metric.whitening.astype(np.float16),
        threshold=metric.threshold,
        temperature=metric.temperature,
    )


def _trials(metric: Metric, classes: list[Floats]) -> tuple[Floats, NDArray]:
    """Each crop's distance to each class of a random set, and its own class: CLASSES for an outsider."""
    random, distances = np.random.default_rng(0), []
    for _ in range(DRAWS):
        drawn = [random.permutation(classes[n]) for n in random.permutation(len(classes))[: 2 * CLASSES]]
        bank = metric.bank({str(n): rows[:PICTURES] for n, rows in enumerate(drawn[:CLASSES])})
        distances.append(bank.costs(np.concatenate([rows[-TESTED:] for rows in drawn])))
    return np.concatenate(distances), np.tile(np.arange(2 * CLASSES).clip(max=CLASSES).repeat(TESTED), DRAWS)
