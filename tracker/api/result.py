"""A tracked clip: render it, save it, correct it, or load it again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tracker.api.checks import check_whole_numbers
from tracker.api.editing import Editable
from tracker.api.fingerprint import check_same_clip
from tracker.arguments import checked
from tracker.errors import OptionError
from tracker.files import PathLike, whole_file
from tracker.output import adapters, cvat, labelling, rendering, tables
from tracker.output.formats import FORMATS, format_of
from tracker.output.stills import stills
from tracker.results import Event, OnProgress, Record, Track
from tracker.video.reading import ClipLike, open_clip


@checked
@dataclass(frozen=True, repr=False)
class Result(Editable):
    """It never changes: each edit returns another result."""

    _thorough: list[Result] = field(default_factory=list, init=False, compare=False)  # once it is made

    def __repr__(self) -> str:
        titles = ", ".join(track.title for track in self.tracks) or "no targets"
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
        record = self._shown(look, choices, on_progress).record
        rendering.render(record, self._source, path, record.style, lines, on_progress)
        return Path(path)

    def save(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        look: str | None = None,
        every: int = 1,
        names: Sequence[str] = (),
        on_progress: OnProgress | None = None,
        **choices: Any,
    ) -> Path:
        """Write the data, in one of `FORMATS`: by default, the one that the name's ending stands for.

        Under the blur, each concealed target loses its name and is blurred in a zip's pictures.
        JSON alone keeps the names, since it is the file that you go on editing: see `anonymised`.
        A data set holds one frame in `every`. `names` are the only classes that YOLO's keeps, in order.
        """
        check_whole_numbers(1, every=every)
        with whole_file(path, *([self.clip.path] if self.clip else [])) as scratch:
            styled = self._shown(look, choices, on_progress)
            style = styled.record.style
            shown = styled._public
            match format or format_of(path):
                case "csv":
                    tables.write_csv(shown, scratch)
                case "json":
                    from tracker.output.saved import write_json  # pydantic is slow to import

                    write_json(styled.record, scratch)
                case "mot":
                    tables.write_mot(shown, scratch)
                case "cvat":
                    cvat.write_cvat(shown, scratch, every=every)
                case "coco":
                    pictures = stills(shown, self._source, style, on_progress)
                    labelling.write_coco(shown, scratch, pictures, every=every)
                case "yolo":
                    pictures = stills(shown, self._source, style, on_progress)
                    labelling.write_yolo(shown, scratch, pictures, every=every, names=names)
                case _:
                    raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return Path(path)

    def to_pandas(self) -> Any:
        """A `DataFrame` with the CSV's rows and columns."""
        return adapters.to_pandas(self._public)

    def to_supervision(self, frame: int) -> Any:
        """supervision's `Detections` of the targets that are seen on this frame."""
        return adapters.to_supervision(self._public, frame)

    @cached_property
    def _public(self) -> Record:
        """What the data may tell: under the blur, no concealed target's name."""
        return (self.anonymised() if self.record.style.hides else self).record

    def _shown(self, look: str | None, choices: dict[str, Any], on_progress: OnProgress | None) -> Result:
        """In this style, and fit for it. One thorough pass serves every file that is written."""
        styled = self.styled(look, **choices)
        if not (styled.record.needs_thorough_pass and self.clip):
            return styled
        if not self._thorough:
            self._thorough.append(styled.thorough(on_progress=on_progress))
        (thorough,) = self._thorough
        return replace(thorough, record=replace(thorough.record, style=styled.record.style))


@checked
def load(path: PathLike, clip: ClipLike | None = None) -> Result:
    """A result that was saved as JSON. With its clip, it can be rendered and corrected too."""
    from tracker.output.saved import read_json

    record = read_json(Path(path))
    if clip is None:
        return Result(record)
    source = open_clip(clip)
    check_same_clip(record, source)
    return Result(record, source)
