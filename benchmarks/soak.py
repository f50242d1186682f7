"""A crowd on the page, on loopback: `python -m benchmarks.soak`. It exits with 1 if anything went wrong.

Each job has a clip of its own, with a known answer, so a result that reached the wrong visitor would show.
"""

import csv
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import httpx
import numpy as np
import typer
from gradio_client import handle_file

from benchmarks.page_driver import Server, Visitor, api_client, drawn, serving
from tracker.boxes import Box
from webapp.stored.sweeping import Entry

MIX = {"track": 4, "click and cut out": 2, "edit": 2, "measure": 2, "restyle and share": 2, "web API": 2}
MIX |= {"bad file": 2, "stop": 2, "closed tab": 2}
STORAGE_MB = 10  # enough for the closed tabs and the web API; everyone else deletes their clip
WIDTH, HEIGHT, SIDE, FRAMES = 256, 144, 40, 16
GROWTH_ALLOWED = 1.2  # from the second quarter of the run to the fourth


def write_drifting_patch(path: Path, seed: int) -> list[Box]:
    """A clip in which a patch crosses a plain ground. Gives the patch's box on each frame."""
    chance = np.random.default_rng(seed)
    patch = cv2.resize(chance.integers(0, 256, (5, 5, 3), np.uint8), (SIDE, SIDE), interpolation=0)
    start, step = chance.integers((32, 32), (WIDTH - 72, HEIGHT - 72)), chance.integers(-2, 3, 2)
    boxes = []
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", 25, {"preset": "ultrafast"}, width=WIDTH, height=HEIGHT)
        for number in range(FRAMES):
            x, y = (start + number * step).tolist()
            image = np.full((HEIGHT, WIDTH, 3), 128, np.uint8)
            image[y : y + SIDE, x : x + SIDE] = patch
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            boxes.append(Box(x, y, SIDE, SIDE))
        output.mux(stream.encode(None))
    return boxes


def follows(table: str, truth: list[Box], name: str = "") -> bool:
    rows = list(csv.DictReader(table.splitlines()))
    return len(rows) == len(truth) and all(
        row["name"] == name and row["x"] and Box(*(float(row[n]) for n in "xywh")).iou(box) > 0.5
        for row, box in zip(rows, truth, strict=True)
    )


def cuts_out(visitor: Visitor, truth: list[Box]) -> bool:
    """A click may select the patch or one of its squares, and either must stay on the patch."""
    clicks = [(*truth[0].centre, True)]
    key = {"frame": 0, "box": visitor.select(0, *clicks).raise_for_status().json()["box"], "clicks": clicks}
    if visitor.run(targets=[{"keyframes": [key]}], look={"name": "cutout"})["state"] != "done":
        return False
    last = visitor.summary()["tracks"][0]["boxes"][-1]
    return bool(visitor.download("video.webm").content and last and Box(*last).iou(truth[-1]))


def edits(visitor: Visitor) -> bool:
    counts = []
    for kind, request in ("split", {"id": 1, "frame": 8}), ("undo", {}), ("redo", {}):
        visitor.edit(kind, **request).raise_for_status()
        counts.append(len(visitor.summary()["tracks"]))
    return counts == [2, 1, 2] and visitor.run("render")["state"] == "done"


def measures(visitor: Visitor, truth: list[Box]) -> bool:
    left, top, right, bottom = truth[0].hull(truth[-1]).corners
    gauges = {
        "zones": [{"name": "path", "corners": [(left, top), (right, top), (right, bottom), (left, bottom)]}]
    }
    visitor.edit("gauge", gauges=gauges | {"anchor": "centre"}).raise_for_status()
    (zone,) = visitor.measure(visitor.summary()["gauges"], 1).raise_for_status().json()["readings"]
    report = visitor.get(f"{visitor.project}/measures/files/report.html").raise_for_status().json()
    return zone["plot"]["curves"]["inside"] == [1] * FRAMES and "Heat map" in report


