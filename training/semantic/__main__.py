"""python -m training.semantic DATA: rebuilds every file of the `semantic` method in models/."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tracker.files import MODELS
from tracker.methods.semantic import people
from tracker.methods.semantic.offline import THRESHOLDS
from training.semantic.exemplars import accuracies, train_exemplars
from training.semantic.people import train_people
from training.semantic.thresholds import search_thresholds, usual_aspects


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds VOC2007, INRIAPerson, scenes and hands.")],
    models: Annotated[Path, typer.Option(help="Where to write.")] = MODELS,
) -> None:
    models.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    codebook, bank = train_exemplars(data, models, random)
    thresholds = search_thresholds(data, codebook, bank, random)
    print(*accuracies(data, models, codebook, random), sep="\n")

    people_threshold, report = train_people(data, models / people.MODEL.name, np.random.default_rng(0))
    print(
        f"people: {report.found:.1%} at 1 false positive in 10,000, of {report.empty_windows:,} windows; "
        f"ONNX is within {report.onnx_error:.1e} of scikit-learn"
    )
    edges, words = np.transpose(list(thresholds.values()))
    least, most = usual_aspects(data).T
    np.savez(
        models / THRESHOLDS.name,
        kinds=list(thresholds),
        edges=edges,
        words=words,
        people=people_threshold,
        least_aspect=least,
        most_aspect=most,
    )


if __name__ == "__main__":
    typer.run(main)
