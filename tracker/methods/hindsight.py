"""Improving a target's boxes and labels once all of its frames have been seen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tracker.boxes import Box
from tracker.methods.loop import Step, recogniser_for
from tracker.methods.recipe import Recipe
from tracker.methods.smoothing import smoothed
from tracker.results import Observation, State


def refine_boxes(steps: Sequence[Step], recipe: Recipe) -> list[Step]:
    """`steps` are one loop's, in the order in which it made them."""
    seen = _bridge_gaps(smoothed(steps), recipe.settings.lost_after)
    return [replace(step, seen=one) for step, one in zip(steps, seen, strict=True)]


def _bridge_gaps(seen: list[Observation], longest: int) -> list[Observation]:
    """Across a short gap, a line to where the target came back beats any prediction."""
    seen = list(seen)
    tracked: list[tuple[int, Box]] = [
        (index, one.box) for index, one in enumerate(seen) if one.box and one.state is State.TRACKED
    ]
    for (before, first), (after, last) in pairwise(tracked):
        if after - before <= longest + 1:
            for index in range(before + 1, after):
                box = first.towards(last, (index - before) / (after - before))
                seen[index] = replace(seen[index], box=box, state=State.OCCLUDED)
    return seen


def relabel(steps: Sequence[Step], recipe: Recipe) -> list[Observation]:
    """Each frame takes the label of the nearest crop, on the best path through all the crops."""
    seen, recogniser = [step.seen for step in steps], recogniser_for(recipe)
    crops = {index: step.costs for index, step in enumerate(steps) if step.costs is not None}
    if recogniser is None or not crops:
        return seen
    namings = recogniser.review(np.array(list(crops.values())))
    nearest = np.interp(range(len(seen)), list(crops), range(len(crops))).round().astype(int)
    return [
        replace(one, label=namings[crop].label, label_confidence=namings[crop].confidence)
        for one, crop in zip(seen, nearest, strict=True)
    ]
