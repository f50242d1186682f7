"""What the Measure tab shows and offers: counts, plots, the warnings and the files."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

import tracker
from tracker.analysis.measures import Measures, Tally, ZoneTally
from tracker.api.measuring import CAMERA_MOVES, Measurement
from webapp.job_requests import Measure
from webapp.stored.projects import Project
from webapp.tasks import reading
from webapp.tasks.editing import current


@dataclass(frozen=True)
class Plot:
    title: str
    start: int  # the frame of each curve's first value
    curves: dict[str, list[float | None]]


@dataclass(frozen=True)
class Reading:
    """Of one line or zone."""

    ins: int
    outs: int
    counts: list[tuple[str, int, int]]  # a label, how many went in, and how many out
    mean_stay: float | None  # in seconds
    plot: Plot


@dataclass(frozen=True)
class Measured:
    readings: list[Reading]  # the lines', and then the zones'
    motion: list[Plot]


def measure(project: Project, request: Measure) -> Measured:
    record = current(project).gauged(request.gauges).record
    measures = Measures(record)
    tallies = (*measures.lines.values(), *measures.zones.values())
    chosen = tuple(track for track in record.tracks if track.id == request.id)
    return Measured(
        [_reading(measures, one) for one in tallies], _motion(Measures(replace(record, tracks=chosen)))
    )


def warnings(project: Project) -> list[str]:
    """Those that the result does not show already. This decodes a few frames."""
    return [words for words in _with_clip(project).warnings if words == CAMERA_MOVES]


def file_text(project: Project, name: str) -> str:
    with TemporaryDirectory(dir=project.folder) as folder:
        return _with_clip(project).save(Path(folder, name)).read_bytes().decode()


def _with_clip(project: Project) -> Measurement:
    return tracker.measure(replace(current(project), clip=reading.opened(project.clip)))


def _reading(measures: Measures, tally: Tally) -> Reading:
    counts = [row[1:] for row in measures.counts if row.name == tally.name and (row.ins or row.outs)]
    start, (ins, outs) = measures.record.start, tally.running.T
    totals = int(ins[-1]), int(outs[-1]), counts
    if not isinstance(tally, ZoneTally):
        return Reading(*totals, None, _plot("So far", start, {"in": ins, "out": outs}))
    stay = float(np.mean([one.seconds for one in tally.stays])) if tally.stays else None
    return Reading(*totals, stay, _plot("Occupancy", start, {"inside": tally.occupancy}))


def _motion(measures: Measures) -> list[Plot]:
    unit = measures.unit
    return [
        _plot(title, int(motion.frames[0]), curves)
        for motion in measures.motion.values()
        for title, curves in (
            (f"Position, {unit}", dict(zip("xy", motion.position.T, strict=True))),
            (f"Speed, {unit}/s", {"": motion.speed}),
            (f"Acceleration, {unit}/s²", dict(zip("xy", motion.acceleration.T, strict=True))),
        )
    ]


def _plot(title: str, start: int, curves: dict[str, NDArray]) -> Plot:
    def listed(values: NDArray) -> list[float | None]:
        return [float(f"{value:.5g}") if math.isfinite(value) else None for value in values.tolist()]

    return Plot(title, start, {name: listed(values) for name, values in curves.items()})
