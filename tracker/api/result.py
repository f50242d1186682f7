"""A tracked clip: render it, save it, correct it, or load it again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tracker.analysis.events import with_events
from tracker.api.checks import check_whole_numbers, checked_keyframe, checked_name
from tracker.api.fingerprint import check_same_clip
from tracker.arguments import checked
from tracker.boxes import BoxLike
from tracker.errors import ClipError, OptionError
from tracker.files import PathLike, whole_file
from tracker.methods.recipe import Recipe
from tracker.output import labelling, rendering, tables
from tracker.output.formats import FORMATS, format_of
from tracker.output.stills import stills
from tracker.refinement.following import correct
from tracker.results import Event, OnProgress, Record, Track
from tracker.video.clip import Clip
from tracker.video.reading import open_clip


@checked
@dataclass(frozen=True, repr=False)
class Result:
    """It never changes: each edit returns another result."""

    record: Record
    clip: Clip | None = None
    recipe: Recipe | None = None

    def __repr__(self) -> str:
        titles = ", ".join(track.title for track in self.tracks)
        return f"<Result: {titles} in {len(self.record.frames)} frames of {self.record.clip_name}>"

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.record.tracks

    @property
    def events(self) -> tuple[Event, ...]:
        return self.record.events

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.record.warnings

    def render(
        self,
        path: PathLike,
        look: str | None = None,
        *,
        lines: int | None = None,
        on_progress: OnProgress | None = None,
        **choices: Any,
    ) -> Path:
        """Write an MP4 or a GIF. `lines=1080` shrinks it to 1080p; `Style` lists the `choices`."""
        check_whole_numbers(2, lines=lines)
        record = self.styled(look, **choices).record
        rendering.render(record, self._source, path, record.style, lines, on_progress)
        return Path(path)

    def save(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        look: str | None = None,
        on_progress: OnProgress | None = None,
        **choices: Any,
    ) -> Path:
        """Write the data, in one of `FORMATS`: by default, the one that the name's ending stands for.

        With `look="blur"`, every target but `focus` loses its name and is blurred in a zip's pictures.
        JSON alone keeps the names, since it is the file that you go on editing: see `anonymised`.
        """
        styled = self.styled(look, **choices)
        style = styled.record.style
        shown = (styled.anonymised(style.focus) if style.hides else styled).record
        with whole_file(path, *([self.clip.path] if self.clip else [])) as scratch:
            match format or format_of(path):
                case "csv":
                    tables.write_csv(shown, scratch)
                case "json":
                    from tracker.output.saved import write_json  # pydantic is slow to import

                    write_json(styled.record, scratch)
                case "mot":
                    tables.write_mot(shown, scratch)
                case "cvat":
                    labelling.write_cvat(shown, scratch)
                case "coco":
                    labelling.write_coco(shown, scratch, stills(shown, self._source, style, on_progress))
                case "yolo":
                    labelling.write_yolo(shown, scratch, stills(shown, self._source, style, on_progress))
                case _:
                    raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return Path(path)

    def styled(self, look: str | None = None, **choices: Any) -> Result:
        """With the look that it is rendered and saved in. `Style` lists the `choices`."""
        style = self.record.style.changed(look=look, **choices)
        for track_id in (*style.hide, *style.clear, *filter(None, [style.focus])):
            self.record.track(track_id)
        return replace(self, record=replace(self.record, style=style))

    def corrected(
        self, track_id: int, frame: int, box: BoxLike, *, on_progress: OnProgress | None = None
    ) -> Result:
        """With the target's box redrawn on one frame. Only the stretch that was wrong is tracked again."""
        record = self.record
        key = checked_keyframe(frame, box, self._source, record.frames)
        recipe = self.recipe or Recipe.recall(record)
        return self._with(
            correct(self._source, record.frames, recipe, record.track(track_id), key, on_progress)
        )

    def renamed(self, track_id: int, name: str) -> Result:
        return self._with(_named(self.record.track(track_id), checked_name(name)))

    def anonymised(self, focus: int | None = None) -> Result:
        """Without the clip's thumbnails, or the name of any target but `focus`, even in a caption."""
        kept = None if focus is None else self.record.track(focus)
        nameless = self._with(*(_named(track, "") for track in self.tracks if track is not kept))
        return replace(nameless, record=replace(nameless.record, fingerprint=()))

    def relabelled(self, track_id: int, label: str, start: int = 0, stop: int | None = None) -> Result:
        """With the user's own label for a target, on the frames from `start` up to `stop`."""
        check_whole_numbers(0, start=start, stop=stop)
        track, label = self.record.track(track_id), checked_name(label)
        frames = range(
            max(start, track.start), track.frames.stop if stop is None else min(stop, track.frames.stop)
        )
        if not label or not frames:
            raise OptionError(f"give a label and some of the frames {track.start} to {track.frames[-1]}")
        observations = (
            replace(seen, label=label, label_confidence=1.0) if frame in frames else seen
            for frame, seen in track
        )
        return self._with(replace(track, observations=tuple(observations)))

    @property
    def _source(self) -> Clip:
        if self.clip is None:
            raise ClipError(f"this needs the clip: use load(result, clip={self.record.clip_name!r})")
        return self.clip

    def _with(self, *changed: Track) -> Result:
        by_id = {track.id: track for track in (*self.tracks, *changed)}
        return replace(self, record=with_events(replace(self.record, tracks=tuple(by_id.values()))))


def _named(track: Track, name: str) -> Track:
    return replace(track, target=replace(track.target, name=name))


@checked
def load(path: PathLike, clip: PathLike | None = None) -> Result:
    """A result that was saved as JSON. With its clip, it can be rendered and corrected too."""
    from tracker.output.saved import read_json

    record = read_json(Path(path))
    if clip is None:
        return Result(record)
    source = open_clip(clip)
    check_same_clip(record, source)
    return Result(record, source)
