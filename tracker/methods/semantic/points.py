"""Point correspondences: the energy of Eq. 3, and the matches that bound the search."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.salient_points import distinct_matches
from tracker.methods.semantic.region import COLOUR_STEP, Boxes, Region
from tracker.results import Floats

SIGMA = 0.5  # Eq. 3, for descriptors of unit length
MIDDLE = 0.7  # points come from this share of the box; those at its rim are often background
TOLERANCE = 0.12  # how far a point may stray from the rest, as a share of the box's side
FEWEST_MATCHES = 3


@dataclass(frozen=True)
class Matches:
    places: NDArray  # l: where each point was in the last box, from -0.5 to 0.5
    points: NDArray  # b: where it is now, in the frame
    weights: NDArray  # exp(-matching error / sigma)

    def __len__(self) -> int:
        return len(self.points)

    def motions(self, box: Box) -> NDArray:
        """Each point's offset from where `box` would have it."""
        return self.points - box.centre - self.places * box[2:]

    def agreeing_with(self, box: Box) -> Matches:
        """Without the outliers: one false match would ruin the inner boundary."""
        kept = np.hypot(*self.motions(box).T) < TOLERANCE * box.side
        kept &= kept.sum() >= FEWEST_MATCHES
        return Matches(self.places[kept], self.points[kept], self.weights[kept])

    def inner_boundary(self) -> Box | None:
        return Box.from_corners(*self.points.min(axis=0), *self.points.max(axis=0)) if self else None

    def energies(self, boxes: Boxes) -> NDArray:
        """Eq. 3, expanded so that the sums over the points are taken once for all boxes."""
        weights, places, points = self.weights, self.places, self.points
        total, sizes = weights.sum(), boxes[:, 2:]
        centres = boxes[:, :2] + sizes / 2
        crossed = weights @ (places * points) - centres * (weights @ places)
        spread = weights @ points**2 - 2 * centres * (weights @ points) + total * centres**2
        return (weights @ places**2 - 2 * crossed / sizes + spread / sizes**2).sum(axis=1)


class PointModel:
    """The salient points on the target in one frame. `chance` is that of each colour being the target's."""

    def __init__(self, region: Region, box: Box, chance: Floats) -> None:
        places = (region.in_frame(region.corners) - box.centre) / box[2:]
        columns, rows = (region.corners / COLOUR_STEP).astype(int).T
        on_target = (abs(places) < MIDDLE / 2).all(axis=1) & (chance[rows, columns] >= 0.5)
        self._places, self._descriptors = places[on_target], region.descriptors[on_target]

    def match(self, region: Region) -> Matches:
        old, new, errors = distinct_matches(self._descriptors @ region.descriptors.T)
        weights = np.exp(-errors.astype(float) / SIGMA)
        return Matches(self._places[old], region.in_frame(region.corners[new]), weights)
