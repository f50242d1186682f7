"""Whole commands, from start to exit, on all cores: python -m benchmarks.whole_job SCRATCH PEER_PYTHON"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
import typer

import tracker
from benchmarks.made_clips import make_clip
from tracker.files import ASSETS
from tracker.methods.registry import METHODS
from tracker.output.formats import FORMATS
from tracker.styles import LOOKS
from tracker.video.writing import X264_OPTIONS

FOLLOWSPOT = [sys.executable, "-m", "tracker.cli"]
PEER = Path(__file__).with_name("peer.py")
SIZES = ((240, 1), (720, 1), (240, 10), (1080, 10), (2160, 3))  # lines, seconds
LONG = ((1080, 60), (240, 600))


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost(*command: object) -> Cost:
    began = time.perf_counter()
    process, peak = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"failed: {command}")
    return Cost(time.perf_counter() - began, peak / 1e6)


def side_by_side(repeats: int, **commands: list[object]) -> None:
    """Each command's median time, and that as a multiple of the first's."""
    rounds = [[cost(*command).seconds for command in commands.values()] for _ in range(repeats)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print(
        "; ".join(f"{name} {x:.2f} s ({x / times[0]:.2f})" for name, x in zip(commands, times, strict=True))
    )


def beside_peers(scratch: Path, peer_python: str) -> None:
    (clip, box), out, x264 = make_clip(scratch, 720, 10), scratch / "out.mp4", json.dumps(X264_OPTIONS)
    side_by_side(
        3,
        followspot=[*FOLLOWSPOT, "track", clip, "--box", box, "-o", out],
        csrt=[peer_python, PEER, "job", clip, box, out, x264],
        reencoding=[peer_python, PEER, "copy", clip, out, x264],
    )


def many_targets(scratch: Path) -> None:
    """The eight likeliest things on the first busy frame, against each of them alone."""
    clip = ASSETS / "examples/pedestrians.mp4"
    start, found = next((n, found) for n in range(40, 120, 5) if len(found := tracker.detect(clip, n)) >= 8)
    boxes = [f"--box={one.box}" for one in found[:8]]
    for output in (["-o", scratch / "out.mp4"], ["--data", scratch / "out.csv"]):
        command = [*FOLLOWSPOT, "track", clip, "--start", start, *output]
        alone = sum(cost(*command, box).seconds for box in boxes) / len(boxes)
        together = cost(*command, *boxes).seconds
        print(
            f"{len(boxes)} targets, {output[0]}: {together:.2f} s, {together / alone:.1f} x the mean of one"
        )


def width(scratch: Path) -> None:
    out, saved = scratch / "out.mp4", scratch / "out.json"
    print("--help:", min(cost(*FOLLOWSPOT, "--help") for _ in range(3)))
    for method, sizes in [*((name, SIZES) for name in METHODS), ("hybrid", LONG)]:
        for lines, seconds in sizes:
            clip, box = make_clip(scratch, lines, seconds)
            print(
                method,
                clip.stem,
                cost(*FOLLOWSPOT, "track", clip, "--box", box, "--method", method, "-o", out),
            )
    clip, box = make_clip(scratch, 1080, 10)
    print("backwards, data alone:", cost(*FOLLOWSPOT, "track", clip, "--box", f"{box}@262", "--data", saved))
    outputs = [["--look", look, "-o", out] for look in LOOKS] + [["-o", scratch / "out.gif"]]
    for output in outputs + [["--data", scratch / f"export{ending}"] for ending in FORMATS.values()]:
        print(
            clip.stem, *(Path(str(x)).name for x in output), cost(*FOLLOWSPOT, "edit", saved, clip, *output)
        )


def main(scratch: Path, peer_python: str, wide: bool = False) -> None:
    """--wide adds every method and output, from 240p to 4K and from a second to ten minutes."""
    scratch.mkdir(exist_ok=True)
    beside_peers(scratch, peer_python)
    many_targets(scratch)
    if wide:
        width(scratch)


if __name__ == "__main__":
    typer.run(main)