@dataclass
class Crowd:
    server: Server
    folder: Path
    outcomes: list[tuple[str, bool]] = field(default_factory=list)
    scrubs: list[float] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    disk: list[float] = field(default_factory=list)

    def visit(self, number: int, kind: str) -> None:
        clip = self.folder / f"{number}.mp4"
        truth = write_drifting_patch(clip, number)
        try:
            with Visitor(self.server) as visitor:
                well = self._act(visitor, kind, clip, truth)
                if visitor.project and kind != "closed tab":
                    visitor.delete(visitor.project).raise_for_status()
        except httpx.HTTPError as error:
            print(f"job {number}: {error!r}")
            well = False
        self.outcomes.append((kind, well))
        self.memory.append(sum(self.server.megabytes()))
        swept = (self.server.data / home for home in ("projects", "transfers"))
        self.disk.append(sum(Entry.measure(home).size for home in swept) / 1e6)

    def _act(self, visitor: Visitor, kind: str, clip: Path, truth: list[Box]) -> bool:
        if kind == "bad file":
            whole = clip.read_bytes()
            clip.write_bytes(random.Random(clip.name).choice([b"", whole[:500], whole[::-1], b"#EXTM3U\n"]))
            return visitor.upload(clip).status_code == 400
        if kind == "web API":
            with api_client(self.server, self.folder) as client:
                _, table = client.predict(handle_file(clip), box=truth[0], api_name="/track")
            return follows(Path(table).read_text(), truth)
        visitor.upload(clip).raise_for_status()
        for frame in (FRAMES - 1, 3, 9):
            self.scrubs.append(visitor.scrub(frame))
        if kind == "click and cut out":
            return cuts_out(visitor, truth)
        visitor.submit(targets=[drawn(truth[0], name=clip.stem)]).raise_for_status()
        if kind == "closed tab":
            return True
        if kind == "stop":
            visitor.wait("running")
            visitor.delete(f"{visitor.project}/job").raise_for_status()
            return visitor.job()["state"] in ("stopped", "done")
        if visitor.wait()["state"] != "done":
            return False
        if kind == "track":
            return follows(visitor.download("tracks.csv").text, truth, clip.stem)
        if kind == "edit":
            return edits(visitor)
        if kind == "measure":
            return measures(visitor, truth)
        restyled = visitor.run("restyle", look={"name": "blur"})["state"] == "done"
        link = visitor.post(f"{visitor.project}/links").raise_for_status().json()["id"]
        return restyled and follows(visitor.get(f"/shared/{link}/tracks.csv").text, truth)  # with no name


def main(visitors: int = 8, jobs: int = 200) -> None:
    kinds = [*MIX, *random.Random(0).choices(list(MIX), list(MIX.values()), k=jobs)][:jobs]
    with (
        TemporaryDirectory() as folder,
        serving(Path(folder), storage_mb=STORAGE_MB, abandoned_seconds=5) as server,
    ):
        crowd, began = Crowd(server, Path(folder)), time.monotonic()
        with ThreadPoolExecutor(visitors) as threads:
            list(threads.map(crowd.visit, range(jobs), kinds))
        print(f"{jobs} jobs from {visitors} visitors at a time, in {time.monotonic() - began:.0f} s")
        errors = server.errors()
    counts = Counter(crowd.outcomes)
    for kind in MIX:
        print(f"  {kind:18} {counts[kind, True]:4} as expected, {counts[kind, False]} not")
    print(f"server errors: {errors}")
    median, most, worst = np.percentile(crowd.scrubs, (50, 95, 100))
    print(f"scrubbing: median {median:.0f} ms, 95% within {most:.0f} ms, worst {worst:.0f} ms")
    level = True
    for name, samples in (("memory", crowd.memory), ("disk", crowd.disk)):
        peaks = [quarter.max() for quarter in np.array_split(samples, 4)]
        print(f"{name}, at its peak in each quarter: {', '.join(f'{peak:.1f}' for peak in peaks)} MB")
        level &= peaks[3] <= GROWTH_ALLOWED * max(peaks[1], STORAGE_MB)
    raise typer.Exit(0 if level and not errors and all(well for _, well in crowd.outcomes) else 1)


if __name__ == "__main__":
    typer.run(main)
