"""A user's own model, as Ultralytics exports it to ONNX."""

import ast
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.detection.protocol import WEAK
from tracker.errors import DataError, OptionError
from tracker.features.overlap import suppress
from tracker.network.kinds import COCO_KINDS, family, respelt
from tracker.network.session import new_session
from tracker.results import Detection, Image
from tracker.text import one_line

EXPECTED = (
    "expected a detector that Ultralytics exported to ONNX, with an input of 1 x 3 x height x width, "
    "an output of 1 x (4 + classes) x boxes or of 1 x boxes x 6, and its class names"
)
INPUT_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16}
STRIDE, PADDING, SAME_OBJECT = 32, 114, 0.7  # as Ultralytics has them


class Yolo:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise DataError(f"there is no model at {path}; {EXPECTED}")
        try:
            self._session = new_session(path)
            (self._input,), facts = (
                self._session.get_inputs(),
                self._session.get_modelmeta().custom_metadata_map,
            )
            names = ast.literal_eval(facts["names"])
            self.names = [one_line(str(names[number]))[:200] for number in range(len(names))]
            self._size = ast.literal_eval(facts.get("imgsz", "[640, 640]"))
            self._says_end_to_end = facts.get("end2end") == "True" or "'nms': True" in facts.get("args", "")
            if facts.get("task", "detect") != "detect":
                raise ValueError
            self(np.zeros((STRIDE, STRIDE, 3), np.uint8))
        except OptionError:  # about the providers, and no fault of the model
            raise
        except Exception as error:  # ONNX Runtime's errors have no base class of their own
            raise DataError(f"cannot use {path.name}: {EXPECTED}") from error

    @property
    def is_general(self) -> bool:
        """Whether it knows everyday things, rather than only those that its user trained it to find."""
        return set(map(respelt, self.names)).issuperset(COCO_KINDS)

    def __call__(self, image: Image) -> list[Detection]:
        picture, scale, corner = self._letterboxed(image)
        blob = cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True).astype(INPUT_TYPES[self._input.type])
        (output,) = self._session.run(None, {self._input.name: blob})[0].astype(np.float32)
        boxes, scores, classes = self._decoded(output)
        boxes = (boxes - (*corner, 0, 0)) / scale
        kept = suppress(boxes, scores, SAME_OBJECT, np.array([family(self.names[x]) for x in classes]))
        return [Detection(Box(*boxes[x].tolist()), self.names[classes[x]], float(scores[x])) for x in kept]

    def _letterboxed(self, image: Image) -> tuple[NDArray, float, tuple[int, int]]:
        """The picture, its size over the image's, and the image's corner in it."""
        is_fixed = all(isinstance(side, int) for side in self._input.shape[2:])
        room, shape = np.array(self._input.shape[2:] if is_fixed else self._size), np.array(image.shape[:2])
        scale = float((room / shape).min())
        size = (shape * scale).round().astype(int).clip(1)
        spare = room - size if is_fixed else -size % STRIDE
        (top, left), (bottom, right) = (spare // 2).tolist(), (spare - spare // 2).tolist()
        resized = cv2.resize(image, size[::-1].tolist())
        padded = cv2.copyMakeBorder(
            resized, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(PADDING,) * 3
        )
        return padded, scale, (left, top)

    def _decoded(self, output: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """The boxes, scores and classes of the rows that count."""
        if len(output) == 4 + len(self.names) and not self._says_end_to_end:
            # v8 and 11: a column for each candidate, with its centre, its size and each class's score.
            rows = output.T[output[4:].max(axis=0) > WEAK]
            boxes = np.hstack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]])
            return boxes, rows[:, 4:].max(axis=1), rows[:, 4:].argmax(axis=1)
        # End to end: a row for each object, with its corners, its score and its class.
        left, top, right, bottom, scores, classes = output[output[:, 4] > WEAK].T
        return np.stack([left, top, right - left, bottom - top], axis=1), scores, classes.astype(int)
