"""`followspot measure`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import tracker
from tracker.files import check_writable, free_name, write_new
from tracker.gauges import ANCHORS
from tracker.output.formats import check_ending


def measure(
    result: Annotated[Path, Argument(help="A result that was saved as .json.", readable=False)],
    clip: Annotated[
        Path | None, Argument(help="Its clip, to show in the report and to check the camera.", readable=False)
    ] = None,
    lines: Annotated[
        list[str] | None,
        Option(
            "--line", metavar="[NAME=]X1,Y1,X2,Y2", help="Count crossings. Drawn downward, in is rightward."
        ),
    ] = None,
    zones: Annotated[
        list[str] | None, Option("--zone", metavar="[NAME=]X,Y,X,Y,X,Y...", help="Count and time the stays.")
    ] = None,
    ruler: Annotated[
        str | None, Option(metavar="X1,Y1,X2,Y2=METRES", help="A known length, for motion in metres.")
    ] = None,
    fps: Annotated[
        float | None, Option(metavar="N", help="The true rate of slow motion, or of a folder of pictures.")
    ] = None,
    anchor: Annotated[
        str | None, Option(metavar="|".join(ANCHORS), help="The point of a box that lines and zones go by.")
    ] = None,
    report: Annotated[Path | None, Option("-o", "--output", help="The report: .html.")] = None,
    data: Annotated[
        list[Path] | None,
        Option(help="counts.csv, crossings.csv, stays.csv, occupancy.csv or motion.csv. May be repeated."),
    ] = None,
) -> None:
    """Count, time and measure the motion in a saved result. --line and --zone may be repeated.

    With neither -o nor --data, the report goes beside the result.
    """
    inputs, written = [result, *filter(None, [clip])], [*(data or ()), *filter(None, [report])]
    for path in written:
        check_ending(check_writable(path, *inputs), *((".html", ".htm") if path is report else (".csv",)))
    measured = tracker.measure(
        tracker.load(result, clip),
        lines=lines or None,
        zones=zones or None,
        ruler=ruler,
        fps=fps,
        anchor=anchor,
    )
    for path in written:
        measured.save(path)
    if not written:
        beside = result.with_name(f"{result.stem[:60]}-measured.html")
        check_writable(free_name(beside))
        written.append(write_new(beside, measured.save))
    for count in measured.counts:
        print(f"{count.name}: {count.label}, {count.ins} in, {count.outs} out")
    for warning in measured.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    for path in written:
        print(f"wrote {path}")
