"""The same clip and targets through several methods."""

import os
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tracker.api.live import warm_up
from tracker.api.result import Result
from tracker.api.tracking import track
from tracker.arguments import checked
from tracker.boxes import BoxLike
from tracker.errors import ArgumentTypeError, OptionError
from tracker.files import PathLike
from tracker.methods.registry import DEFAULT_EFFORT, METHODS, PAPER, PAPER_METHODS, load_method
from tracker.output.rendering import render_side_by_side
from tracker.results import OnProgress, Target
from tracker.video.reading import ClipLike, open_clip


@checked
@dataclass(frozen=True)
class Comparison:
    clip: ClipLike
    results: dict[str, Result]  # by method
    speeds: dict[str, float]  # frames a second, decoding included

    def render(self, path: PathLike, *, on_progress: OnProgress | None = None) -> Path:
        """One video with a panel for each method."""
        titled = [
            (f"{name} · {self.speeds[name]:.0f} frames/s", one.record) for name, one in self.results.items()
        ]
        render_side_by_side(titled, open_clip(self.clip), path, on_progress)
        return Path(path)


@checked
def compare(
    clip: ClipLike,
    box: BoxLike | None = None,
    *,
    targets: Iterable[Target | BoxLike] = (),
    methods: Collection[str] = tuple(METHODS),
    **options: Any,
) -> Comparison:
    """`options` are those of `track`. With the effort "paper", a method that has none runs at its default."""
    if "method" in options:
        raise ArgumentTypeError("compare() takes methods=[...], not method")
    if not methods:
        raise OptionError("give at least one method to compare")
    for name in methods:
        load_method(name)  # a slip in the last name must not waste the first run
    targets = tuple(targets)  # an iterator would serve the first method alone
    source = Path(clip).absolute() if isinstance(clip, str | os.PathLike) else open_clip(clip)  # likewise
    results, speeds = {}, {}
    for name in dict.fromkeys(methods):
        # Loading models and compiling kernels would count against a method on a short clip.
        warm_up(name)
        lacks_paper = options.get("effort") == PAPER and name not in PAPER_METHODS
        own = options | {"effort": DEFAULT_EFFORT} if lacks_paper else options
        began = time.perf_counter()
        results[name] = track(source, box, targets=targets, method=name, **own)
        speeds[name] = len(results[name].record.frames) / (time.perf_counter() - began)
    return Comparison(source, results, speeds)
