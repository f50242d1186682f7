"""Counts, stays and motion from a result, without tracking again."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tracker.analysis.camera import camera_moves
from tracker.analysis.measures import Measures
from tracker.api.result import Result
from tracker.arguments import checked
from tracker.files import PathLike, whole_file
from tracker.gauges import LineLike, RulerLike, ZoneLike
from tracker.output.formats import check_ending
from tracker.output.measure_tables import table_for
from tracker.output.tables import write_table

CAMERA_MOVES = (
    "the camera moves, so lines and zones do not stay on the scene, and positions and speeds include the "
    "camera's own motion"
)


@checked
class Measurement(Measures):
    def __init__(self, result: Result) -> None:
        super().__init__(result.record)
        self.result = result  # with these gauges, to save or to render

    def __repr__(self) -> str:
        return f"<Measurement of {self.record.clip_name}: {self.counts}>"

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What spoils the measures. With the clip, this reads a few frames to see if the camera moves."""
        clip = self.result.clip
        return (*self.record.warnings, *([CAMERA_MOVES] if clip and camera_moves(self.record, clip) else []))

    def save(self, path: PathLike) -> Path:
        """The report, as .html, or a table, as .csv: counts, crossings, stays, occupancy or motion."""
        clip, is_table = self.result.clip, check_ending(path, ".csv", ".html", ".htm") == ".csv"
        with whole_file(path, *([clip.path] if clip else [])) as scratch:
            if is_table:
                write_table(table_for(Path(path), self), scratch)
            else:
                from tracker.output.measure_report import report  # matplotlib is slow to import

                if self.record.style.hides:  # it then has no name and no picture
                    page = report(Measures(self.result.anonymised().record), self.warnings, None)
                else:
                    page = report(self, self.warnings, clip.image(self.record.start) if clip else None)
                scratch.write_text(page, "utf-8", "replace")
        return Path(path)


@checked
def measure(
    result: Result,
    *,
    lines: Iterable[LineLike] | None = None,
    zones: Iterable[ZoneLike] | None = None,
    ruler: RulerLike | None = None,
    fps: float | None = None,
    anchor: str | None = None,
) -> Measurement:
    """Measure a result. What is not given is taken from the result's own gauges.

    A line is x1, y1, x2, y2, and a zone is its corners; as text, either may start with "NAME=".
    A `ruler` is x1, y1, x2, y2, metres. `fps` is the rate at which the clip was filmed.
    `anchor` is the point of a box that counts: "bottom", "centre", or "auto" for the bottom of what stands.
    """
    record = result.record
    gauges = record.gauges.changed(record.width, record.height, lines, zones, ruler, fps, anchor)
    return Measurement(replace(result, record=replace(record, gauges=gauges)))
