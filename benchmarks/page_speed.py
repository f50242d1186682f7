"""How quickly the page answers, on loopback: `python -m benchmarks.page_speed`. Run it on an idle machine."""

import io
import os
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import av
import httpx
import numpy as np
import PIL.Image
import typer
from gradio_client import handle_file
from playwright.sync_api import sync_playwright

from benchmarks.page_driver import WARM, Server, Visitor, api_client, drawn, serving, until
from tracker import Box, open_clip
from tracker.files import ASSETS
from tracker.methods.registry import METHODS
from webapp.examples import EXAMPLES

BUNNY = Box(345, 60, 690, 855)  # on frame 44, at 1080p
SECONDS, RATE = 4, 30
CLICK_TO_PLAYING = """name => new Promise((played) => {
    const began = performance.now();
    document.querySelector("#player").addEventListener("playing", () => played(performance.now() - began));
    document.querySelector(`[data-example=${name}]`).click();
})"""


def write_phone_clip(path: Path) -> None:
    """1080p H.264 with a keyframe each second, as a phone makes it."""
    with av.open(str(path), "w") as output:
        options = {"preset": "veryfast", "g": str(RATE), "b": "12M"}
        stream = output.add_stream("libx264", RATE, options, width=1920, height=1080)
        for frame in open_clip(ASSETS / "examples/bunny.mp4").frames(0, SECONDS * RATE):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(frame.bgr((1920, 1080)), "bgr24")))
        output.mux(stream.encode(None))


def write_flat_clip(path: Path, width: int, frames: int) -> Path:
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", 25, {"preset": "ultrafast"}, width=width, height=16)
        for _ in range(frames):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, width, 3), np.uint8))))
        output.mux(stream.encode(None))
    return path


def milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def starting(folder: Path, clip: Path, title: str) -> None:
    def mark(words: str) -> None:
        print(f"{title}, {words}: {time.perf_counter() - began:.1f} s")

    began = time.perf_counter()
    command = [sys.executable, "-c", "from tracker.cli import main; main()", "serve"]
    with serving(folder, command, warm=False) as server, Visitor(server) as visitor:
        for address in ("/", "/api/setup"):
            visitor.get(address).raise_for_status()
        mark("the page answers")
        visitor.upload(clip).raise_for_status()
        mark("a clip is open")
        visitor.submit(targets=[drawn(BUNNY, 44)]).raise_for_status()
        visitor.wait("tracking")
        mark("the default job is tracking")
        until(lambda: WARM in server.log.read_text())
        mark("every method is warm")


def examples(server: Server) -> None:
    """In a browser, from the click until the video plays."""
    with sync_playwright() as playwright, Visitor(server) as visitor:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, example in EXAMPLES.items():
            visitor.open_example(name)
            visitor.run(**example.request.model_dump())
            page = browser.new_page()
            page.goto(server.url)
            page.locator(f"[data-example={name}]").hover()
            print(f"the example {name}, once it has been run: {page.evaluate(CLICK_TO_PLAYING, name):.0f} ms")
            page.close()


def after_stop(server: Server, clip: Path) -> None:
    """From Stop until the next job is in a worker."""
    with Visitor(server) as visitor:
        visitor.upload(clip)
        for method in METHODS:
            visitor.submit(method=method, auto="detect", targets=[drawn(BUNNY)] * 8).raise_for_status()
            visitor.wait("starting", "tracking")
            began = time.perf_counter()
            visitor.delete(f"{visitor.project}/job")
            visitor.submit(targets=[drawn(BUNNY, 44)]).raise_for_status()
            visitor.wait("starting", "tracking")
            print(f"the next job after Stop of {method}: {1000 * (time.perf_counter() - began):.0f} ms")
            visitor.wait()


