"""Measures as one HTML page."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from tracker.analysis.measures import Measures, ZoneTally
from tracker.analysis.motion import Motion
from tracker.output import measure_plots
from tracker.output.pages import document, gallery, tag
from tracker.output.plotting import COLOURS
from tracker.results import Image

Row = tuple[Sequence[str], Sequence[object]]  # its headings, and its numbers

STAY_COLUMNS = ("Stays", "Mean (s)", "Longest (s)", "Most at once")


def report(measures: Measures, warnings: Sequence[str], picture: Image | None) -> str:
    record, times = measures.record, measures.times
    about = f"{len(record.tracks)} tracked, in {len(times)} frames over {times[-1] - times[0]:.1f} seconds."
    counts = [((one.name, one.label), (one.ins, one.outs)) for one in measures.counts]
    sections = {
        "Warnings": [tag("p", tag("b", warning)) for warning in warnings],
        "Scene": [
            tag("p", about, " A dot marks the end of each path."),
            gallery([measure_plots.paths(measures, picture), measure_plots.heat_map(measures, picture)]),
        ],
        "Counts": [
            _table(("Line or zone", "Label"), ("In", "Out"), counts),
            gallery(measure_plots.running_counts(measures)),
        ] if counts else [],
        "Zones": [
            _table(("Zone",), STAY_COLUMNS, map(_stays, measures.zones.values())),
            gallery(measure_plots.occupancies(measures)),
        ] if measures.zones else [],
        "Motion": _motion(measures),
    }  # fmt: skip
    return document(f"Measures of {record.clip_name}", sections)


def _stays(tally: ZoneTally) -> Row:
    seconds = [stay.seconds for stay in tally.stays] or [0]
    return [tally.name], [
        len(tally.stays),
        f"{np.mean(seconds):.1f}",
        f"{max(seconds):.1f}",
        tally.occupancy.max(),
    ]


def _motion(measures: Measures) -> list[Element]:
    titles, unit = {track.id: track.title for track in measures.record.tracks}, measures.unit
    moving = [(titles[one.id], one) for one in measures.motion.values() if np.isfinite(one.speed).any()]
    if not moving:
        return []
    shown = sorted(moving, key=lambda item: -_distance(item[1]))[: len(COLOURS)]
    axes = "from the ruler's start, with y upward" if unit == "m" else "from the top left, with y downward"
    which = f" The plots show the {len(shown)} that went furthest." if len(shown) < len(moving) else ""
    columns = ("Seconds", f"Distance ({unit})", f"Median speed ({unit}/s)", f"Top speed ({unit}/s)",
               f"Median ax ({unit}/s²)", f"Median ay ({unit}/s²)")  # fmt: skip
    return [
        tag("p", f"Of each box's centre, in {'metres' if unit == 'm' else 'pixels'} {axes}.{which}"),
        tag(
            "div",
            *(tag("b", title, style=f"color: {x}") for (title, _), x in zip(shown, COLOURS, strict=False)),
            id="key",
        ),
        gallery(measure_plots.motions([one for _, one in shown], unit)),
        _table(("Target",), columns, (([title], _summary(one)) for title, one in moving)),
    ]


def _summary(one: Motion) -> list[str]:
    speeds = np.nanmedian(one.speed), np.nanmax(one.speed)
    numbers = one.times[-1] - one.times[0], _distance(one), *speeds, *np.nanmedian(one.acceleration, axis=0)
    return [f"{number:z.2f}" for number in numbers]


def _distance(one: Motion) -> float:
    return float(np.nansum(np.hypot(*np.diff(one.position, axis=0).T)))


def _table(headings: Sequence[str], columns: Sequence[str], rows: Iterable[Row]) -> Element:
    def line(texts: Sequence[str], numbers: Sequence[object]) -> Element:
        return tag("tr", *(tag("th", text) for text in texts), *(tag("td", str(x)) for x in numbers))

    table = tag("table", tag("thead", line(headings, columns)), tag("tbody", *(line(*row) for row in rows)))
    return tag("div", table, **{"class": "scrolls"})
