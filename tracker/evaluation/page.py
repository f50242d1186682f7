"""The report as one HTML page that needs no other file. Built as a tree, so names stay text."""

import base64
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from tracker.evaluation import tables
from tracker.evaluation.contenders import Contender, Stored
from tracker.evaluation.outcomes import Evaluation, Figures

MEASURES = (
    "Success is the area under the success plot, at most 0.952. Precision is the share of frames with the "
    "centre within 20 pixels, and error is the centre's mean distance in pixels. Labels is the share of "
    "frames rightly named, where the sequence's category is known. Speed is on one thread, without decoding."
)


class Plot(NamedTuple):
    title: str
    svg: bytes


class Plots(NamedTuple):
    by_suite: list[Plot]
    by_attribute: list[Plot]
    by_sequence: list[Plot]


def page(evaluation: Evaluation, plots: Plots) -> str:
    sections = {
        "Overall": [
            _tag("p", tables.KEY),
            _overall(evaluation),
            _tag("p", MEASURES),
            _gallery(plots.by_suite),
        ],
        "Skipped": [_tag("p", _tag("b", name), f": {reason}") for name, reason in evaluation.skipped],
        "By attribute": [_gallery(plots.by_attribute)] if plots.by_attribute else [],
        "By sequence": [_by_sequence(evaluation)],
        "Centre error": [
            _tag("p", "Of track's boxes. Gaps are frames without a true box."),
            _gallery(plots.by_sequence),
        ],
        "Trackers": [_tag("dl", *(part for one in evaluation.contenders for part in _description(one)))],
    }
    anchors = {title: title.lower().replace(" ", "-") for title, parts in sections.items() if parts}
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", "Followspot evaluation"),
        _tag("style", Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
    )
    body = _tag(
        "body",
        _tag("h1", "One-pass evaluation"),
        _tag("nav", *(_tag("a", title, href=f"#{anchor}") for title, anchor in anchors.items())),
        *(
            _tag("section", _tag("h2", title), *sections[title], id=anchor)
            for title, anchor in anchors.items()
        ),
    )
    return "<!doctype html>\n" + tostring(_tag("html", head, body, lang="en"), "unicode", method="html")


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
    calls = [_tag("th", call, colspan=str(len(list(run)))) for call, run in groupby(c.call for c in columns)]
    names = [_tag("th", text, rowspan="2") for text in (first_heading, "Tracker")]
    measures = (_tag("td", column.measure) for column in columns)
    table, cells = _tag("table", _tag("thead", _tag("tr", *names, *calls), _tag("tr", *measures))), iter(rows)
    for heading, figures in groups:
        lines = [
            _tag("tr", _tag("th", name), *(_tag("td", cell) for cell in next(cells))) for name in figures
        ]
        lines[0].insert(0, _tag("th", heading, rowspan=str(len(lines))))
        table.append(_tag("tbody", *lines))
    return _tag("div", table, **{"class": "scrolls"})


def _gallery(plots: list[Plot]) -> Element:
    pictures = (
        _tag("img", alt=plot.title, src="data:image/svg+xml;base64," + base64.b64encode(plot.svg).decode())
        for plot in plots
    )
    return _tag("div", *pictures, **{"class": "gallery"})


def _description(contender: Contender) -> list[Element]:
    if isinstance(contender, Stored):
        return [_tag("dt", contender.name), _tag("dd", "stored boxes")]
    recipe = contender.recipe
    choices = {"method": recipe.name, "classes": recipe.class_set.name, **asdict(recipe.settings)}
    return [
        _tag("dt", contender.name),
        _tag("dd", ", ".join(f"{key}={value}" for key, value in choices.items())),
    ]


def _tag(kind: str, /, *children: Element | str, **attributes: str) -> Element:
    element = Element(kind, attributes)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element
