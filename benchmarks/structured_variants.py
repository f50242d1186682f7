"""The `structured` method beside its variants: means over seeds, gains, and ranks by attribute.

    python -m benchmarks.structured_variants SEQUENCES OUTPUT [--suite otb] [--peers peers.csv]

It prints Markdown tables and writes three plots into OUTPUT. Run it again to carry on after a break.
"""

import argparse
import csv
from dataclasses import replace
from pathlib import Path
from statistics import mean

import matplotlib
from matplotlib.figure import Figure

from tracker.evaluation.contenders import Variant
from tracker.evaluation.experiment import evaluate
from tracker.evaluation.outcomes import Evaluation, Standing, mean_figures
from tracker.evaluation.plots import PRECISION, SUCCESS, Plotter
from tracker.output.plotting import COLOURS, STYLE

VARIANTS = ("full", "struck", "cnt-updated", "cnt")
# The paper's claims are about its own cues, so colours and changes of shape are left out.
PAPERS_CUES = {
    "colour_weight": "0",
    "aspect_sigma": "0",
    "scale_sigma": "0.015",
    "template_weight": "1",
    "context": "1.35",
}
SEEDS = range(3)
MEASURES = (SUCCESS, PRECISION)
PEERS = ("published-struck", "published-tld", "opencv-mil")  # those that the paper compares with


def over_seeds(evaluation: Evaluation, standing: Standing) -> Standing:
    figures = {
        variant: mean_figures(
            [
                evaluation.outcomes[f"{variant} {seed}", one.name]
                for seed in SEEDS
                for one in standing.sequences
            ]
        )
        for variant in VARIANTS
    }
    return replace(standing, figures=figures)


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    print(*(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)), "", sep="\n")


def print_gains(by_seed: Standing, means: Standing) -> None:
    rows = []
    for variant, figures in means.figures.items():
        row = [variant]
        for measure in MEASURES:
            value, full = measure.summary(figures.score), measure.summary(means.figures["full"].score)
            seeds = [measure.summary(by_seed.figures[f"{variant} {seed}"].score) for seed in SEEDS]
            row += [f"{value:.3f} ({min(seeds):.3f}-{max(seeds):.3f})", f"{full / value - 1:+.1%}"]
        causal = figures.causal_score or figures.score
        rows.append([*row, f"{causal.success:.3f} / {causal.precision:.3f}", f"{figures.speed:.0f}"])
    print_table(
        [means.heading, "Success", "Gain of full", "Precision", "Gain of full", "update", "Frames/s"], rows
    )


def print_ranks(standings: list[Standing], peers: list[dict[str, str]]) -> None:
    rows = []
    for standing in standings:
        row, names = [standing.heading], {sequence.name for sequence in standing.sequences}
        for measure in MEASURES:
            values = {name: measure.summary(figures.score) for name, figures in standing.figures.items()}
            for peer in PEERS:
                theirs = [one for one in peers if one["tracker"] == peer and one["sequence"] in names]
                if len(theirs) == len(names):
                    values[peer] = mean(float(one[measure.name]) for one in theirs)
            row.append(f"{values['full']:.3f}")
            for rivals in (("cnt", *PEERS), VARIANTS):
                row.append(str(1 + sum(values.get(rival, 0) > values["full"] for rival in rivals)))
        rows.append(row)
    ranks = ["Among rivals", "Among variants"]
    print_table(["Attribute", "Success", *ranks, "Precision", *ranks], rows)


@matplotlib.rc_context(STYLE)
def plot_attributes(standings: list[Standing], path: Path) -> None:
    figure = Figure((9.6, 3.6), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), MEASURES, strict=True):
        for variant, colour, marker in zip(VARIANTS, COLOURS, "oxs+", strict=False):
            values = [measure.summary(one.figures[variant].score) for one in standings]
            axes.plot(values, [one.heading for one in standings], marker, c=colour, label=variant)
        axes.set(xlabel=measure.name, xlim=(0, 1), ylim=(len(standings) - 0.5, -0.5))
    figure.axes[0].legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--suite", help="keep to the sequences whose info.json gives this suite")
    parser.add_argument("--peers", type=Path, help="a CSV file of tracker, sequence, success, precision")
    given = parser.parse_args()
    contenders = [
        Variant(
            f"{variant} {seed}",
            "structured",
            "none",
            settings=(("variant", variant), ("seed", str(seed)), *PAPERS_CUES.items()),
        )
        for variant in VARIANTS
        for seed in SEEDS
    ]
    evaluation = evaluate(given.sequences, contenders, given.output, [given.suite] if given.suite else [])
    for name, reason in evaluation.skipped:
        print(f"skipped {name}: {reason}")
    by_seed = evaluation.by_suite()[-1]
    means = over_seeds(evaluation, by_seed)
    print_gains(by_seed, means)
    peers = (
        list(csv.DictReader(given.peers.read_text(encoding="utf-8-sig").splitlines())) if given.peers else []
    )
    if by_attribute := [over_seeds(evaluation, one) for one in evaluation.by_attribute()]:
        print_ranks(by_attribute, peers)
        plot_attributes(by_attribute, given.output / "structured-attributes.svg")
    for measure in MEASURES:
        (given.output / f"structured-{measure.name}.svg").write_bytes(
            Plotter(list(VARIANTS)).curves(means, measure)
        )


if __name__ == "__main__":
    main()
