"""Does a method admit that its target is gone, and find it again? python -m benchmarks.loss SEQUENCES"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from benchmarks.absences import KINDS, PAN_FRAMES, RATE, Absence, absences
from tracker.boxes import Box
from tracker.evaluation.one_pass import run_one_pass
from tracker.evaluation.sequences import find_sequences
from tracker.methods.recipe import Recipe
from tracker.results import Observation, State

ON_TARGET = 0.3  # IoU


class Counts(NamedTuple):
    absent: int
    absent_not_tracked: int
    visible: int
    visible_lost: int
    visible_elsewhere: int  # `tracked`, but not touching the target
    returns: int
    found_again: int


def count(absence: Absence, truth: list[tuple[Box | None, float]], observations: list[Observation]) -> Counts:
    """Frames on which only a part of the target shows count as neither absent nor visible."""
    frames = [
        (n, box, shows, seen) for n, ((box, shows), seen) in enumerate(zip(truth, observations, strict=True))
    ]
    absent = [seen for _, box, shows, seen in frames if box and shows == 0]
    visible = [(n, box, seen) for n, box, shows, seen in frames if box and shows > 0.9]
    overlaps = {n: box.iou(seen.box) for n, box, seen in visible if seen.box and seen.state is State.TRACKED}
    back = min((n for n, _, _ in visible if n >= absence.gone.stop), default=absence.gone.stop + PAN_FRAMES)
    return Counts(
        len(absent),
        sum(seen.state is not State.TRACKED for seen in absent),
        len(visible),
        sum(seen.state is State.LOST for _, _, seen in visible),
        sum(overlap == 0 for overlap in overlaps.values()),
        1,
        any(overlaps.get(n, 0) > ON_TARGET for n in range(back, back + RATE)),
    )


def measure(recipe: Recipe, absence: Absence) -> dict[str, Counts]:
    frames = list(absence.frames())
    run = run_one_pass(recipe, [image for image, _, _ in frames], Box(*absence.sequence.truth[0].tolist()))
    truth = [(box, shows) for _, box, shows in frames]
    return {"track": count(absence, truth, run.refined), "update": count(absence, truth, run.causal)}


def describe(counts: list[Counts]) -> str:
    total = Counts(*np.sum(counts, axis=0).tolist())
    return (
        f"absent and not tracked {total.absent_not_tracked / total.absent:.1%}, "
        f"visible but lost {total.visible_lost / total.visible:.1%}, "
        f"tracked elsewhere {total.visible_elsewhere / total.visible:.1%}, "
        f"found within a second {total.found_again}/{total.returns}"
    )


def main(
    sequences: Path, method: str = "hybrid", classes: str = "voc", effort: str = "balanced", turn: int = 0
) -> None:
    """Each `turn`, from 0 to 3, gives every sequence another kind of absence."""
    recipe = Recipe.choose(method, classes, effort)
    measured = [(one.kind, measure(recipe, one)) for one in absences(find_sequences(sequences), turn)]
    for call in ("track", "update"):
        print(f"{call}: {describe([counts[call] for _, counts in measured])}")
        for kind in KINDS:
            print(f"  {kind}: {describe([counts[call] for its, counts in measured if its == kind])}")


if __name__ == "__main__":
    typer.run(main)
