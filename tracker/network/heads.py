"""The three heads, on pictures that are already cut to size: BGR, with sides that are multiples of PATCH."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from tracker.files import MODELS
from tracker.network.session import open_session
from tracker.results import Floats, Image

PATCH = 14  # pixels to a cell
GREY = 115  # what training showed beyond a picture's edge
ALL = slice(0, None)
SEARCH_ROLE = np.array([[0, 0, 1]], np.float32)
NO_ROLE = np.zeros((1, 3), np.float32)
NO_TOKENS = np.zeros((0, 384), np.float32)
NO_MEMORY = np.zeros((16, 6, 0, 64), np.float32)  # each block's keys and values, by head and by token


class Cells(NamedTuple):
    """The match head's answer, one row per cell in reading order."""

    boxes: Floats  # x, y, w, h in the input's pixels
    scores: Floats
    features: Floats  # what the trunk gave the head


def template_tokens(template: Image, cover: NDArray) -> Floats:
    """`cover` is the share of each cell that the target's box covers."""
    inside = cover.ravel()
    roles = np.stack([inside, 1 - inside, np.zeros_like(inside)], axis=1, dtype=np.float32)
    return _run("tokens", picture=template, roles=roles)


def memorise(template: Floats, search: Image) -> Floats:
    """The keys and values that the template's tokens have in each block, beside this search region.

    They hardly depend on the region, so later searches can attend to them and need not run the template.
    """
    tokens = np.concatenate([template, _run("tokens", picture=search, roles=SEARCH_ROLE)])
    _, *layers = _session("trunk").run(None, {"tokens": tokens, "memory": NO_MEMORY})
    return np.concatenate([layer[:, :, 1 : 1 + len(template)] for layer in layers])  # 0 is the class token


def match(
    memory: Floats, search: Image, rows: slice = ALL, columns: slice = ALL, template: Floats = NO_TOKENS
) -> Cells:
    """Scores: the expected IoU with the target; that it is the same instance, not just the same class.

    The target is known by a `memory`, by `template` tokens that are run with the search, or by both.
    Looking at only some `rows` and `columns` of cells saves the others' share of the time.
    """
    cells = _mixed(_grid(search, SEARCH_ROLE)[rows, columns], template, memory)
    answers = _run("match", cells=cells)
    answers[:, :2] += columns.start * PATCH, rows.start * PATCH
    return Cells(answers[:, :4], answers[:, 4:], cells.reshape(len(answers), -1))


def embed(picture: Image) -> Floats:
    """A unit vector."""
    return _run("embed", tokens=_trunk(_run("tokens", picture=picture, roles=NO_ROLE)))


def outline(picture: Image, rough: tuple[float, float]) -> Floats:
    """The left, top, right and bottom of the object in the middle.

    They, and its `rough` width and height, are shares of the picture.
    """
    return _run("outline", cells=trunk_cells(picture), rough=np.array(rough, np.float32))


def trunk_cells(picture: Image) -> Floats:
    """What the trunk makes of a picture by itself, as rows and columns of cells."""
    return _mixed(_grid(picture, NO_ROLE))


def _grid(picture: Image, role: Floats) -> Floats:
    tokens = _run("tokens", picture=picture, roles=role)
    return tokens.reshape(picture.shape[0] // PATCH, picture.shape[1] // PATCH, -1)


def _mixed(grid: Floats, before: Floats = NO_TOKENS, memory: Floats = NO_MEMORY) -> Floats:
    tokens = grid.reshape(-1, grid.shape[2])
    return _trunk(np.concatenate([before, tokens]), memory)[-len(tokens) :].reshape(grid.shape)


def _trunk(tokens: Floats, memory: Floats = NO_MEMORY) -> Floats:
    return _run("trunk", tokens=tokens, memory=memory)


def _run(graph: str, **inputs: NDArray) -> Floats:
    return _session(graph).run(None, inputs)[0]


def _session(graph: str) -> InferenceSession:
    return open_session(MODELS / f"network-{graph}.onnx")
