"""The report's page."""

from dataclasses import asdict
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tracker.evaluation import tables
from tracker.evaluation.contenders import Contender, Stored
from tracker.evaluation.outcomes import Evaluation, Figures
from tracker.output.pages import Plot, document, gallery, tag

MEASURES = (
    "Success is the area under the success plot, at most 0.952. Precision is the share of frames with the "
    "centre within 20 pixels, and error is the centre's mean distance in pixels. Labels is the share of "
    "frames rightly named, where the sequence's category is known. Speed is on one thread, without decoding."
)


class Plots(NamedTuple):
    by_suite: list[Plot]
    by_attribute: list[Plot]
    by_sequence: list[Plot]


def page(evaluation: Evaluation, plots: Plots) -> str:
    sections = {
        "Overall": [
            tag("p", tables.KEY),
            _overall(evaluation),
            tag("p", MEASURES),
            gallery(plots.by_suite),
        ],
        "Skipped": [tag("p", tag("b", name), f": {reason}") for name, reason in evaluation.skipped],
        "By attribute": [gallery(plots.by_attribute)] if plots.by_attribute else [],
        "By sequence": [_by_sequence(evaluation)],
        "Centre error": [
            tag("p", "Of track's boxes. Gaps are frames without a true box."),
            gallery(plots.by_sequence),
        ],
        "Trackers": [tag("dl", *(part for one in evaluation.contenders for part in _description(one)))],
    }
    return document("One-pass evaluation", sections)


def _overall(evaluation: Evaluation) -> Element:
    return _table("Sequences", [(one.heading, dict(one.figures)) for one in evaluation.by_suite()])


def _by_sequence(evaluation: Evaluation) -> Element:
    groups = []
    for sequence in evaluation.sequences:
        about = ", ".join(filter(None, [sequence.category, f"{len(sequence.truth)} frames"]))
        figures = {name: outcome.figures for name, outcome in evaluation.on(sequence).items()}
        groups.append((f"{sequence.name} ({about})", figures))
    return _table("Sequence", groups)


def _table(first_heading: str, groups: list[tuple[str, dict[str, Figures]]]) -> Element:
    columns, rows = tables.filled([one for _, figures in groups for one in figures.values()])
    calls = [tag("th", call, colspan=str(len(list(run)))) for call, run in groupby(c.call for c in columns)]
    names = [tag("th", text, rowspan="2") for text in (first_heading, "Tracker")]
    measures = (tag("td", column.measure) for column in columns)
    table, cells = tag("table", tag("thead", tag("tr", *names, *calls), tag("tr", *measures))), iter(rows)
    for heading, figures in groups:
        lines = [tag("tr", tag("th", name), *(tag("td", cell) for cell in next(cells))) for name in figures]
        lines[0].insert(0, tag("th", heading, rowspan=str(len(lines))))
        table.append(tag("tbody", *lines))
    return tag("div", table, **{"class": "scrolls"})


def _description(contender: Contender) -> list[Element]:
    if isinstance(contender, Stored):
        return [tag("dt", contender.name), tag("dd", "stored boxes")]
    recipe = contender.recipe
    choices = {"method": recipe.name, "classes": recipe.class_set.name, **asdict(recipe.settings)}
    return [
        tag("dt", contender.name),
        tag("dd", ", ".join(f"{key}={value}" for key, value in choices.items())),
    ]
