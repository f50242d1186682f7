"""The people detector (section IV.A): a linear SVM on the HOG of a 64 x 128 window, run as ONNX."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.hog import cell_means, integral, normalised_blocks, orientation_votes
from tracker.files import MODELS
from tracker.network.session import open_session
from tracker.results import Floats, Image

MODEL = MODELS / "semantic-people.onnx"
CELL, COLUMNS, ROWS = 8, 8, 16
WINDOW_WIDTH, WINDOW_HEIGHT = COLUMNS * CELL, ROWS * CELL
PERSON_WIDTH, PERSON_HEIGHT = 36, 96  # in the middle of the window
SIGNED_BINS, CHROMA_BINS, CHROMA_WEIGHT = 16, 4, 0.6
SCALE_STEP = 1.2
LEAST_SCORE = -0.999  # keeps the logarithm finite
GAMMA = np.sqrt(np.arange(256, dtype=np.float32) * 255)


def people_table(picture: Image) -> Floats:
    chroma = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)[..., 1:].astype(np.float32)
    light = orientation_votes(GAMMA.take(picture), SIGNED_BINS, signed=True)
    votes = np.dstack([light, orientation_votes(chroma, CHROMA_BINS)])
    # Blurred votes, summed over a cell, are shared between neighbouring cells as in Dalal and Triggs.
    return integral(np.asarray(cv2.blur(votes, (CELL - 1, CELL - 1))))


def people_features(table: Floats, windows: ArrayLike) -> Floats:
    blocks = _blocks(table, windows, COLUMNS, ROWS)
    return blocks.reshape(len(blocks), -1)


def _blocks(table: Floats, windows: ArrayLike, columns: int, rows: int) -> Floats:
    """Each holds the gradients with their signs and without, then those of the colour alone."""
    rising, falling, chroma = np.split(
        cell_means(table, windows, columns, rows), [SIGNED_BINS // 2, SIGNED_BINS], -1
    )
    parts = (
        normalised_blocks(np.concatenate([rising, falling, rising + falling], -1)),
        CHROMA_WEIGHT * normalised_blocks(chroma.copy()),
    )
    return np.concatenate([part.reshape(len(part), rows - 1, columns - 1, -1) for part in parts], -1)


def margins(features: Floats, model: Path = MODEL) -> Floats:
    """The SVM's raw output for each row: above 0 for a person."""
    return open_session(model).run(None, {"hog": features})[1][:, 1]


def people_energy(margin: Floats) -> Floats:
    """-ln((score + 1) / 2), where the score is the margin squashed into [-1, 1]."""
    return -np.log((np.tanh(margin).clip(LEAST_SCORE) + 1) / 2)


def every_window(image: Image, area: Box, zoom: float) -> Iterator[tuple[NDArray, Floats]]:
    """The windows in `area` at a stride of one cell, at `zoom` and at every smaller scale.

    Each scale and row gives the boxes of the people that its windows would hold, and their features.
    """
    while True:
        columns, rows = int(area.w * zoom / CELL), int(area.h * zoom / CELL)
        if columns < COLUMNS or rows < ROWS:
            return
        width, height = columns * CELL, rows * CELL
        picture = crop(image, area.resized(width / zoom, height / zoom), (width, height))
        # Neighbouring windows share their blocks, so those are normalised once.
        blocks = _blocks(people_table(picture), (0, 0, width, height), columns, rows)[0]
        windows = sliding_window_view(blocks, (ROWS - 1, COLUMNS - 1), (0, 1))
        for row, strip in enumerate(windows):
            boxes = np.tile([0, row * CELL, PERSON_WIDTH, PERSON_HEIGHT], (len(strip), 1)).astype(float)
            boxes[:, 0] = np.arange(len(strip)) * CELL
            boxes[:, :2] += (
                (WINDOW_WIDTH - PERSON_WIDTH - width) / 2,
                (WINDOW_HEIGHT - PERSON_HEIGHT - height) / 2,
            )
            yield boxes / zoom + (*area.centre, 0, 0), strip.transpose(0, 2, 3, 1).reshape(len(strip), -1)
        zoom /= SCALE_STEP
