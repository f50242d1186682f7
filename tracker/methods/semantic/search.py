"""Minimising the energy over x, y, w and h, coarse to fine, between two boundaries (section III.B.3)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.methods.semantic.region import Boxes

FINE_STEPS = (1 / 2, 1 / 4)  # of the coarse step
RUNNERS_UP = 4

_EDGE_MOVES = np.array(list(product(range(-2, 3), repeat=4)), float)
_COARSE = np.hstack([_EDGE_MOVES[:, :2], _EDGE_MOVES[:, 2:] - _EDGE_MOVES[:, :2]])
# Moves of the centre, then changes of size about the centre.
_AXES = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [-0.5, 0, 1, 0], [0, -0.5, 0, 1]])
_NEIGHBOURS = np.vstack([np.zeros(4), _AXES, -_AXES])


class Term(NamedTuple):
    name: str
    energies: Callable[[Boxes], NDArray]
    weight: float
    threshold: float = np.inf  # T of Eq. 8
    costly: bool = False  # computed only for the candidates that the other terms like best


@dataclass(frozen=True)
class Optimum:
    box: Box
    runners_up: Boxes
    confidences: Mapping[str, float]  # by term


def outer_boundary(expected: Box) -> Box:
    slack = (expected.w + expected.h) / 4
    return expected.resized(expected.w + slack, expected.h + slack)


def confidence(energies: NDArray, threshold: float) -> float:
    """Eq. 8."""
    return np.count_nonzero(energies < threshold) / len(energies)


def minimise(terms: Sequence[Term], expected: Box, inner: Box | None, shortlist: int) -> Optimum:
    """The box of least energy that holds `inner` and lies within the outer boundary of `expected`."""
    # m: two steps reach the outer boundary. That is the paper's 10 pixels for a box of 80 by 80.
    step = np.tile(np.minimum((expected.w + expected.h) / 16, np.array(expected[2:]) / 6), 2)
    limits = _limits(expected, inner)
    boxes = expected + _COARSE * step
    allowed = (_confined(boxes, limits) == boxes).all(axis=1) if False else _within(boxes, limits)
    boxes = boxes[allowed] if allowed.any() else _confined(np.array([expected]), limits)
    total = 1e-9 * abs(boxes - expected).sum(axis=1)  # without evidence, stay
    confidences = {}
    for term in sorted(terms, key=lambda term: term.costly):
        if term.costly and len(boxes) > shortlist and confidences:
            best = total.argpartition(shortlist)[:shortlist]
            boxes, total = boxes[best], total[best]
        energies = term.energies(boxes)
        confidences[term.name] = confidence(energies, term.threshold)
        total += term.weight * confidences[term.name] * energies
    ranked = boxes[total.argsort()[: RUNNERS_UP + 1]]
    box = ranked[0]
    for share in FINE_STEPS:
        near = box + _NEIGHBOURS * step * share
        total = np.zeros(len(near))
        for term in terms:
            if confidences[term.name]:
                total += term.weight * confidences[term.name] * term.energies(near)
        box = box + _downhill(total) @ _AXES * step * share
    return Optimum(Box(*_confined(box[None], limits)[0].tolist()), ranked[1:], confidences)


def _downhill(energies: NDArray) -> NDArray:
    """Along each axis, the lowest point of the parabola through three neighbours, at most a step away."""
    here, ahead, behind = energies[0], energies[1:5], energies[5:]
    return ((behind - ahead) / np.maximum(2 * (ahead + behind - 2 * here), 1e-6)).clip(-1, 1)


def _limits(expected: Box, inner: Box | None) -> tuple[NDArray, NDArray]:
    """The least and the greatest left, top, right and bottom."""
    outer, core = outer_boundary(expected).corners, (inner or expected.grown(0.5)).corners
    return np.array([*outer[:2], *core[2:]]), np.array([*core[:2], *outer[2:]])


def _corners(boxes: Boxes) -> NDArray:
    return np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])


def _within(boxes: Boxes, limits: tuple[NDArray, NDArray]) -> NDArray:
    corners = _corners(boxes)
    return ((corners >= limits[0] - 1e-6) & (corners <= limits[1] + 1e-6)).all(axis=1)


def _confined(boxes: Boxes, limits: tuple[NDArray, NDArray]) -> Boxes:
    corners = _corners(boxes).clip(*limits)
    return np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])
