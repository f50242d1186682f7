"""Running a method over one sequence, from its first true box."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tracker.boxes import Box, visible_box
from tracker.evaluation.metrics import boxes_of
from tracker.evaluation.saved_runs import SavedRun
from tracker.evaluation.sequences import Sequence
from tracker.methods.hindsight import relabel
from tracker.methods.recipe import Recipe
from tracker.results import Image, Observation
from tracker.scene.legs import Leg

WARM_UP_FRAMES = 3


@dataclass(frozen=True)
class Run:
    refined: list[Observation]  # as `track` gives them
    causal: list[Observation]  # as `update` gives them
    seconds: float  # decoding left out


class Footage(Protocol):
    """A list of pictures, or a sequence that decodes them as they are asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Iterable[Image]: ...


def run_one_pass(recipe: Recipe, footage: Footage, first_box: Box) -> Run:
    leg = Leg(1, first_box, range(len(footage)))
    seconds = _run(leg, recipe, footage) + sum(_run(one, recipe, footage) for one in leg.retracings(recipe))
    began = time.perf_counter()
    refined = relabel(list(leg.refined(recipe).values()), recipe)
    return Run(refined, [step.seen for step in leg.steps], seconds + time.perf_counter() - began)


def _run(leg: Leg, recipe: Recipe, footage: Footage) -> float:
    """Returns the seconds that it took."""
    seconds = 0.0
    for image in footage[leg.frames.start : leg.frames.stop : leg.frames.step]:
        began = time.perf_counter()
        leg.advance(recipe, image, ())
        seconds += time.perf_counter() - began
        if leg.ended:
            break
    return seconds


def run_sequence(recipe: Recipe, sequence: Sequence) -> SavedRun:
    """A few frames are tracked beforehand, so that loading and compiling stay out of the timing."""
    opening = list(sequence[:WARM_UP_FRAMES])
    first_box = Box(*sequence.truth[0].tolist())
    visible_box(first_box, opening[0].shape[1], opening[0].shape[0])  # raises if it is out of view
    run_one_pass(recipe, opening, first_box)
    run = run_one_pass(recipe, sequence, first_box)
    refined_labels, causal_labels = (
        np.array([seen.label for seen in one]) for one in (run.refined, run.causal)
    )
    return SavedRun(boxes_of(run.refined), boxes_of(run.causal), refined_labels, causal_labels, run.seconds)
