"""Fit the outline head and export it: python -m training.outline.train SAMPLES"""

import random
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
import typer
from torch import Tensor

from tracker.network.heads import trunk_cells
from training.network.export import REFERENCE, Graph, export
from training.network.model import WIDTH
from training.outline.model import OutlineHead


def loss_on(head: OutlineHead, batch: Path) -> tuple[Tensor, Tensor]:
    """The loss, and the mean error of an edge as a share of the object."""
    with np.load(batch) as stored:
        cells, masks, rough, truth = (
            torch.as_tensor(stored[x]).float() for x in ("cells", "masks", "rough", "edges")
        )
    with torch.autocast("cpu", torch.bfloat16):
        logits, edges, spreads = head(cells, rough)
    errors = (edges - truth).abs()
    relative = (errors / (truth[:, 2:] - truth[:, :2]).repeat(1, 2).clamp(min=0.1)).mean()
    # A Laplace likelihood: a clear edge must be exact, and a doubtful one may be blurred.
    surprise = (errors / (spreads + 0.004) + (spreads + 0.004).log()).mean()
    return 3 * F.binary_cross_entropy_with_logits(
        logits, masks / 255
    ) + 4 * relative + 0.1 * surprise, relative


def fit(batches: list[Path], epochs: int) -> OutlineHead:
    head = OutlineHead()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, epochs * len(batches), pct_start=0.05)
    for epoch in range(epochs):
        errors = []
        for batch in random.sample(batches, len(batches)):
            loss, error = loss_on(head, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            errors.append(error.item())
        print(f"epoch {epoch}: an edge is off by {np.mean(errors):.2%} of its object", flush=True)
    return head.eval()


@torch.no_grad()
def export_head(head: OutlineHead) -> None:
    graph = Graph(head, lambda cells, rough: head(cells[None], rough[None])[1][0])
    export(graph, "outline", cells=(torch.zeros(12, 12, WIDTH), 2), rough=(torch.ones(2), 0))
    # What PyTorch answers for one picture, which the tests compare the export with.
    with np.load(REFERENCE) as stored:
        cells = torch.as_tensor(trunk_cells(stored["search"]))
    rough = torch.tensor([0.2, 0.4])
    np.savez(REFERENCE.with_name("pytorch-outline.npz"), rough=rough, edges=graph(cells, rough))


def main(samples: Path, epochs: int = 6) -> None:
    random.seed(0)
    torch.manual_seed(0)
    export_head(fit(sorted(samples.iterdir()), epochs))


if __name__ == "__main__":
    typer.run(main)
