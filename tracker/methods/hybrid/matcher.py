"""A search: asking the network where the target is, near a guess."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import VOTING_OVERLAP, iou, vote
from tracker.methods.hybrid.course import Forecast
from tracker.methods.hybrid.discriminator import Discriminator, Seen
from tracker.methods.hybrid.margins import Margins
from tracker.methods.hybrid.settings import HybridSettings
from tracker.network.heads import GREY, NO_MEMORY, NO_TOKENS, PATCH, match, memorise, template_tokens
from tracker.results import Floats, Image

TEMPLATE_CONTEXT, SEARCH_CONTEXT = 2, 4  # in box sides, as in training
BLANK = 4  # grey levels; in a region with less contrast the network would only find its edges
IDENTITY_WEIGHT, FAMILIARITY_WEIGHT = 0.3, 2
RESHAPING_COST = 0.3
COURSE_WEIGHT, RIVAL_SCORE = 6, 0.3  # a rival on the course needs this share of the best cell's score


class Response(NamedTuple):
    box: Box
    score: float  # the expected IoU
    identity: float  # the chance that it is the same instance
    familiarity: float = 0.0  # the discriminator's opinion
    seen: Seen | None = None


class Matcher:
    """The first template never changes. A recent one joins only wide searches: used always, it drifts."""

    def __init__(self, frame: Image, box: Box, settings: HybridSettings) -> None:
        self._settings, self._margins = settings, Margins()
        self._cells = SEARCH_CONTEXT * settings.cells // TEMPLATE_CONTEXT  # across a search region
        self._first, self._memory = self._template(frame, box), NO_MEMORY
        if settings.cache_template:
            region = _square(frame, box, SEARCH_CONTEXT, self._cells)
            self._first, self._memory = NO_TOKENS, memorise(self._first, region)
        self._both = self._first
        self._discriminator = Discriminator()
        first = self.search(frame, box, steadiness=1)
        if first.box.iou(box) > 0.2:
            self._margins = Margins.between(first.box, box)
        self.learn(first, box)

    def learn(self, response: Response, box: Box) -> None:
        """The target proved to be at `box` in that response."""
        if response.seen:
            self._discriminator.learn(response.seen, box)

    def learn_negative(self, response: Response) -> None:
        """That response proved to be on something else."""
        if response.seen:
            self._discriminator.learn_negative(response.seen, response.box)

    def renew(self, frame: Image, box: Box) -> None:
        box = self._margins.remove(box)
        self._both = np.concatenate([self._first, self._template(frame, box)[self._cover(box).ravel() > 0]])

    def search(
        self,
        frame: Image,
        guess: Box,
        steadiness: float = 0,
        forecast: Forecast | None = None,
        *,
        wide: bool = False,
    ) -> Response:
        """`steadiness`, from 0 to 1, is how far the guess itself counts as evidence."""
        cells, side = self._cells, SEARCH_CONTEXT * guess.side
        given, guess = guess, self._margins.remove(guess)
        region = guess.resized(side, side)
        window = region if wide else guess.padded(self._settings.room)
        rows, columns = _cells_of(window.clipped(frame.shape[1], frame.shape[0]), region, cells)
        if np.ptp(crop(frame, region.clipped(frame.shape[1], frame.shape[0]), (32, 32))) < BLANK:
            return Response(given, 0.0, 0.0)
        picture = crop(frame, region, (cells * PATCH, cells * PATCH), GREY)
        boxes, scores, features = match(
            self._memory, picture, rows, columns, self._both if wide else self._first
        )
        boxes = boxes * (side / cells / PATCH) + (region.x, region.y, 0, 0)
        offsets = (np.arange(cells) + 0.5) * side / cells
        centres = np.stack(np.meshgrid(region.x + offsets[columns], region.y + offsets[rows]), axis=-1)
        seen = Seen.of(features, centres)
        nearness = np.hanning(cells + 2)[1:-1]
        reshaping = np.abs(np.log(boxes[:, 2:] / guess[2:])).sum(axis=1)
        prior = np.exp(steadiness * iou(boxes, guess) - RESHAPING_COST * reshaping)
        prior *= (scores[:, 1] + 0.01) ** IDENTITY_WEIGHT
        familiarity = self._discriminator.familiarity(seen)
        prior *= familiarity**FAMILIARITY_WEIGHT
        merits = scores[:, 0] * np.outer(nearness[rows], nearness[columns]).ravel() * prior
        best = self._choose(boxes, scores[:, 0], merits, forecast)
        box, (score, identity) = vote(boxes, best, scores[:, 0] ** 2 + 1e-9), scores[best].tolist()
        voters = iou(boxes, boxes[best]) > VOTING_OVERLAP
        return Response(self._margins.add(box), score, identity, float(familiarity[voters].max()), seen)

    def _choose(self, boxes: NDArray, scores: NDArray, merits: NDArray, forecast: Forecast | None) -> int:
        """The course settles which of two things it is. It has no weight in the box of either."""
        best = int(merits.argmax())
        if forecast is None:
            return best
        on_course = np.exp(COURSE_WEIGHT * forecast.weight * iou(boxes, self._margins.remove(forecast.box)))
        rival = int((merits * on_course * (scores > RIVAL_SCORE * scores[best])).argmax())
        return rival if iou(boxes[rival], boxes[best]) < 0.5 else best

    def _template(self, frame: Image, box: Box) -> Floats:
        return template_tokens(_square(frame, box, TEMPLATE_CONTEXT, self._settings.cells), self._cover(box))

    def _cover(self, box: Box) -> NDArray:
        """The share of each of the template's cells that the box covers."""
        cells, side = self._settings.cells, TEMPLATE_CONTEXT * box.side
        from_middle = np.abs(np.arange(cells) + 0.5 - cells / 2)
        return np.outer(*((x / side * cells / 2 - from_middle + 0.5).clip(0, 1) for x in (box.h, box.w)))


def _square(frame: Image, box: Box, sides: float, cells: int) -> Image:
    return crop(frame, box.resized(sides * box.side, sides * box.side), (cells * PATCH, cells * PATCH), GREY)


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
