"""Writing an evaluation out: the page, its plots as files, the scores and the raw boxes."""

import csv
from pathlib import Path

from tracker.arguments import checked
from tracker.evaluation import tables
from tracker.evaluation.box_files import write_boxes
from tracker.evaluation.contenders import Variant
from tracker.evaluation.folders import file_name
from tracker.evaluation.outcomes import Evaluation, Standing
from tracker.evaluation.page import Plots, page
from tracker.evaluation.plots import PRECISION, SUCCESS, Plotter
from tracker.files import PathLike, make_folder, whole_file
from tracker.output.pages import Plot
from tracker.output.tables import CSV_ENCODING, as_text


@checked
def write_report(evaluation: Evaluation, output: PathLike) -> Path:
    """Returns the page's path."""
    output = Path(output)
    _write_raw_boxes(evaluation, output / "boxes")
    _write_scores(evaluation, make_folder(output) / "scores.csv")
    plots = _draw(evaluation)
    for folder, group in zip(("suites", "attributes", "sequences"), plots, strict=True):
        for plot in group:
            with whole_file(
                make_folder(output / "plots" / folder) / f"{file_name(plot.title)}.svg"
            ) as scratch:
                scratch.write_bytes(plot.svg)
    with whole_file(output / "report.html") as scratch:
        scratch.write_text(page(evaluation, plots), encoding="utf-8", errors="replace")
    return output / "report.html"


def _draw(evaluation: Evaluation) -> Plots:
    plotter = Plotter([contender.name for contender in evaluation.contenders])

    def pairs(standings: list[Standing]) -> list[Plot]:
        return [
            Plot(f"{standing.title} {measure.name}", plotter.curves(standing, measure))
            for standing in standings
            for measure in (SUCCESS, PRECISION)
        ]

    errors = [
        Plot(f"{one.name} centre error", plotter.centre_error(one, evaluation.on(one)))
        for one in evaluation.sequences
    ]
    return Plots(pairs(evaluation.by_suite()), pairs(evaluation.by_attribute()), errors)


def _write_raw_boxes(evaluation: Evaluation, folder: Path) -> None:
    for variant in evaluation.contenders:
        for sequence in evaluation.sequences if isinstance(variant, Variant) else ():
            outcome = evaluation.outcomes.get((variant.name, sequence.name))
            if outcome and outcome.causal_boxes is not None:
                for call, boxes in (("track", outcome.boxes), ("update", outcome.causal_boxes)):
                    write_boxes(
                        make_folder(folder / file_name(variant.name) / call) / f"{sequence.name}.txt", boxes
                    )


def _write_scores(evaluation: Evaluation, path: Path) -> None:
    with (
        whole_file(path) as scratch,
        scratch.open("w", newline="", encoding=CSV_ENCODING, errors="replace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(["tracker", "sequence", "suite", *(" ".join(one).strip() for one in tables.COLUMNS)])
        for sequence in evaluation.sequences:
            for name, outcome in evaluation.on(sequence).items():
                writer.writerow(
                    [*map(as_text, (name, sequence.name, sequence.suite)), *tables.cells(outcome.figures)]
                )
