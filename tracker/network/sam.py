"""SAM 2.1 tiny's four parts, on a square BGR picture whose side is a multiple of 32."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.files import MODELS
from tracker.network.session import open_session
from tracker.results import Floats, Image

OFF, ON, TOP_LEFT, BOTTOM_RIGHT, PADDING = range(5)  # the roles of a prompt's points
CLEAR, VAGUE = 0, slice(1, 4)  # of its four masks: the one for a clear prompt, and three for a vague one
PROMPTED_SLOT, LATEST_SLOT = 6, 0
POINTER_HORIZON = 15  # the greatest age that it was trained with

Prompt = Sequence[tuple[float, float, int]]  # x and y as shares of the picture, and a role


class Features(NamedTuple):
    cells: Floats
    conditioned: Floats  # on memories, or on having none
    stride_8: Floats
    stride_4: Floats


class Answer(NamedTuple):
    logits: Floats  # of four masks, one for each 4 x 4 pixels
    ious: Floats  # that it expects
    pointers: Floats  # a vector for each, by which the object is recalled
    presence: Floats  # the logit that the object is there at all


def encode(picture: Image) -> Features:
    return Features(*_run("encode", picture=picture))


def recall(features: Features, memories: Sequence[Floats], pointers: Sequence[Floats]) -> Features:
    """Both lists start with the prompted frame's. The rest go back in time from the latest."""
    slots = [PROMPTED_SLOT, *range(LATEST_SLOT, len(memories) - 1)]
    ages = [POINTER_HORIZON, *range(1, len(pointers))]
    (cells,) = _run(
        "recall",
        cells=features.cells,
        memories=np.stack(memories),
        slots=np.array(slots, np.int64),
        pointers=np.stack(pointers),
        ages=np.array(ages, np.float32),
    )
    return features._replace(conditioned=cells)


def decode(features: Features, prompt: Prompt) -> Answer:
    padding = [(0.0, 0.0, PADDING)]
    points = np.array([*(prompt or padding), *padding], np.float32)
    answer = _run(
        "decode",
        cells=features.conditioned,
        stride_8=features.stride_8,
        stride_4=features.stride_4,
        points=points[:, :2],
        roles=points[:, 2].astype(np.int64),
    )
    return Answer(*answer)


def memorise(features: Features, chances: Floats) -> Floats:
    """`chances` are those of each pixel of the picture, that it is on the object."""
    return _run("memorise", cells=features.cells, mask=chances)[0]


def _run(graph: str, **inputs: NDArray) -> list[Floats]:
    return open_session(MODELS / f"masks-{graph}.onnx.gz").run(None, inputs)
