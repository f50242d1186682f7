"""Running a method over one sequence, from its first true box."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from tracker.boxes import Box
from tracker.methods.hindsight import refine
from tracker.methods.loop import Loop
from tracker.methods.recipe import Recipe
from tracker.results import Image, Observation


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
