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
from tracker.masks import Bits, Mask
from tracker.output import adapters, cvat, labelling, rendering, tables
from tracker.output.formats import FORMATS, format_of
from tracker.output.stills import stills
from tracker.results import Event, OnProgress, Record, Track
from tracker.segmentation.sweep import segmented
from tracker.styles import Style
from tracker.video.reading import ClipLike, open_clip


@checked
@dataclass(frozen=True, repr=False)
class Result(Editable):
    """It never changes: each edit returns another result."""

    # What has been made of it, so that a second file does not pay again.
    _made: dict[str, Result] = field(default_factory=dict, init=False, compare=False)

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
        """Write a video or a GIF. `lines=1080` shrinks it to 1080p; `Style` lists the `choices`."""
        check_whole_numbers(2, lines=lines)
        styled = self.styled(look, **choices)
        rendering.check_video_name(path, styled.record.style)
        record = self._fit_for(styled.record.style, styled.record.style.needs_masks, on_progress).record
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
            style, format = self.styled(look, **choices).record.style, format or format_of(path)
            styled = self._fit_for(style, format == "masks", on_progress)
            shown = styled._public
            match format:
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
                case "masks":
                    labelling.write_masks(shown, scratch, every=every)
                case _:
                    raise OptionError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
        return Path(path)

    def segmented(self, *, on_progress: OnProgress | None = None) -> Result:
        """With a mask for each observation, and with the drawn targets' boxes fitted to their masks.

        Only the masks that are missing are made. JSON, COCO, YOLO and CVAT files of it hold them.
        """
        if self._has_masks:
            return self
        if "segmented" not in self._made:
            self._made["segmented"] = self._with(segmented(self.record, self._source, on_progress))
        return self._made["segmented"]

    def mask(self, track_id: int, frame: int) -> Bits:
        """True on the target's pixels, in an array of the frame's rows and columns."""
        record = self.record
        record.track(track_id)
        if frame not in record.frames:
            raise OptionError(f"there is no frame {frame}; they are {record.start} to {record.frames[-1]}")
        mask = self.segmented().record.track(track_id).at(frame).mask or Mask()
        return mask.in_frame(record.width, record.height)

    def to_pandas(self) -> Any:
        """A `DataFrame` with the CSV's rows and columns."""
        return adapters.to_pandas(self._public)

    def to_supervision(self, frame: int) -> Any:
        """supervision's `Detections` of the targets that are seen on this frame."""
        return adapters.to_supervision(self._public, frame)

    @cached_property
    def _has_masks(self) -> bool:
        return all(seen.mask is not None for track in self.tracks for seen in track.observations)

    @cached_property
    def _public(self) -> Record:
        """What the data may tell: under the blur, no concealed target's name."""
        return (self.anonymised() if self.record.style.hides else self).record

    def _fit_for(self, style: Style, needs_masks: bool, on_progress: OnProgress | None) -> Result:
        """In this style, after any pass that it needs."""
        fit = self
        if self.clip and (styled := self._in(style)).record.needs_thorough_pass:
            if "thorough" not in self._made:
                self._made["thorough"] = styled.thorough(on_progress=on_progress)
            fit = self._made["thorough"]
        return (fit.segmented(on_progress=on_progress) if needs_masks else fit)._in(style)

    def _in(self, style: Style) -> Result:
        return replace(self, record=replace(self.record, style=style))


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
