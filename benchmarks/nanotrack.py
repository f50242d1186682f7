"""Frame by frame beside NanoTrack v3, in one run, by CPU time on one thread, with decoding left out.

python -m benchmarks.nanotrack SEQUENCES NANOTRACK [EFFORT:CLASSES]...

NANOTRACK is the folder NanoTrack/models/nanotrackv3 of github.com/HonglinChu/SiamTrackers.
"""

from tracker.cores import limit_threads

limit_threads(1)

import math
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import onnx
import onnxruntime
import typer

import tracker
from tracker.boxes import Box
from tracker.evaluation.metrics import Score, boxes_of, mean_score, score
from tracker.evaluation.sequences import find_sequences
from tracker.results import Image

TEMPLATE, SEARCH, STRIDE = 127, 255, 16  # pixels
PENALTY, WINDOW, SIZE_RATE = 0.138, 0.455, 0.348  # its authors' settings for v3


class Measured(NamedTuple):
    score: Score
    frames: int
    seconds: float


class NanoTrack:
    def __init__(self, folder: Path) -> None:
        backbone = onnx.load(folder / "nanotrack_backbone.onnx")
        # It was exported for the search region alone, and must take the template too.
        for value in (*backbone.graph.input, *backbone.graph.output):
            for axis in value.type.tensor_type.shape.dim[2:]:
                axis.dim_param = f"{value.name} side"
        del backbone.graph.value_info[:]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._backbone, self._head = (
            onnxruntime.InferenceSession(model, options)
            for model in (backbone.SerializeToString(), folder / "nanotrack_head.onnx")
        )

    def follow(self, frames: list[Image], box: Box, rate: float) -> np.ndarray:
        boxes, fill = [box], cv2.mean(frames[0])
        template = self._features(frames[0], box, TEMPLATE, fill)
        for frame in frames[1:]:
            logits, reaches = _run(self._head, template, self._features(frame, boxes[-1], SEARCH, fill))
            boxes.append(_moved(boxes[-1], logits[0], reaches[0], frame))
        return np.array(boxes)

    def _features(self, frame: Image, box: Box, size: int, fill: cv2.typing.Scalar) -> np.ndarray:
        scale = TEMPLATE / _with_context(box.w, box.h)
        to_crop = np.c_[np.eye(2) * scale, size / 2 - np.multiply(box.centre, scale)]
        crop = cv2.warpAffine(frame, to_crop, (size, size), borderValue=fill)
        return _run(self._backbone, cv2.dnn.blobFromImage(crop))[0]


def _run(session: onnxruntime.InferenceSession, *inputs: np.ndarray) -> list[np.ndarray]:
    return session.run(None, {one.name: x for one, x in zip(session.get_inputs(), inputs, strict=True)})


def _with_context(w: np.ndarray | float, h: np.ndarray | float) -> np.ndarray:
    return np.sqrt((w + (w + h) / 2) * (h + (w + h) / 2))


def _moved(box: Box, logits: np.ndarray, reaches: np.ndarray, frame: Image) -> Box:
    (left, top, right, bottom), cells = reaches, logits.shape[-1]
    w, h = left + right, top + bottom
    reshaping = np.abs(np.log(_with_context(w, h) / TEMPLATE)) + np.abs(np.log(w / h * box.h / box.w))
    scores = np.exp(-PENALTY * np.expm1(reshaping)) / (1 + np.exp(logits[0] - logits[1]))
    merits = (1 - WINDOW) * scores + WINDOW * np.outer(np.hanning(cells), np.hanning(cells))
    best = row, column = divmod(int(merits.argmax()), cells)
    pixel, limits = _with_context(box.w, box.h) / TEMPLATE, frame.shape[1::-1]
    step = np.subtract((column, row), cells // 2) * STRIDE + (reaches[2:, *best] - reaches[:2, *best]) / 2
    size = box[2:] + SIZE_RATE * scores[best] * (np.multiply((w[best], h[best]), pixel) - box[2:])
    return Box.from_centre(*(box.centre + step * pixel).clip(0, limits), *size.clip(10, limits))


def follow(effort: str, classes: str, frames: list[Image], box: Box, rate: float) -> np.ndarray:
    live = tracker.create(effort=effort, classes=classes, rate=rate)
    return boxes_of([live.init(frames[0], box), *map(live.update, frames[1:])])


def report(suite: str, rows: dict[str, list[Measured]]) -> None:
    print(suite)
    seconds = {name: math.fsum(one.seconds for one in measured) for name, measured in rows.items()}
    for name, measured in rows.items():
        print(
            f"  {name}: success {mean_score(one.score for one in measured).success:.3f}, "
            f"{sum(one.frames for one in measured) / seconds[name]:.0f} frames/s, "
            f"{seconds['NanoTrack'] / seconds[name]:.2f} x NanoTrack"
        )


def main(
    sequences: Path, nanotrack: Path, entries: Annotated[list[str] | None, typer.Argument()] = None
) -> None:
    followers: dict[str, Callable[..., np.ndarray]] = {"NanoTrack": NanoTrack(nanotrack).follow}
    for entry in entries or ["fast:everyday", "balanced:everyday"]:
        effort, classes = entry.split(":")
        followers[entry] = partial(follow, effort, classes)
    tracker.warm_up()
    suites: dict[str, dict[str, list[Measured]]] = defaultdict(lambda: defaultdict(list))
    for sequence in find_sequences(sequences):  # turn about, so that a drift in the machine's speed is shared
        frames, box, rate = list(sequence[:]), Box(*sequence.truth[0].tolist()), sequence.rate
        for name, follower in followers.items():
            began = time.process_time()
            boxes = follower(frames, box, rate)
            seconds = time.process_time() - began
            for suite in (sequence.suite, "all"):
                suites[suite][name].append(Measured(score(boxes, sequence.truth), len(frames), seconds))
    for suite, rows in suites.items():
        report(suite, rows)


if __name__ == "__main__":
    typer.run(main)