def scrubbing(server: Server, clip: Path) -> None:
    def scrub(title: str, frames: list[int]) -> None:
        waits = [visitor.scrub(frame) for frame in frames]
        print(f"scrubbing, {title}: median {np.median(waits):.0f} ms, worst {max(waits):.0f} ms")

    visitor, count = Visitor(server), SECONDS * RATE
    print(f"upload, until its first frame: {milliseconds(lambda: visitor.upload(clip)):.0f} ms")
    began = time.perf_counter()
    scrub("straight after the upload", random.Random(0).sample(range(count // 2, count), 6))
    until(lambda: len(list(server.data.glob(f"projects/{visitor.project[-32:]}/previews/[0-9]*"))) == count)
    print(f"every frame saved after {time.perf_counter() - began:.1f} s")
    scrub("from then on", list(range(0, count, 4)))
    visitor.submit(targets=[drawn(BUNNY, 44)] * 8, effort="best").raise_for_status()
    visitor.wait("tracking")
    scrub("while a job runs", list(range(1, count, 4)))
    print(f"Stop: {milliseconds(lambda: visitor.delete(f'{visitor.project}/job')):.0f} ms")


def editing(server: Server) -> None:
    with Visitor(server) as visitor:
        visitor.upload(EXAMPLES["detect"].path)
        visitor.run(classes="person")
        for kind, request in ("delete", {"ids": [1]}), ("undo", {}):
            began = time.perf_counter()
            visitor.edit(kind, **request).raise_for_status()
            tracks = len(visitor.summary()["tracks"])
            print(f"{kind}, with {tracks} tracks: {1000 * (time.perf_counter() - began):.0f} ms")


def clicking(server: Server, clip: Path) -> None:
    with Visitor(server) as visitor:
        visitor.upload(clip)
        clicks = [(690, 300, True), (690, 570, True), (640, 80, True)]
        for count in (1, 2, 3):
            answer = visitor.select(44, *clicks[:count]).raise_for_status()
            print(f"click {count} on 1080p: {1000 * answer.elapsed.total_seconds():.0f} ms")


def measuring(server: Server) -> None:
    """The first reads the result, as the page does when its Measure tab opens."""
    with Visitor(server) as visitor:
        visitor.upload(EXAMPLES["detect"].path)
        visitor.run(classes="person")
        for title, x in ("opening Measure", 300), ("a new line", 400):
            line = {"name": "road", "start": (x, 100), "end": (x, 400)}
            answer = visitor.measure({"lines": [line]}, 1).raise_for_status()
            print(f"{title}: {1000 * answer.elapsed.total_seconds():.0f} ms")


def estimates(server: Server, clip: Path) -> None:
    """What the page first says that a job will take, beside what it takes."""
    bunny, street = {"targets": [drawn(BUNNY, 44)]}, EXAMPLES["detect"].path
    walker, people = {"targets": [drawn((252, 218, 34, 90))]}, {"classes": "person", "stop": 60}
    jobs: list[tuple[Path, dict[str, Any], str]] = [
        (clip, bunny, "boxes"), (clip, bunny, "outline"), (clip, bunny, "cutout"),
        (clip, bunny | {"effort": "best", "stop": 60}, "outline"), (street, walker, "boxes"),
        (street, walker, "outline"), (street, people, "boxes"), (street, people, "blur"),
        (street, people, "outline"),
    ]  # fmt: skip
    for path, request, look in jobs:
        with Visitor(server) as visitor:
            visitor.upload(path)
            began = time.perf_counter()
            said = visitor.submit(**request, look={"name": look}).raise_for_status().json()["seconds_left"]
            visitor.wait()
            took = time.perf_counter() - began
            print(f"{path.name}, {', '.join(request)}, {look}: said {said:.1f} s, took {took:.1f} s")


def whole_job(server: Server, clip: Path) -> None:
    with api_client(server, clip.parent) as client:
        spent = milliseconds(
            lambda: client.predict(handle_file(clip), box=BUNNY, frame=44, api_name="/track")
        )
    print(f"/track on {SECONDS} s of 1080p, upload and download included: {spent / 1000:.1f} s")


def refusals(server: Server, folder: Path) -> Iterator[tuple[str, Callable[[], httpx.Response]]]:
    visitor, target = Visitor(server), drawn((2, 2, 8, 8))
    picture, swelling = io.BytesIO(), io.BytesIO()
    PIL.Image.new("1", (12000, 12000)).save(picture, "png")
    with ZipFile(swelling, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("classes.json", bytes(2_000_000_000))
    too_wide = write_flat_clip(folder / "wide.mp4", 8200, 1)
    lying = folder / "lying.gif"  # its header claims 65535 pixels a side
    lying.write_bytes(b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\x02\x02D\x01\0;")
    visitor.upload(write_flat_clip(folder / "long.mp4", 16, 3100))
    classes = f"{visitor.project}/classes"

    def large_upload() -> httpx.Response:
        content, headers = (bytes(10**6) for _ in range(501)), {"content-length": "501000000"}
        return visitor.post("/api/projects?name=large.mp4", content=content, headers=headers)

    def huge_picture() -> httpx.Response:
        pictures = [visitor.attach("huge.png", picture.getvalue())]
        return visitor.put(classes, json={"classes": [{"label": "huge", "pictures": pictures}]})

    yield "a 501 MB upload", large_upload
    yield "8200 pixels a side", lambda: visitor.upload(too_wide)
    yield "a header that lies", lambda: visitor.upload(lying)
    yield "124 s to track", lambda: visitor.submit(targets=[target])
    yield "17 targets", lambda: visitor.submit(targets=[target] * 17, stop=9)
    yield "over 5 minutes of work", lambda: visitor.submit(targets=[target] * 16, stop=3000, effort="best")
    yield "a 144-megapixel picture", huge_picture
    yield (
        "a zip of 2 GB",
        lambda: visitor.put(classes, json={"saved": visitor.attach("a.zip", swelling.getvalue())}),
    )


def measure(server: Server, clip: Path, limits: list[tuple[str, Callable[[], httpx.Response]]]) -> None:
    scrubbing(server, clip)
    whole_job(server, clip)
    estimates(server, clip)
    clicking(server, clip)
    editing(server)
    measuring(server)
    after_stop(server, clip)
    examples(server)
    for title, attempt in limits:
        began, answer = time.perf_counter(), attempt()
        print(
            f"{title}: {answer.status_code} in {1000 * (time.perf_counter() - began):.0f} ms: {answer.text}"
        )
    sizes = server.megabytes()
    print(f"memory: {sum(sizes):.0f} MB in all, {max(sizes):.0f} MB in the largest process")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_phone_clip(clip := folder / "phone.mp4")
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")  # empty, as after an install
        starting(folder, clip, "first start")
        starting(folder, clip, "second start")
        with serving(folder) as server:
            measure(server, clip, list(refusals(server, folder)))


if __name__ == "__main__":
    typer.run(main)
