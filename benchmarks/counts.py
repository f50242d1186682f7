"""Counts over a grid of lines, beside the annotated tracks': python -m benchmarks.counts KEPT SCENE...

A SCENE is a folder with video.mp4 from a fixed camera, and gt.txt in MOTChallenge's format. Each is tracked
once, with the defaults, and its result is kept in the folder KEPT. Last, it times a measure of a long result.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

import tracker
from tracker import Box, Observation, Result, State, Target, Track
from tracker.results import ABSENT, Record

GRID = np.arange(1, 10) / 10  # shares of the width, and of the height


def annotated(scene: Path, like: Record) -> Result:
    rows = np.loadtxt(scene / "gt.txt", delimiter=",")
    rows = rows[(rows[:, 6] > 0) & (rows[:, 7] <= 1)]  # pedestrians that are not ignored
    tracks = []
    for number in np.unique(rows[:, 1]):
        boxes = {int(row[0]) - 1: Box(*row[2:6]).moved(-1, -1) for row in rows[rows[:, 1] == number]}
        seen = (
            Observation(boxes[n].clipped(like.width, like.height), State.TRACKED, 1, "person")
            if n in boxes
            else ABSENT
            for n in range(min(boxes), max(boxes) + 1)
        )
        tracks.append(Track(int(number), Target(()), min(boxes), tuple(seen)))
    return Result(replace(like, tracks=tuple(tracks)))


def people_over_grid(result: Result) -> np.ndarray:
    width, height = result.record.width, result.record.height
    lines = [(x, 0, x, height) for x in GRID * width] + [(0, y, width, y) for y in GRID * height]
    counts = tracker.measure(result, lines=lines).counts
    return np.array([(one.ins, one.outs) for one in counts if one.label == "person"])


def errors(name: str, ours: np.ndarray, truth: np.ndarray) -> str:
    signed, absolute = (ours - truth).sum() / truth.sum(), abs(ours - truth).sum() / truth.sum()
    return f"{name}: {ours.sum()} of {truth.sum()}, {signed:+.1%}; by line and direction, {absolute:.1%}"


def seconds_to_measure(tracks: int, life: int, frames: int = 3600) -> float:
    """Two lines, a zone and the motion, on two minutes of tracks that each live for so many frames."""
    boxes = (Box(600 + 500 * np.sin(n / 90), 300 + 200 * np.cos(n / 130), 40, 90) for n in range(life))
    seen = [Observation(Box(*map(float, box)), State.TRACKED, 1, "person") for box in boxes]
    starts = np.linspace(0, frames - life, tracks, dtype=int).tolist()
    made = tuple(Track(n, Target(()), start, tuple(map(replace, seen))) for n, start in enumerate(starts, 1))
    result = Result(Record("", frames, 1280, 720, 0, tuple(n / 30 for n in range(frames)), "", "", "", made))
    spent = []
    for _ in range(5):
        began = time.process_time()
        measured = tracker.measure(
            result, lines=["640,0,640,720", "0,400,1280,400"], zones=["0,0,700,0,700,500"]
        )
        assert measured.counts and measured.motion
        spent.append(time.process_time() - began)
    return min(spent)


def main(kept: Path, scenes: list[Path]) -> None:
    kept.mkdir(exist_ok=True)
    pairs = []
    for scene in scenes:
        if not (saved := kept / f"{scene.name}.json").exists():
            tracker.track(scene / "video.mp4").save(saved)
        result = tracker.load(saved)
        pairs.append((people_over_grid(result), people_over_grid(annotated(scene, result.record))))
        print(errors(scene.name, *pairs[-1]))
    print(errors("all", *np.concatenate(pairs, axis=1)))
    for life in (600, 3600):
        print(f"36 tracks of {life} frames each: {1000 * seconds_to_measure(36, life):.0f} ms of one core")


if __name__ == "__main__":
    typer.run(main)
