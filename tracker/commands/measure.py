"""`followspot measure`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import tracker
from tracker.errors import OptionError
from tracker.files import check_writable, free_name, write_new
from tracker.gauges import ANCHORS
from tracker.output.formats import check_ending

VIDEOS = (".mp4", ".mov", ".webm", ".gif")


def measure(
    result: Annotated[Path, Argument(help="A result that was saved as .json.", readable=False)],
    clip: Annotated[
        Path | None,
        Argument(help="Its clip, for a video, the report's picture and the camera's check.", readable=False),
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
    output: Annotated[
        Path | None, Option("-o", "--output", help="The report, .html, or a video with the running counts.")
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option(
            help="counts.csv, crossings.csv, stays.csv, occupancy.csv, motion.csv, or a .json: the result "
            "with these gauges. May be repeated."
        ),
    ] = None,
) -> None:
    """Count, time and measure the motion in a saved result. --line and --zone may be repeated.

    With neither -o nor --data, the report goes beside the result.
    """
    inputs, written = [result, *filter(None, [clip])], [*(data or ()), *filter(None, [output])]
    for path in written:
        endings = (".html", ".htm", *VIDEOS) if path is output else (".csv", ".json")
        if check_ending(check_writable(path, *inputs), *endings) in VIDEOS and not clip:
            raise OptionError("a video needs the clip; give it after the result")
    measured = tracker.measure(
        tracker.load(result, clip),
        lines=lines or None,
        zones=zones or None,
        ruler=ruler,
        fps=fps,
        anchor=anchor,
    )
    for path in written:
        _write(measured, path)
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


def _write(measured: "tracker.Measurement", path: Path) -> None:
    result, ending = measured.result, path.suffix.lower()
    if ending in VIDEOS:
        is_of_scene = result.record.style.look not in ("cutout", "crop")
        result.render(path, None if is_of_scene else "boxes", gauges=True)
    else:
        (result if ending == ".json" else measured).save(path)
