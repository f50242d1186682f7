"""Measures as tables."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from tracker.analysis.measures import Measures
from tracker.output.tables import Table

TIME, NUMBER = ".4f", ".6g"


def counts(measures: Measures) -> Table:
    return {"name": "", "label": "", "in": "d", "out": "d"}, measures.counts


def crossings(measures: Measures) -> Table:
    times, start = measures.times, measures.record.start
    return {"name": "", "frame": "d", "time": TIME, "id": "d", "label": "", "direction": ""}, (
        (name, one.frame, times[one.frame - start], one.id, one.label, "in" if one.is_in else "out")
        for name, tally in measures.lines.items()
        for one in tally.crossings
    )


def stays(measures: Measures) -> Table:
    times, start = measures.times, measures.record.start
    return {"name": "", "id": "d", "label": "", "start": "d", "stop": "d", "time": TIME, "seconds": TIME}, (
        (name, one.id, one.label, one.start, one.stop, times[one.start - start], one.seconds)
        for name, tally in measures.zones.items()
        for one in tally.stays
    )


def occupancy(measures: Measures) -> Table:
    return {"name": "", "frame": "d", "time": TIME, "count": "d"}, (
        (name, *row)
        for name, tally in measures.zones.items()
        for row in zip(measures.record.frames, measures.times, tally.occupancy, strict=True)
    )


def motion(measures: Measures) -> Table:
    numbers = dict.fromkeys(("x", "y", "vx", "vy", "speed", "ax", "ay"), NUMBER)
    return {"id": "d", "label": "", "frame": "d", "time": TIME, **numbers, "unit": ""}, (
        (one.id, one.label, frame, *row, measures.unit)
        for one in measures.motion.values()
        for frame, row in zip(
            one.frames.tolist(),
            np.column_stack([one.times, one.position, one.velocity, one.speed, one.acceleration]).tolist(),
            strict=True,
        )
    )


TABLES: dict[str, Callable[[Measures], Table]] = {
    table.__name__: table for table in (counts, crossings, stays, occupancy, motion)
}


def table_for(path: Path, measures: Measures) -> Table:
    """The one that the name ends with. Otherwise the counts, or the motion if there is nothing to count."""
    usual = counts if measures.gauges.lines or measures.gauges.zones else motion
    return next((table for name, table in TABLES.items() if path.stem.lower().endswith(name)), usual)(
        measures
    )
