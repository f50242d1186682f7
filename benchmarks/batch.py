"""Twenty short clips in one batch, beside twenty commands: python -m benchmarks.batch"""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.made_clips import make_clip
from benchmarks.whole_job import FOLLOWSPOT, cost


def main(clips: int = 20, lines: int = 360, seconds: int = 2) -> None:
    with TemporaryDirectory() as scratch:
        clip, box = make_clip(folder := Path(scratch), lines, seconds)
        copies = [folder / f"{number}.mp4" for number in range(clips)]
        for copy in copies:
            copy.hardlink_to(clip)
        for name, options in ("drawn", ["--box", box]), ("found", []):
            data = ["--data", folder / "one.json", "--data", folder / "one.csv"]
            apart = sum(cost(*FOLLOWSPOT, "track", copy, *options, *data).seconds for copy in copies)
            together = cost(*FOLLOWSPOT, "track", *copies, *options, "--out-dir", folder / name).seconds
            print(f"{name}: commands {apart:.1f} s, batch {together:.1f} s ({together / apart:.2f})")


if __name__ == "__main__":
    typer.run(main)
