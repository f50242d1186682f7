"""The network's detector as a finder."""

from collections.abc import Collection

import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import suppress
from tracker.network.heads import PATCH, detect
from tracker.network.kinds import VOC_KINDS
from tracker.results import Detection, Image

CELLS = 768  # 336 x 448 pixels, at 4:3
LEAST_SCORE = 0.3


class NetworkFinder:
    def find(self, frame: Image, kinds: Collection[str]) -> list[Detection]:
        height, width = frame.shape[:2]
        cell = np.sqrt(width * height / CELLS)
        size = max(1, round(width / cell)) * PATCH, max(1, round(height / cell)) * PATCH
        boxes, scores = detect(crop(frame, Box(0, 0, width, height), size))
        best_kind, best = scores.argmax(axis=1), scores.max(axis=1)
        rows = np.flatnonzero((best > LEAST_SCORE) & np.isin(VOC_KINDS, list(kinds))[best_kind])
        return [
            Detection(
                Box(*boxes[row].tolist()).scaled(width / size[0], height / size[1]).clipped(width, height),
                VOC_KINDS[best_kind[row]],
                float(best[row]),
            )
            for row in rows[suppress(boxes[rows], best[rows], 0.45)]
        ]
