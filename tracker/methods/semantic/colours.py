"""Region correspondences: the histogram of Eq. 4, and how the target's colours differ from those round it."""

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.colour import COARSE_BINS, FINE_BINS, fine_counts
from tracker.features.hog import cell_means, integral
from tracker.methods.semantic.region import Boxes, Region
from tracker.results import Floats

SATURATION = 0.1  # no bin's difference counts for more than this
RING = 1.5


def _pixels(region: Region, box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, round(x / 2)) for x in Box(*region.windows(box)).corners)
    return slice(top, bottom), slice(left, right)


class ColourModel:
    def __init__(self, region: Region, box: Box, s) -> None:
        self.s = s
        self._histogram = np.zeros(COARSE_BINS, np.float32)
        self._on, self._off = np.zeros((2, FINE_BINS), np.float32)
        self.inside = self.ring = 0.0
        self.learn(region, box, 1.0, 1.0)

    def learn(self, region: Region, box: Box, rate: float, hrate) -> None:
        self._histogram += hrate * (histograms(region, np.array([box]))[0] - self._histogram)

        def counts(b):
            return fine_counts(region.colours[_pixels(region, b.intersection(region.view))])

        on = counts(box.grown(0.85))
        off = counts(region.area) - counts(box)
        self._on += rate * (on / max(on.sum(), 1) - self._on)
        self._off += rate * (off / max(off.sum(), 1) - self._off)
        self._chance = 1 / (1 + (self.s.k * (self._off + 2e-5) / (self._on + 1e-5)) ** self.s.pw)
        ring = counts(box.grown(RING)) - counts(box)
        on = counts(box)
        self.inside += hrate * (float(on @ self._chance) / max(on.sum(), 1) - self.inside)
        self.ring += hrate * (float(ring @ self._chance) / max(ring.sum(), 1) - self.ring)

    def histogram_energies(self, region: Region, boxes: Boxes) -> NDArray:
        """Eq. 4."""
        differences = (histograms(region, boxes) - self._histogram).clip(-SATURATION, SATURATION)
        return np.einsum("ij,ij->i", differences, differences)

    def chance(self, region):
        return self._chance.take(region.colours)

    def contrast_table(self, region: Region) -> Floats:
        level = self.ring + self.s.tau * (self.inside - self.ring)
        excess = np.zeros(region.colours.shape, np.float32)
        visible = _pixels(region, region.view)
        excess[visible] = self._chance.take(region.colours[visible]) - level
        return integral(excess[..., None] + 1)


def histograms(region: Region, boxes: Boxes) -> Floats:
    return cell_means(region.histograms, region.windows(boxes) / 2, 1, 1)[:, 0, 0]


def contrasts(table: Floats, region: Region, boxes: Boxes) -> NDArray:
    return cell_means(table, region.windows(boxes) / 2, 1, 1).ravel() - 1
