"""A look: asking the network where the target is, near a guess."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import iou, vote
from tracker.methods.hybrid.settings import HybridSettings
from tracker.network.heads import GREY, PATCH, match, template_tokens
from tracker.results import Floats, Image

TEMPLATE_CONTEXT, SEARCH_CONTEXT = 2, 4  # in box sides, as in training
BLANK = 4  # grey levels; in a region with less contrast the network would only find its edges
IDENTITY_WEIGHT = 0.3
RESHAPING_COST = 0.3


class Look(NamedTuple):
    box: Box
    score: float  # the expected IoU
    identity: float  # the chance that it is the same instance


class Margins(NamedTuple):
    """The network hugs the object; this is how the user's box differed from its answer."""

    dx: float = 0.0  # in widths and heights of the network's box
    dy: float = 0.0
    w: float = 1.0  # factors
    h: float = 1.0

    @classmethod
    def between(cls, tight: Box, drawn: Box) -> Margins:
        """Part of any difference is the network's error on one frame, and is left out."""
        dx, dy = 0.4 * np.subtract(drawn.centre, tight.centre) / tight[2:]
        return cls(float(dx), float(dy), (drawn.w / tight.w) ** 0.85, (drawn.h / tight.h) ** 0.85)

    def add(self, tight: Box) -> Box:
        return tight.moved(self.dx * tight.w, self.dy * tight.h).resized(tight.w * self.w, tight.h * self.h)

    def remove(self, drawn: Box) -> Box:
        tight = drawn.resized(drawn.w / self.w, drawn.h / self.h)
        return tight.moved(-self.dx * tight.w, -self.dy * tight.h)


class Matcher:
    """The first template never changes. A recent one joins it only for wide looks: used always, it drifts."""

    def __init__(self, frame: Image, box: Box, settings: HybridSettings) -> None:
        self._settings, self._margins = settings, Margins()
        self._first = self._both = self._template(frame, box)[0]
        tight = self.look(frame, box, steadiness=1).box
        if tight.iou(box) > 0.2:
            self._margins = Margins.between(tight, box)

    def renew(self, frame: Image, box: Box) -> None:
        tokens, cover = self._template(frame, self._margins.remove(box))
        self._both = np.concatenate([self._first, tokens[cover.ravel() > 0]])

    def look(self, frame: Image, guess: Box, *, steadiness: float = 0.0, wide: bool = False) -> Look:
        """`steadiness`, from 0 to 1, is how far the guess itself counts as evidence."""
        cells, side = SEARCH_CONTEXT * self._settings.cells // TEMPLATE_CONTEXT, SEARCH_CONTEXT * guess.side
        given, guess = guess, self._margins.remove(guess)
        region = guess.resized(side, side)
        window = (
            region if wide else guess.resized(*(x + 2 * self._settings.room * guess.side for x in guess[2:]))
        )
        rows, columns = _cells_of(window.clipped(frame.shape[1], frame.shape[0]), region, cells)
        if np.ptp(crop(frame, region.clipped(frame.shape[1], frame.shape[0]), (32, 32))) < BLANK:
            return Look(given, 0.0, 0.0)
        search = crop(frame, region, (cells * PATCH, cells * PATCH), GREY)
        boxes, scores = match(self._both if wide else self._first, search, rows, columns)
        boxes = boxes * (side / cells / PATCH) + (region.x, region.y, 0, 0)
        nearness = np.hanning(cells + 2)[1:-1]
        reshaping = np.abs(np.log(boxes[:, 2:] / guess[2:])).sum(axis=1)
        prior = np.exp(steadiness * iou(boxes, guess) - RESHAPING_COST * reshaping)
        prior *= (scores[:, 1] + 0.01) ** IDENTITY_WEIGHT
        best = (scores[:, 0] * np.outer(nearness[rows], nearness[columns]).ravel() * prior).argmax()
        box = vote(boxes, best, scores[:, 0] ** 2 + 1e-9)
        return Look(self._margins.add(box), *scores[best].tolist())

    def _template(self, frame: Image, box: Box) -> tuple[Floats, NDArray]:
        """Its tokens, and the share of each cell that the box covers."""
        cells, side = self._settings.cells, TEMPLATE_CONTEXT * box.side
        from_middle = np.abs(np.arange(cells) + 0.5 - cells / 2)
        cover = np.outer(*((x / side * cells / 2 - from_middle + 0.5).clip(0, 1) for x in (box.h, box.w)))
        picture = crop(frame, box.resized(side, side), (cells * PATCH, cells * PATCH), GREY)
        return template_tokens(picture, cover), cover


def _cells_of(window: Box, region: Box, cells: int) -> tuple[slice, slice]:
    """The rows and columns that cover the window, and always the middle four."""
    left, top, right, bottom = (
        window.moved(-region.x, -region.y).scaled(cells / region.w, cells / region.h).corners
    )

    def span(first: float, last: float) -> slice:
        return slice(
            max(0, min(math.floor(first + 0.25), cells // 2 - 2)), max(math.ceil(last - 0.25), cells // 2 + 2)
        )

    return span(top, bottom), span(left, right)
