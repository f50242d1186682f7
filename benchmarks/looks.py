"""The cost of each look beside plain re-encoding, and of a frame of a long, crowded record.

python -m benchmarks.looks
"""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import tracker
from benchmarks.made_clips import make_clip
from tracker import Box, Observation, State, Target, Track
from tracker.masks import Mask
from tracker.output.looks import Painter
from tracker.output.rendering import render
from tracker.results import Record
from tracker.styles import BACKGROUNDS, LOOKS, Style
from tracker.video.clip import Clip


def oval(box: Box) -> Observation:
    ys, xs = np.ogrid[-1 : 1 : box.h * 1j, -1 : 1 : box.w * 1j]  # type: ignore[misc]
    mask = Mask.of(np.hypot(xs, ys) < 1, int(box.x), int(box.y))
    return Observation(box, State.TRACKED, 1, "person", 1, mask=mask)


def beside_reencoding(empty: Record, clip: Clip, scratch: Path) -> None:
    def seconds(record: Record, style: Style) -> float:
        began = time.perf_counter()
        render(record, clip, scratch / f"out{style.ending}", style, None, None)
        return time.perf_counter() - began

    seen = tuple(oval(Box(300 + 4 * frame, 200, 400, 700)) for frame in empty.frames)
    record, plain = replace(empty, tracks=(Track(1, Target((), "Ann"), 0, seen),)), seconds(empty, Style())
    print(f"re-encoding: {len(seen) / plain:.0f} frames a second")
    styles = [Style(look) for look in LOOKS if look != "spotlight"] + [Style("cutout", background="white")]
    for style in styles + [Style("spotlight", background=background) for background in BACKGROUNDS]:
        print(f"{style.look} {style.background or ''}: {seconds(record, style) / plain:.2f} x")


def crowded(empty: Record, clip: Clip) -> None:
    """Five tracks are alive at a time, in a short record and in a long one."""
    [frame] = clip.frames(0, 1)
    places = [(oval(Box(200 + 300 * place, 400, 100, 240)),) * 300 for place in range(5)]
    for count in (5, 250):
        tracks = tuple(Track(n + 1, Target(()), n // 5 * 300, places[n % 5]) for n in range(count))
        record = replace(empty, tracks=tracks, times=tuple(n / 25 for n in range(60 * count)))
        began, paint = time.perf_counter(), Painter(record, Style(), (640, 360))
        for number in record.frames:
            paint(replace(frame, number=number))
        print(f"{count} tracks: {1000 * (time.perf_counter() - began) / len(record.frames):.2f} ms a frame")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        clip = tracker.open_clip(make_clip(Path(folder), 1080, 5)[0])
        empty = Record(clip.name, len(clip), clip.width, clip.height, 0, clip.times, "", "voc", "", ())
        beside_reencoding(empty, clip, Path(folder))
        crowded(empty, clip)
