"""Running a method over one sequence, from its first true box."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tracker.boxes import Box, visible_box
from tracker.evaluation.metrics import boxes_of
from tracker.evaluation.saved_runs import SavedRun
from tracker.evaluation.sequences import Sequence
from tracker.methods.hindsight import refine
from tracker.methods.loop import Loop
from tracker.methods.recipe import Recipe
from tracker.results import Image, Observation

WARM_UP_FRAMES = 3


@dataclass(frozen=True)
class Run:
    refined: list[Observation]  # as `track` gives them
    causal: list[Observation]  # as `update` gives them
    seconds: float  # decoding left out


def run_one_pass(recipe: Recipe, images: Iterable[Image], first_box: Box) -> Run:
    loop, steps, seconds = None, [], 0.0
    for image in images:
        began = time.perf_counter()
        if loop is None:
            loop = Loop(recipe, image, first_box)
            steps.append(loop.first)
        else:
            steps.append(loop.step(image))
        seconds += time.perf_counter() - began
    began = time.perf_counter()
    refined = refine(steps, recipe)
    return Run(refined, [step.seen for step in steps], seconds + time.perf_counter() - began)


def run_sequence(recipe: Recipe, sequence: Sequence) -> SavedRun:
    """A few frames are tracked beforehand, so that loading and compiling stay out of the timing."""
    opening = list(islice(sequence.images(), WARM_UP_FRAMES))
    first_box = Box(*sequence.truth[0].tolist())
    visible_box(first_box, opening[0].shape[1], opening[0].shape[0])  # raises if it is out of view
    run_one_pass(recipe, opening, first_box)
    run = run_one_pass(recipe, sequence.images(), first_box)
    refined_labels, causal_labels = (
        np.array([seen.label for seen in one]) for one in (run.refined, run.causal)
    )
    return SavedRun(boxes_of(run.refined), boxes_of(run.causal), refined_labels, causal_labels, run.seconds)
