"""Minimising the energy over x, y, w and h, coarse to fine, between two boundaries (section III.B.3)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.methods.semantic.region import Boxes

FINE_STEPS = 1 / 2, 1 / 4  # of the coarse step
RUNNERS_UP = 4
LEAST_SIZE = 0.5  # with no points to hold, a box keeps this much of its width and height

# In steps of left, top, right and bottom: the coarse grid, then the four axes of the local search,
# which move the centre and change the size about it.
_COARSE = np.array(list(product(range(-2, 3), repeat=4)))
_AXES = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [-0.5, 0, 0.5, 0], [0, -0.5, 0, 0.5]])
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
    weights: Mapping[str, float]  # each term's, times its confidence


def outer_boundary(expected: Box) -> Box:
    slack = (expected.w + expected.h) / 4
    return expected.resized(expected.w + slack, expected.h + slack)


def confidence(energies: NDArray, threshold: float) -> float:
    """Eq. 8."""
    return np.count_nonzero(energies < threshold) / len(energies)


def minimise(terms: Sequence[Term], expected: Box, inner: Box | None, shortlist: int) -> Optimum:
    """The box of least energy that holds `inner` and lies within the outer boundary of `expected`."""
    outer, core = outer_boundary(expected).corners, (inner or expected.grown(LEAST_SIZE)).corners
    least, most = np.array([*outer[:2], *core[2:]]), np.array([*core[:2], *outer[2:]])
    # Two steps reach the outer boundary. For a box of 80 by 80, that is the paper's m of 10 pixels.
    step = np.tile(np.minimum((expected.w + expected.h) / 16, np.array(expected[2:]) / 6), 2)
    start = np.clip(expected.corners, least, most)
    moves = _COARSE * step
    moves = moves[((moves >= least - start - 1e-6) & (moves <= most - start + 1e-6)).all(axis=1)]
    # Nearest first, so that without evidence the box stays.
    ranked, weights = _coarse(terms, start + moves[abs(moves).sum(axis=1).argsort()], shortlist)
    corners = ranked[0]
    for share in FINE_STEPS:
        near = _boxes(corners + _NEIGHBOURS * step * share)
        total = sum(
            (weights[x.name] * x.energies(near) for x in terms if weights[x.name]), np.zeros(len(near))
        )
        corners = corners + _downhill(total) @ _AXES * step * share
    return Optimum(Box.from_corners(*corners.clip(least, most)), _boxes(ranked[1:]), weights)


def _coarse(terms: Sequence[Term], corners: NDArray, shortlist: int) -> tuple[NDArray, dict[str, float]]:
    """The best few candidates in order, and each term's weight."""
    boxes, total = _boxes(corners), np.zeros(len(corners))
    weights: dict[str, float] = {}
    can_shortlist = not all(term.costly for term in terms)
    for term in sorted(terms, key=lambda term: term.costly):
        if term.costly and can_shortlist:
            best = total.argsort(kind="stable")[:shortlist]
            corners, boxes, total = corners[best], boxes[best], total[best]
        energies = term.energies(boxes)
        weights[term.name] = term.weight * confidence(energies, term.threshold)
        total += weights[term.name] * energies
    return corners[total.argsort(kind="stable")[: RUNNERS_UP + 1]], weights


def _downhill(energies: NDArray) -> NDArray:
    """Along each axis, the lowest point of the parabola through three neighbours, at most a step away."""
    here, ahead, behind = energies[0], energies[1:5], energies[5:]
    return ((behind - ahead) / np.maximum(2 * (ahead + behind - 2 * here), 1e-4)).clip(-1, 1)


def _boxes(corners: NDArray) -> Boxes:
    return np.concatenate([corners[:, :2], corners[:, 2:] - corners[:, :2]], axis=1)
