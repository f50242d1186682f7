"""What a command shows and writes: the progress bar, the files and the summary."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.analysis.doubts import doubts
from tracker.boxes import Box
from tracker.files import check_writable, free_name, write_new
from tracker.output.annotations import STORY
from tracker.output.formats import WITH_PICTURES, format_of
from tracker.output.rendering import check_video_name
from tracker.results import OnProgress, Progress, Record, State, Track
from tracker.styles import Style

if TYPE_CHECKING:
    from tracker.api.result import Result


@dataclass
class Video:
    """Where a command's video goes."""

    path: Path
    may_replace: bool

    @classmethod
    def plan(cls, clip: Path, chosen: Path | None, word: str, style: Style | None = None) -> Video:
        """If the user chose no name, it gets a new one beside the clip."""
        clip = clip.absolute()
        path = chosen or clip.parent / f"{clip.stem[:60]}-{word}{(style or Style()).ending}"
        check_video_name(check_writable(chosen or free_name(path), clip), style)
        return cls(path, may_replace=chosen is not None)

    def write(self, render: Callable[[Path], Path]) -> None:
        self.path = render(self.path) if self.may_replace else write_new(self.path, render)


@dataclass(frozen=True)
class Outputs:
    video: Video | None
    data: list[Path]
    style: Style
    masks: bool = False
    every: int = 1

    @classmethod
    def plan(cls, clip: Path, video: Path | None, data: list[Path], style: Style, *inputs: Path) -> Outputs:
        """Checked before any tracking, so that a slip in a name does not waste the run."""
        planned = Video.plan(clip, video, "tracked", style) if video or not data else None
        for path in data:
            format_of(check_writable(path, clip, *inputs))
        return cls(planned, data, style)

    def write(self, result: Result, on_progress: OnProgress | None) -> Result:
        """Gives back the result as it was written."""
        style = self.style
        if self.masks or style.needs_masks or any(format_of(path) == "masks" for path in self.data):
            result = result.segmented(on_progress=on_progress)  # first, so that all the files agree
        for path in self.data:
            result.save(path, **asdict(style), every=self.every, on_progress=on_progress)
        if self.video:
            self.video.write(partial(result.render, **asdict(style), on_progress=on_progress))
        return result

    def report(self, record: Record) -> None:
        for track in record.tracks:
            print(_summary(track, len(record.frames)))
        for event in record.events:
            if event.kind in STORY:
                print(f"{record.time(event.frame):.1f} s: {event.caption}")
        for warning in [*record.warnings, *self._gaps_in_blur(record)]:
            print(f"warning: {warning}", file=sys.stderr)
        for path in filter(None, [self.video and self.video.path, *self.data]):
            print(f"wrote {path}")

    def _gaps_in_blur(self, record: Record) -> Iterator[str]:
        blurred = [track for track in record.tracks if self.style.conceals(track.id)]
        for path in self.data:
            if format_of(path) == "json" and any(track.target.name for track in blurred):
                yield f"{path} keeps the blurred targets' names, so that you can edit it; do not pass it on"
        has_pictures = self.video or any(format_of(path) in WITH_PICTURES for path in self.data)
        for doubt in doubts(record, self.style) if has_pictures else ():
            frames, box = f"{doubt.frames[0]}-{doubt.frames[-1]}", Box(*map(round, doubt.box))
            yield f"check the blur on frames {frames}, at {box}: {doubt.sentence(record)}"


def _summary(track: Track, frames: int) -> str:
    totals = ((state, sum(map(len, track.spans(state)))) for state in State)
    states = ", ".join(f"{state} on {total}" for state, total in totals if total)
    name = f"{track.target.name}, " if track.target.name else ""
    return f"target {track.id}: {name}{track.label}; {states} of {frames} frames"


@contextmanager
def progress_bar() -> Iterator[OnProgress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)

        def show(progress: Progress) -> None:
            bar.update(task, description=progress.stage, completed=progress.done, total=progress.total)

        yield show
