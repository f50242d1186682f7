"""How much each weight matters to the masks: python -m training.masks.curvature DATA CURVATURE

For each matrix product it measures the covariance of the inputs and the Fisher information of each output.
A sample is two views of one VOC object: it is prompted in the first, and recalled in the second.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
import typer
from safetensors.torch import save_file
from torch import Tensor

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.network.heads import GREY
from tracker.results import Image
from training.masks import model
from training.masks.weights import Weights
from training.stills import load, voc_names, voc_things

SIDE = 256
View = tuple[Tensor, Tensor]  # a picture, and the corners of the object's box as shares of it


class Watcher:
    """Stands in for the matrix product, and sums what passes through it in both directions."""

    def __init__(self) -> None:
        self.sums: dict[str, Tensor] = defaultdict(float)  # type: ignore[arg-type]
        self._squares: dict[str, Tensor] = defaultdict(float)  # type: ignore[arg-type]

    def __call__(self, name: str, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        rows = F.pad(x.detach().flatten(0, -2), (0, 1), value=1)  # the ones give the count and the mean
        self.sums[f"{name}/moments"] += rows.T @ rows
        y = F.linear(x, weight, bias).requires_grad_()
        y.register_hook(lambda gradient: self._note(name, gradient))
        return y

    def end_sample(self) -> None:
        """Each sample counts the same, or the few on which the model wavers would decide."""
        total = sum(squares.sum() for squares in self._squares.values())
        for name, squares in self._squares.items():
            self.sums[f"{name}/fisher"] += squares / total
        self._squares.clear()

    def _note(self, name: str, gradient: Tensor) -> None:
        self._squares[name] += gradient.flatten(0, -2).square().sum(0)


def pairs(data: Path, rng: np.random.Generator) -> Iterator[tuple[View, View]]:
    for name in rng.permutation(voc_names(data, "trainval")):
        if things := [thing for thing in voc_things(data, name) if not thing.difficult]:
            thing = things[rng.integers(len(things))]
            picture = load(thing.picture)
            yield _view(picture, thing.box, rng), _view(picture, thing.box, rng)


def follow(w: Weights, first: View, second: View, is_clicked: bool) -> list[tuple[Tensor, ...]]:
    """What the decoder answers for each view."""
    cells, unconditioned, stride_8, stride_4 = model.encode(w, first[0])
    points, roles = (first[1].mean(0, keepdim=True), [1, 4]) if is_clicked else (first[1], [2, 3, 4])
    prompted = model.decode(
        w, unconditioned, stride_8, stride_4, F.pad(points, (0, 0, 0, 1)), torch.tensor(roles)
    )
    logits, ious, pointers, _ = prompted
    best = 1 + ious[1:].argmax() if is_clicked else 0
    mask = F.interpolate(logits[best][None, None], scale_factor=4, mode="bilinear")[0, 0].sigmoid()
    memories = model.memorise(w, cells, mask).expand(2, -1, -1, -1)
    cells, _, stride_8, stride_4 = model.encode(w, second[0])
    ages = torch.tensor([1.0, 8.0, 15.0])
    cells = model.recall(w, cells, memories, torch.tensor([6, 0]), pointers[best].expand(3, -1), ages)
    return [prompted, model.decode(w, cells, stride_8, stride_4, torch.zeros(2, 2), torch.tensor([4, 4]))]


def _view(picture: Image, box: Box, rng: np.random.Generator) -> View:
    region = box.padded(rng.uniform(0.1, 0.6)).moved(*rng.normal(0, 0.05 * box.side, 2))
    cut = crop(picture, region, (SIDE, SIDE), GREY)
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.normal(0, 6), 1)
    turned = cv2.warpAffine(cut, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    corners = (np.reshape(box.corners, (2, 2)) - region[:2]) / region[2:]
    return torch.as_tensor(turned), torch.as_tensor(corners).float()


def _probe(logits: Tensor, ious: Tensor, _pointers: Tensor, presence: Tensor) -> Tensor:
    """A random projection of the answers, whose squared gradient estimates their Fisher information."""
    spread = (logits.sigmoid() * (-logits).sigmoid()).detach()
    pixels = logits * (spread / spread.sum()).sqrt()
    return sum((x * torch.randn_like(x)).sum() for x in (pixels, 2 * ious, 0.1 * presence))


def main(data: Path, curvature: Path, count: int = 400) -> None:
    torch.manual_seed(0)
    w, watcher = Weights(), Watcher()
    w.product = watcher
    for number, views in enumerate(islice(pairs(data, np.random.default_rng(0)), count)):
        prompted, recalled = follow(w, *views, is_clicked=number % 3 == 0)
        (_probe(*prompted) + _probe(*recalled)).backward()
        watcher.end_sample()
    save_file(dict(watcher.sums), curvature)


if __name__ == "__main__":
    typer.run(main)
