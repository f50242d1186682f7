"""Fit the kind model and the metric for own classes: python -m training.naming.fit SAMPLES.npz"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer
from numpy.typing import NDArray
from scipy.optimize import minimize
from torch import nn

from tracker.recognition.class_sets import BACKGROUND
from tracker.recognition.kind_model import KIND_MODEL, KINDS, KindModel, log_softmax
from tracker.recognition.pooled import is_sure
from tracker.recognition.recogniser import EVEN
from tracker.results import Floats
from training.naming import metric
from training.naming.sources import PART, UNLISTED

COLUMNS = (*KINDS[:-1], BACKGROUND, PART, UNLISTED)
OTHER_KIND = len(KINDS) - 1
ENOUGH_PICTURES = 100  # of a kind
UNITS, DROPOUT = 384, 0.5
EPOCHS, BATCH, RATE, DECAY = 25, 256, 2e-3, 0.3


def perceptron(embeddings: Floats, columns: NDArray) -> tuple[Floats, Floats]:
    """Its two layers. The first takes in the standardising of the embeddings."""
    torch.manual_seed(0)
    mean, spread = embeddings.mean(axis=0), embeddings.std(axis=0)
    inputs, targets = torch.tensor((embeddings - mean) / spread), torch.tensor(columns)
    first, second = nn.Linear(len(mean), UNITS), nn.Linear(UNITS, len(COLUMNS))
    network = nn.Sequential(first, nn.ReLU(), nn.Dropout(DROPOUT), second)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(inputs)).split(BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches), pct_start=0.15)
    for rows in batches:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs[rows]), targets[rows]).backward()
        optimiser.step()
        schedule.step()
    weights, biases, *output = (x.detach().numpy().T for x in network.parameters())
    weights = weights / spread[:, None]
    return np.vstack([weights, biases - mean @ weights]), np.vstack(output)


def unpooled_model(embeddings: Floats, columns: NDArray, pictures: NDArray) -> KindModel:
    counts = np.array([len(set(pictures[columns == column])) for column in range(len(KINDS))], np.float32)
    scarcity = np.log(ENOUGH_PICTURES / counts).clip(0)
    return KindModel(*perceptron(embeddings, columns), scarcity, pooling=np.empty(0, np.float32))


def fitted_pooling(clues: Floats, kinds: NDArray) -> Floats:
    """The weights under which the true kinds are likeliest, with a unit Gaussian prior."""
    true = clues[np.arange(len(kinds)), kinds].sum(axis=0, dtype=np.float64)

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        logs = log_softmax(clues @ weights)
        surprise = -logs[np.arange(len(kinds)), kinds].sum()
        return surprise + weights @ weights / 2, np.tensordot(np.exp(logs), clues) - true + weights

    return minimize(loss, np.zeros(clues.shape[2]), jac=True, method="L-BFGS-B").x.astype(np.float32)


def report(chances: Floats, kinds: NDArray) -> None:
    said, shown = chances.argmax(axis=1), chances.max(axis=1)
    is_listed, is_best, is_right = kinds != OTHER_KIND, said != OTHER_KIND, said == kinds
    is_named = is_best & (shown >= EVEN)
    print(
        f"{is_listed.sum()} things of a kind: {(is_named & is_right)[is_listed].mean():.1%} named rightly, ",
        end="",
    )
    print(f"{(is_named & ~is_right)[is_listed].mean():.1%} wrongly")
    print(f"{(~is_listed).sum()} of none: {is_named[~is_listed].mean():.1%} given a name")
    for low, high in (0, EVEN), (EVEN, 0.7), (0.7, 0.9), (0.9, 1):
        rows = is_best & (shown > low) & (shown <= high)
        print(f"{rows.sum()} best kinds at {shown[rows].mean():.0%}: {is_right[rows].mean():.0%} are right")


def main(samples: Path) -> None:
    """The pooling is fitted on crops that the perceptron has not seen, or it would trust that too much."""
    stored = dict(np.load(samples))
    embeddings, held_out = stored["embeddings"], stored["held_out"]
    columns = np.array([COLUMNS.index(kind) for kind in stored["kinds"]])
    unpooled = unpooled_model(embeddings[~held_out], columns[~held_out], stored["pictures"][~held_out])
    glances, kinds = unpooled.glance(embeddings[held_out]), columns[held_out].clip(max=OTHER_KIND)
    clues = np.array(list(map(unpooled.clues, glances, stored["opinions"])))
    # Each half is scored by weights that were fitted on the other.
    is_odd, logits = np.arange(len(kinds)) // 50 % 2 == 1, np.empty(clues.shape[:2], np.float32)
    for half in is_odd, ~is_odd:
        logits[half] = clues[half] @ fitted_pooling(clues[~half], kinds[~half])
    sure = np.array(list(map(is_sure, np.exp(glances))))
    print(f"the perceptron is sure of {sure.mean():.0%} of {len(sure)} crops")
    report(np.exp(np.where(sure[:, None], glances, log_softmax(logits))), kinds)
    replace(unpooled, pooling=fitted_pooling(clues, kinds)).save(KIND_MODEL)
    listed = columns < OTHER_KIND
    metric.save(metric.fitted_metric(unpooled, embeddings[listed], columns[listed], held_out[listed]))


if __name__ == "__main__":
    typer.run(main)
