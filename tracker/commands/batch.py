"""`followspot track --out-dir`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

from typer import Exit

import tracker
from tracker.api.batch import SUMMARY
from tracker.commands.outputs import progress_bar


def run_batch(clips: list[Path], folder: Path, scheduler: str | None, options: dict[str, Any]) -> None:
    with progress_bar() as on_progress:
        outcomes = tracker.track_batch(clips, folder, scheduler=scheduler, on_progress=on_progress, **options)
    for one in outcomes:
        if one.message:
            word = "failed" if one.status == "failed" else "warning"
            print(f"{word}: {one.clip}: {one.message}", file=sys.stderr)
    totals = Counter("done earlier" if one.is_earlier else one.status for one in outcomes)
    print(", ".join(f"{total} {status}" for status, total in totals.items()))
    print(f"wrote {folder / SUMMARY}")
    if totals["failed"]:
        raise Exit(1)
