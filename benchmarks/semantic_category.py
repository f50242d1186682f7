"""Does the category help `semantic` to track? python -m benchmarks.semantic_category SEQUENCES...

Each sequence of one of the paper's five categories is tracked without a category, with the one that is
recognised, and with a given one. If a wrong one helps as much as the true one, the claim fails.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.stats import bootstrap

from benchmarks.semantic_trials import basic, tracked
from benchmarks.structured_variants import print_table
from tracker.boxes import Box
from tracker.evaluation.metrics import score
from tracker.evaluation.sequences import Sequence, find_sequences
from tracker.methods.recipe import Recipe
from tracker.recognition.class_sets import BASIC, NONE

CATEGORIES = tuple(BASIC.kinds)
CLEAR = 0.05  # a change in one sequence's success that can be seen


@dataclass(frozen=True)
class ToldRecipe(Recipe):
    """Its locator is given this category, whatever is recognised."""

    told: str = ""

    def category(self, label: str) -> str:
        return self.told


def told(category: str) -> Recipe:
    return ToldRecipe(**vars(basic()), told=category)


def successes(sequence: Sequence, frames: int) -> dict[str, float]:
    images, truth = list(sequence[:frames]), sequence.truth[:frames]
    recipes = {
        "none": Recipe.choose("semantic", NONE),
        "recognised": basic(),
        "true": told(sequence.category),
        "wrong": told(CATEGORIES[CATEGORIES.index(sequence.category) - 1]),
    }
    return {
        name: score(tracked(recipe, images, Box(*truth[0].tolist())).refined, truth).success
        for name, recipe in recipes.items()
    }


def described(gains: NDArray) -> list[str]:
    low, high = bootstrap([gains], np.mean, method="percentile", rng=0).confidence_interval
    return [
        f"{gains.mean():+.3f} ({low:+.3f} to {high:+.3f})",
        f"{(gains > CLEAR).sum()} / {(gains < -CLEAR).sum()}",
    ]


def main(folders: list[Path], frames: int = 200) -> None:
    sequences = [one for folder in folders for one in find_sequences(folder) if one.category in CATEGORIES]
    rows = [successes(one, frames) for one in sequences]
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    print_table(
        ["Category", "Success", "Gain over none (95% interval)", "Sequences better / worse"],
        [[name, f"{x.mean():.3f}", *described(x - columns["none"])] for name, x in columns.items()],
    )
    print_table(
        ["Sequence", "Category", *columns],
        [
            [one.name, one.category, *(f"{x:.3f}" for x in row.values())]
            for one, row in zip(sequences, rows, strict=True)
        ],
    )


if __name__ == "__main__":
    typer.run(main)
