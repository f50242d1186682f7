"""Masks' accuracy and speed, and clicks': python -m benchmarks.masks SEQUENCES [--effort E] [--boxes]

It takes the sequences that have a masks.zip, as DAVIS's do. `--boxes` scores the boxes of the others too.
"""

import math
import time
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np
import typer

import tracker
from tracker.evaluation.metrics import boxes_of, score
from tracker.evaluation.sequences import Sequence, find_sequences
from tracker.masks import Bits

TOLERANCE = 0.008  # of the frame's diagonal, within which DAVIS takes two boundaries to meet
CLICKS = 3


def region_similarity(mask: Bits, truth: Bits) -> float:
    """J."""
    return float((mask & truth).sum() / (mask | truth).sum()) if (mask | truth).any() else 1.0


def boundary_accuracy(mask: Bits, truth: Bits) -> float:
    """F."""
    ours, true = _boundary(mask), _boundary(truth)
    if not (ours.any() and true.any()):
        return float(ours.any() == true.any())
    reach = math.ceil(TOLERANCE * math.hypot(*mask.shape))
    precision, recall = ((_depth(~other)[one] <= reach).mean() for one, other in ((ours, true), (true, ours)))
    return float(2 * precision * recall / (precision + recall)) if precision + recall else 0.0


def next_click(mask: Bits, truth: Bits) -> tracker.Click:
    """As is usual, in the very middle of the greatest error."""
    missed, extra = (_depth(np.pad(error, 1))[1:-1, 1:-1] for error in (truth & ~mask, mask & ~truth))
    row, column = np.unravel_index(np.maximum(missed, extra).argmax(), mask.shape)
    return tracker.Click(float(column) + 0.5, float(row) + 0.5, bool(truth[row, column]))


def clicking(sequence: Sequence, truth: Bits) -> dict[str, float]:
    image, mask = tracker.open_clip(sequence.source).image(0), np.zeros_like(truth)
    clicks, figures, start = [], {}, time.perf_counter()
    for count in range(1, CLICKS + 1):
        clicks.append(next_click(mask, truth))
        mask = tracker.select(image, *clicks).mask.in_frame(*truth.shape[::-1])
        figures[f"J of {count} clicks"] = region_similarity(mask, truth)
    return figures | {"seconds a click": (time.perf_counter() - start) / CLICKS}


def true_masks(sequence: Sequence) -> list[Bits]:
    if not (path := sequence.source.with_name("masks.zip")).exists():
        return []
    with ZipFile(path) as archive:
        pictures = (np.frombuffer(archive.read(name), np.uint8) for name in sorted(archive.namelist()))
        return [np.asarray(cv2.imdecode(picture, cv2.IMREAD_GRAYSCALE)) > 0 for picture in pictures]


def _boundary(mask: Bits) -> Bits:
    padded = np.pad(mask, ((0, 1), (0, 1)), "edge")
    return (mask ^ padded[1:, :-1]) | (mask ^ padded[:-1, 1:]) | (mask ^ padded[1:, 1:])


def _depth(inside: Bits) -> np.ndarray:
    return cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def main(sequences: Path, effort: str = "balanced", boxes: bool = False, clicks: bool = False) -> None:
    figures: dict[str, list[float]] = defaultdict(list)
    frames, seconds = 0, 0.0
    for sequence in find_sequences(sequences):
        if not ((truths := true_masks(sequence)) or boxes):
            continue
        start = time.perf_counter()
        tracked = tracker.track(sequence.source, sequence.truth[0].tolist(), effort=effort)
        result = tracked.segmented()
        if truths:
            frames, seconds = frames + len(truths), seconds + time.perf_counter() - start
            pairs = [(result.mask(1, frame), truth) for frame, truth in enumerate(truths) if frame]
            j, f = (np.mean([of(*pair) for pair in pairs]) for of in (region_similarity, boundary_accuracy))
            found = {"J": j, "F": f, "J&F": (j + f) / 2} | (clicking(sequence, truths[0]) if clicks else {})
            for name, value in found.items():
                figures[name].append(float(value))
        for name, one in ("before", tracked), ("after", result):
            success = score(boxes_of(one.tracks[0].observations), sequence.truth).success
            figures[f"success AUC on {sequence.suite}, {name} masks"].append(success)
    for name, values in figures.items():
        print(f"{name}: {np.mean(values):.3f} over {len(values)} sequences")
    print(f"{frames / seconds:.1f} frames a second on those with masks, for decoding, tracking and masks")


if __name__ == "__main__":
    typer.run(main)
