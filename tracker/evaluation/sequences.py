"""Finding annotated sequences and reading their ground truth."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tracker.errors import DataError
from tracker.results import Image
from tracker.video.reading import open_clip

# OTB's David is annotated from its 300th picture; every other sequence starts at its first.
FIRST_ANNOTATED = {"David": 299}


@dataclass(frozen=True)
class Sequence:
    name: str
    source: Path  # video.mp4 or img/
    truth: NDArray[np.float64]  # 0-based x, y, w, h for each frame; NaN where the target is absent
    suite: str = ""
    category: str = ""
    attributes: tuple[str, ...] = ()

    def images(self) -> Iterator[Image]:
        clip = open_clip(self.source)
        start = FIRST_ANNOTATED.get(self.name, 0) if len(clip) > len(self.truth) else 0
        return (frame.bgr() for frame in clip.frames(start, start + len(self.truth)))


def read_boxes(path: Path) -> NDArray[np.float64]:
    """OTB's 1-based `x y w h` lines, as 0-based rows."""
    lines = path.read_text(encoding="utf-8-sig").strip().splitlines()
    boxes = np.array([re.split(r"[,\s]+", line.strip()) for line in lines], float).reshape(-1, 4)
    boxes[~(boxes[:, 2:] > 0).all(axis=1)] = np.nan
    return boxes - (1, 1, 0, 0)


def find_sequences(folder: Path) -> list[Sequence]:
    sequences = []
    for truth in sorted(folder.glob("*/groundtruth_rect*.txt")):
        home = truth.parent
        info = json.loads((home / "info.json").read_text()) if (home / "info.json").exists() else {}
        source = home / "img" if (home / "img").is_dir() else home / "video.mp4"
        described = info.get("suite", ""), info.get("category", ""), tuple(info.get("attributes", ()))
        sequences.append(Sequence(home.name, source, read_boxes(truth), *described))
    if not sequences:
        raise DataError(f"{folder} holds no sequence: no subfolder has a groundtruth_rect.txt")
    return sequences
