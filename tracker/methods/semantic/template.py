"""The target's own edges, which the paper lacks: a memory longer than one frame, against drift."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import ndimage

from tracker.boxes import Box
from tracker.features.correlation import CorrelationFilter
from tracker.features.hog import cell_means, integral
from tracker.features.salient_points import unit_rows
from tracker.methods.semantic.region import Boxes, Region, grown
from tracker.results import Floats

CELL = 4  # pixels of the region
import os

LG = int(os.environ.get("LG", 6))


class Response:
    """The filter's answer to one region, by where the target's centre would be."""

    def __init__(self, region: Region, values: Floats) -> None:
        self.values = values
        self._spline = ndimage.spline_filter(values, mode="nearest")
        self._area = region.area

    def at(self, boxes: Boxes) -> NDArray:
        rows, columns = self.values.shape
        shares = (boxes[:, :2] + boxes[:, 2:] / 2 - self._area[:2]) / self._area[2:]
        return ndimage.map_coordinates(
            self._spline, (shares * (columns, rows)).T[::-1], mode="mirror", prefilter=False
        )


class Template:
    def __init__(self, region: Region, box: Box, s, chance) -> None:
        self.s = s
        self._grid = region.picture.shape[1] // CELL, region.picture.shape[0] // CELL
        self._filter = CorrelationFilter(
            self._cells(region, region.area, chance), tuple(region.windows(box)[2:] / CELL), self._mask()
        )
        self._layout = self._layouts(region, np.array([box]))[0]
        self._first = self._layout.copy()

    def learn(self, region: Region, box: Box, area: Box, chance) -> None:
        self._filter.learn(self._cells(region, area, chance), self.s.rate, self._mask())
        self._layout += self.s.lrate * (self._layouts(region, np.array([box]))[0] - self._layout)

    def _mask(self):
        m = cv2.GaussianBlur(self._c, (3, 3), 0)
        return (m / (0.7 * m.max() + 1e-6)).clip(self.s.floor, 1)

    def respond(self, region: Region, chance) -> Response:
        return Response(region, self._filter.respond(self._cells(region, region.area, chance)))

    def layout_energies(self, region: Region, boxes: Boxes) -> NDArray:
        return 1 - self._layouts(region, boxes) @ (
            self._layout + self.s.anchor * (self._first - self._layout)
        )

    def _layouts(self, region: Region, boxes: Boxes) -> Floats:
        cells = cell_means(region.gradients, region.windows(grown(boxes, self.s.lctx)), LG, LG)
        return unit_rows(np.sqrt(cells.reshape(len(boxes), -1)))

    def _cells(self, region: Region, area: Box, chance) -> Floats:
        window = region.windows(area)
        if not hasattr(region, "lab"):
            region.lab = integral(
                np.dstack(
                    [
                        cv2.cvtColor(
                            cv2.resize(region.picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
                            cv2.COLOR_BGR2YCrCb,
                        ),
                        chance * 255,
                    ]
                )
            )
        edges = cell_means(region.gradients, window, *self._grid)[0]
        w2 = window / 2
        colours = cell_means(region.lab, w2, *self._grid)[0]
        ones = cell_means(integral(np.ones((*chance.shape, 1), np.float32)), w2, *self._grid)[0]
        self._c = colours[..., 3] / 255
        colours = colours - ones * colours.sum((0, 1)) / ones.sum()
        return _channels(
            edges,
            colours
            * np.array(
                [self.s.cgain / 255, self.s.cgain * 3 / 255, self.s.cgain * 3 / 255, self.s.fgain / 255],
                np.float32,
            ),
        )


@njit(cache=True, fastmath=True, error_model="numpy")
def _channels(edges: Floats, colours: Floats) -> Floats:
    rows, columns, bins = edges.shape
    half = bins // 2
    energy = (edges * edges).sum(axis=2)
    channels = np.empty((bins + half + colours.shape[2], rows, columns), np.float32)
    for y in range(rows):
        for x in range(columns):
            around = np.float32(1)
            for j in (max(y - 1, 0), y, min(y + 1, rows - 1)):
                for i in (max(x - 1, 0), x, min(x + 1, columns - 1)):
                    around += energy[j, i]
            scale = np.float32(2) / np.sqrt(around)
            for k in range(bins):
                channels[k, y, x] = min(edges[y, x, k] * scale, np.float32(0.4))
            for k in range(half):
                channels[bins + k, y, x] = min(
                    (edges[y, x, k] + edges[y, x, half + k]) * scale, np.float32(0.4)
                )
            for k in range(colours.shape[2]):
                channels[bins + half + k, y, x] = colours[y, x, k]
    return channels
