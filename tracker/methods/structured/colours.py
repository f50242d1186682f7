"""A cue that the paper lacks. Colours outlast a change of pose, which HOG and the template do not."""

import numpy as np

from tracker.features.colour import fine_counts
from tracker.methods.structured.cues import HERE
from tracker.methods.structured.region import Region, States
from tracker.results import Floats

CORE, RING = 0.85, 1.5  # in boxes: what is surely target, and what lies just round it
HISTOGRAM_RATE, LEVEL_RATE = 0.08, 0.2
OFF_ODDS = 1.5  # the box holds background too, so a colour that is found on both sides counts as that
# Where a pixel starts to raise a box's score, from the chance round the target (0) to that inside it (1).
# At a half, a box gains by shedding the target's duller parts, forgets their colours, and shrinks again.
BREAK_EVEN = 0.35
UNSEEN = 1e-5  # the share of the target that is granted to any colour; the background gets twice that


class ColourCue:
    """Each pixel that is likely to be the target's raises a box's score, and each other one lowers it."""

    name = "colour"

    def __init__(self, region: Region) -> None:
        self._histograms = _histograms(region, HERE)
        region.palette = self.palette
        self._level = _level(region, HERE, BREAK_EVEN)

    @property
    def palette(self) -> Floats:
        """For each colour, the chance that a pixel of it is the target's."""
        on, off = self._histograms
        return 1 / (1 + (OFF_ODDS * (off + 2 * UNSEEN) / (on + UNSEEN)) ** 2)

    def scores(self, region: Region, states: States) -> Floats:
        return (region.mean_chances(states) - self._level) * np.exp(states[:, 2:].sum(axis=1))

    final_scores = scores

    def evidence(self, region: Region, target: States) -> float:
        """How far it stands out from what is round it, since a whole frame may have the target's colour."""
        return float(region.mean_chances(target)[0]) - _level(region, target, 0.5)

    def learn(self, region: Region, target: States, rivals: States) -> None:
        self._level += LEVEL_RATE * (_level(region, target, BREAK_EVEN) - self._level)
        self._histograms += HISTOGRAM_RATE * (_histograms(region, target) - self._histograms)


def _level(region: Region, target: States, share: float) -> float:
    """The chance that is this share of the way from that just round the target to the target's."""
    inside, near = (float(region.mean_chances(target, context)[0]) for context in (1, RING))
    return share * inside + (1 - share) * (near * RING**2 - inside) / (RING**2 - 1)


def _histograms(region: Region, target: States) -> Floats:
    """Of the target, and of the rest of the region."""

    def counts(context: float) -> Floats:
        x, y, w, h = region.places(target, context)[0]
        left, top, right, bottom = np.rint([x, y, x + w, y + h]).clip(0).astype(int)
        return fine_counts(region.colours[top:bottom, left:right])

    both = np.stack([counts(CORE), fine_counts(region.colours) - counts(1)])
    return both / both.sum(axis=1, keepdims=True).clip(1)
