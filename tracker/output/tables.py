"""A record as CSV, or in MOTChallenge's format."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tracker.analysis.frames import by_frame
from tracker.results import Record

# Each column, with the format of its numbers. Text has none.
COLUMNS = {
    "frame": "d", "time": ".4f", "id": "d", "x": ".2f", "y": ".2f", "w": ".2f", "h": ".2f", "state": "",
    "confidence": ".3f", "label": "", "label_confidence": ".3f", "name": "", "event": "",
}  # fmt: skip
WORKINGS_FORMAT = ".5g"
CSV_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel reads it in the system's old code page

Table = tuple[dict[str, str], Iterable[Sequence[Any]]]  # columns as above, and rows with None for no value


def observations(record: Record) -> Table:
    """A row for each frame of each track's life. A method's workings, if kept, follow the fixed columns."""
    insides = (seen.inside for track in record.tracks for seen in track.observations if seen.inside)
    workings = {name: WORKINGS_FORMAT for inside in insides for name in inside.values if name not in COLUMNS}
    captions: dict[tuple[int, int], list[str]] = {}
    for event in record.events:
        captions.setdefault((event.frame, event.ids[0]), []).append(event.caption)

    def rows() -> Iterator[Sequence[Any]]:
        for frame, alive in by_frame(record).items():
            for track, seen in alive:
                values = seen.inside.values if seen.inside else {}
                yield (
                    frame, record.time(frame), track.id, *(seen.box or [None] * 4),
                    seen.state.value, seen.confidence, seen.label, seen.label_confidence,
                    track.target.name, "; ".join(captions.get((frame, track.id), ())),
                    *map(values.get, workings),
                )  # fmt: skip

    return COLUMNS | workings, rows()


def write_table(table: Table, path: Path) -> None:
    columns, rows = table
    with path.open("w", newline="", encoding=CSV_ENCODING, errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, columns))
        writer.writerows(map(_cell, row, columns.values()) for row in rows)


def write_csv(record: Record, path: Path) -> None:
    write_table(observations(record), path)


def write_mot(record: Record, path: Path) -> None:
    """Frames and coordinates count from 1, and an absent target has no row."""
    with path.open("w", newline="", encoding="utf-8") as file:
        for frame, alive in by_frame(record).items():
            for track, seen in alive:
                if seen.box:
                    box = ",".join(f"{value:.2f}" for value in seen.box.moved(1, 1))
                    file.write(f"{frame + 1},{track.id},{box},{seen.confidence:.3f},-1,-1,-1\n")


def _cell(value: Any, number_format: str) -> str:
    if value is None or value != value:  # NaN
        return ""
    return format(value, number_format) if number_format else as_text(value)


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
