"""Automatic start on a crowd, scored by motmetrics: python -m benchmarks.scenes SCENE

SCENE holds video.mp4, and gt.txt in MOTChallenge's format.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import motmetrics
import numpy as np
import typer

import tracker
from tracker.features.overlap import iou

MEASURES = ["mota", "idf1", "recall", "precision", "num_switches"]


def scores(result: tracker.Result, truth_file: Path) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        found = np.loadtxt(result.save(Path(scratch, "found.txt")), delimiter=",", ndmin=2)
    truth = np.loadtxt(truth_file, delimiter=",")
    accumulator = motmetrics.MOTAccumulator()
    for frame in result.record.frames:
        real, ours = (rows[rows[:, 0] == frame + 1] for rows in (truth, found))
        overlaps = iou(real[:, None, 2:6], ours[None, :, 2:6])
        accumulator.update(real[:, 1], ours[:, 1], np.where(overlaps >= 0.5, 1 - overlaps, np.nan), frame)
    return motmetrics.metrics.create().compute(accumulator, metrics=MEASURES).iloc[0].to_dict()


def main(scene: Path, method: str = "hybrid", classes: str = "person") -> None:
    for auto in ("detect", "motion"):
        began = time.perf_counter()
        result = tracker.track(scene / "video.mp4", auto=auto, method=method, classes=classes)
        seconds = time.perf_counter() - began
        measured = ", ".join(
            f"{name} {value:.3g}" for name, value in scores(result, scene / "gt.txt").items()
        )
        print(
            f"{auto}: {measured}; {len(result.tracks)} tracks; "
            f"{seconds:.1f} s for {result.record.times[-1]:.1f} s of video"
        )


if __name__ == "__main__":
    typer.run(main)
