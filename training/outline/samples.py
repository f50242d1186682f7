"""Crops round badly drawn boxes, as the trunk sees them: python -m training.outline.samples DATA MASKS OUT

The trunk is not trained further, so its answers are computed once and stored.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np
import torch
import typer
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.network.heads import GREY, PATCH, trunk_cells
from tracker.network.outliner import surroundings
from tracker.results import Image
from training.network.augment import chance, degrade
from training.outline.model import FINENESS
from training.stills import load

BATCH = 32
CELLS = (10, 12, 14)


class Shape(NamedTuple):
    mask: Image  # 255 on the object
    box: Box


class View(NamedTuple):
    picture: Image
    mask: Image
    rough: tuple[float, float]  # this and the edges are shares of the picture
    edges: tuple[float, float, float, float]


def shapes_in(labels: Path, width: int, height: int) -> list[Shape]:
    """Those whose mask fills its box, and overlapping pairs, such as a horse and its rider."""
    shapes = []
    with np.load(labels) as stored:
        for logits, row in zip(stored["logits"], stored["boxes"], strict=True):
            mask = np.where(cv2.resize(logits.astype(np.float32), (width, height)) > 0, 255, 0).astype(
                np.uint8
            )
            box = Box(*row) if row.any() else _bounds(mask)
            left, top, right, bottom = map(round, box.corners)
            mask[:top], mask[bottom:], mask[:, :left], mask[:, right:] = 0, 0, 0, 0
            if _bounds(mask).iou(box) > 0.8 and box.area < 0.7 * width * height:
                shapes.append(Shape(mask, box))
    pairs = (a.mask | b.mask for a, b in combinations(shapes, 2) if a.box.iou(b.box) > 0.2)
    return shapes + [Shape(mask, _bounds(mask)) for mask in islice(pairs, 1)]


def view(picture: Image, shape: Shape, cells: int, rng: np.random.Generator) -> View:
    mask, box = shape
    if rng.random() < 0.4:
        degrees = rng.uniform(-180, 180) if rng.random() < 0.35 else rng.normal(0, 15)
        turn = cv2.getRotationMatrix2D(box.centre, degrees, 1)
        picture = cast(Image, cv2.warpAffine(picture, turn, mask.shape[::-1], borderValue=(GREY,) * 3))
        mask = cast(Image, cv2.warpAffine(mask, turn, mask.shape[::-1]))
        box = _bounds(mask)
    # Each edge is off by its own amount, as when a tracker's box misses one limb.
    errors = rng.laplace(0, rng.uniform(0.02, 0.13), 4).clip(-0.35, 0.35) * np.sqrt(
        box.side * np.tile(box[2:], 2)
    )
    rough = Box.from_corners(*(box.corners + errors))
    if min(rough[2:]) < 8:
        rough = box
    region, side = surroundings(rough), cells * PATCH
    left, top, right, bottom = np.clip(box.moved(-region.x, -region.y).corners / np.tile(region[2:], 2), 0, 1)
    picture, mask = crop(picture, region, (side, side), GREY), crop(mask, region, (cells * FINENESS,) * 2, 0)
    if rng.random() < 0.5:
        picture, mask, left, right = picture[:, ::-1], mask[:, ::-1], 1 - right, 1 - left
    return View(picture, mask, (rough.w / region.w, rough.h / region.h), (left, top, right, bottom))


def batches(data: Path, masks: Path, rng: np.random.Generator) -> Iterator[list[View]]:
    waiting: dict[int, list[View]] = {cells: [] for cells in CELLS}
    while True:
        for labels in rng.permutation(np.array(sorted(masks.iterdir()))):
            picture = load(data / f"VOC2007/JPEGImages/{labels.stem}.jpg")
            for shape in shapes_in(labels, picture.shape[1], picture.shape[0]):
                cells = int(rng.choice(CELLS))
                waiting[cells].append(view(picture, shape, cells, rng))
                if len(waiting[cells]) == BATCH:
                    yield waiting[cells]
                    waiting[cells] = []


def as_seen(views: list[View]) -> dict[str, NDArray]:
    pictures, masks, rough, edges = (np.stack(column) for column in zip(*views, strict=True))
    clean = torch.as_tensor(pictures).permute(0, 3, 1, 2) / 255
    worn = (255 * degrade(clean, chance(0.1, BATCH))).byte().permute(0, 2, 3, 1).contiguous().numpy()
    cells = np.stack([trunk_cells(picture) for picture in worn])
    return {"cells": cells.astype(np.float16), "masks": masks, "rough": rough, "edges": edges}


def _bounds(mask: Image) -> Box:
    return Box(*cv2.boundingRect(mask >> 7))


def main(data: Path, masks: Path, out: Path, count: int = 750, seed: int = 0) -> None:
    """Writes `count` batches. Several processes can each take a `seed`."""
    torch.manual_seed(seed)
    out.mkdir(parents=True, exist_ok=True)
    for number, views in enumerate(islice(batches(data, masks, np.random.default_rng(seed)), count)):
        np.savez(out / f"{seed}-{number}.npz", allow_pickle=False, **as_seen(views))


if __name__ == "__main__":
    typer.run(main)
