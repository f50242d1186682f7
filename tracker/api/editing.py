"""The edits of a result. docs/editing.md describes them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from tracker.analysis.events import with_events
from tracker.api.checks import (
    check_whole_numbers,
    checked_keyframe,
    checked_name,
    checked_span,
    checked_stretch,
    checked_target,
)
from tracker.api.detectors import OwnDetector
from tracker.api.running import Run
from tracker.arguments import checked
from tracker.boxes import BoxLike, visible_box
from tracker.covers import Cover
from tracker.editing import carrying, records, redrawing, tracks
from tracker.editing.doubts import Doubt, doubts
from tracker.errors import ClipError, OptionError
from tracker.files import PathLike
from tracker.gauges import Gauges
from tracker.methods.recipe import Classes, Recipe, known_settings, saved_classes
from tracker.results import Finding, Keyframe, Label, OnProgress, Origin, Record, Target, Track
from tracker.styles import Style
from tracker.video.clip import Clip

AS_STYLED = 0  # for a focus: no target has this id


@checked
@dataclass(frozen=True, repr=False)
class Editable:
    record: Record
    clip: Clip | None = None
    recipe: Recipe | None = None
    detector: OwnDetector | None = None
    detections: PathLike | None = None

    def added(
        self, *targets: Target | BoxLike, frame: int | None = None, on_progress: OnProgress | None = None
    ) -> Self:
        """With more drawn targets, as its last tracks. A plain box is on `frame`, by default the first."""
        record, clip = self.record, self._source
        on = record.start if frame is None else frame
        drawn = [checked_target(one, on, clip, record.frames) for one in targets]
        if not drawn:
            raise OptionError("give at least one target to add")
        settings = known_settings(record.method, record.settings)
        run = Run(record.method, self._recipe.class_set, record.effort, settings)
        return self._with(records.added(record, run.over(clip, record.frames, drawn, on_progress)[0].tracks))

    def corrected(
        self, track_id: int, frame: int, box: BoxLike, *, on_progress: OnProgress | None = None
    ) -> Self:
        """With the target's box redrawn on one frame. Only the stretch that was wrong is tracked again."""
        key = checked_keyframe(frame, box, self._source, self.record.frames)
        return self.redrawn({track_id: [key]}, on_progress=on_progress)

    def redrawn(
        self, keyframes: Mapping[int, Collection[Keyframe]], *, on_progress: OnProgress | None = None
    ) -> Self:
        """As `corrected`, for any number of keyframes, by their target's id."""
        record, clip, recipe = self.record, self._source, self._recipe
        given = [
            (record.track(track_id), checked_target(Target(tuple(keys)), 0, clip, record.frames))
            for track_id, keys in keyframes.items()
        ]
        for track, target in given:
            for key in target.keyframes:
                track = redrawing.redrawn(track, key, clip, record.frames, recipe, on_progress)
            record = records.with_tracks(record, track)
        return self._with(record)

    def renamed(self, track_id: int, name: str) -> Self:
        return self._with_track(tracks.named(self.record.track(track_id), checked_name(name)))

    def relabelled(self, track_id: int, label: str, start: int = 0, stop: int | None = None) -> Self:
        """With the user's own label for a target, on the frames from `start` up to `stop`."""
        track, text = self.record.track(track_id), checked_name(label)
        if not text:
            raise OptionError("give a label")
        return self._with_track(
            tracks.labelled(track, Label(text, checked_stretch(start, stop, track.frames)))
        )

    def deleted(self, *track_ids: int) -> Self:
        record = self.record
        for track in self._tracks(track_ids):
            record = records.deleted(record, track)
        return self._with(record)

    def merged(self, *track_ids: int) -> Self:
        """With these targets as one, which has the first one's id."""
        if len(parts := self._tracks(track_ids)) < 2:
            raise OptionError("give at least two different targets to merge")
        return self._with(records.merged(self.record, parts))

    def split(self, track_id: int, frame: int) -> Self:
        """With the target's frames from `frame` on as another target, which is the last track."""
        return self._with(records.split(self.record, self.record.track(track_id), int(frame)))

    def trimmed(self, track_id: int, start: int = 0, stop: int | None = None) -> Self:
        """With the target only on the frames from `start` up to `stop`."""
        track = self.record.track(track_id)
        return self._with(records.trimmed(self.record, track, checked_stretch(start, stop, track.frames)))

    def covered(self, box: BoxLike, start: int = 0, stop: int | None = None) -> Self:
        """With one more part of the picture for the blur to hide, from `start` up to `stop`."""
        record = self.record
        frames = checked_stretch(start, stop, record.frames).of(range(record.clip_frames))
        cover = Cover(visible_box(box, record.width, record.height), frames.start, frames.stop)
        return replace(self, record=replace(record, covers=tuple(dict.fromkeys([*record.covers, cover]))))

    def uncovered(self, cover: Cover) -> Self:
        """Without this one of `record.covers`."""
        if cover not in (covers := self.record.covers):
            raise OptionError("the result has no such cover")
        return replace(self, record=replace(self.record, covers=tuple(x for x in covers if x != cover)))

    def gauged(self, gauges: Gauges) -> Self:
        """With these lines, zones and ruler in place of those that it had."""
        record = self.record
        return replace(self, record=replace(record, gauges=gauges.changed(record.width, record.height)))

    def styled(self, look: str | None = None, **choices: Any) -> Self:
        """With the look that it is rendered and saved in. `Style` lists the `choices`.

        A choice that is left out stays as it was. `focus=None` takes the focus off.
        """
        before = self.record.style
        unset = {x.name: None for x in fields(Style) if x.default is None and choices.get(x.name, 0) is None}
        style = replace(before.changed(look=look, **choices), **dict[str, Any](unset))
        hide = (one for one in style.hide if one not in before.hide)  # a deleted target's id stays there
        self._tracks([*hide, *style.clear, *([] if style.focus is None else [style.focus])])
        return replace(self, record=replace(self.record, style=style))

    def anonymised(self, focus: int | None = AS_STYLED) -> Self:
        """Without any picture, or the name of any target that the blur conceals, even in a caption.

        Under another look, that is every target but `focus`.
        """
        blurred = self.styled("blur") if focus == AS_STYLED else self.styled("blur", focus=focus)
        return self._with(records.anonymised(self.record, blurred.record.style))

    def retracked(
        self,
        *,
        method: str | None = None,
        effort: str | None = None,
        classes: Classes | None = None,
        settings: Mapping[str, object] | None = None,
        start: int | None = None,
        stop: int | None = None,
        auto: str | None = None,
        most_targets: int | None = None,
        detector: OwnDetector | None = None,
        detections: PathLike | None = None,
        on_progress: OnProgress | None = None,
    ) -> Self:
        """Tracked again, with all that the user said. A choice that is left out stays as it was."""
        check_whole_numbers(1, most_targets=most_targets)
        record, before = self.record, self.record.finding or Finding()
        is_own = detector is not None or detections is not None
        if not (is_own or auto):
            detector, detections, is_own = self.detector, self.detections, before.own_detector
        finding = Finding(
            auto or ("detect" if is_own else before.auto),
            int(most_targets) if most_targets else before.most_targets,
            is_own,
            record.style.hides,
        )
        method = record.method if method is None else method
        run = Run(
            method,
            self._classes(is_own) if classes is None else classes,
            record.effort if effort is None else effort,
            known_settings(method, record.settings) if settings is None else settings,
            finding if record.finding or auto or is_own else None,
            detector,
            detections,
        )
        start, stop = record.start if start is None else start, record.frames.stop if stop is None else stop
        span = checked_span(self._source, start, stop)
        rerun = self._rerun(run, span, carrying.spoken_of(record), on_progress)
        if settings is None:  # those that this method lacks are kept for the one that has them
            return replace(rerun, record=replace(rerun.record, settings=record.settings))
        return rerun

    def thorough(self, *, on_progress: OnProgress | None = None) -> Self:
        """Fit to blur: if it `needs_thorough_pass`, it is tracked again, and no target is dropped."""
        record = self.record
        if not (record.finding and record.needs_thorough_pass):
            return self
        run = Run(
            record.method,
            self._classes(record.finding.own_detector),
            record.effort,
            known_settings(record.method, record.settings),
            replace(record.finding, thorough=True),
            self.detector,
            self.detections,
        )
        rerun = self._rerun(run, record.frames, list(record.tracks), on_progress)
        return replace(rerun, record=replace(rerun.record, settings=record.settings))

    def doubts(self) -> list[Doubt]:
        """The stretches on which a target is lost, hidden or unsure, in order of time."""
        return doubts(self.record)

    def _rerun(self, run: Run, span: range, kept: list[Track], on_progress: OnProgress | None) -> Self:
        if run.finding and run.finding.own_detector and run.detector is None and run.detections is None:
            raise OptionError(
                "this result must be tracked again, with the detector or the detections that found its "
                "targets: give them to retracked(), or to edit as --detector or --detections"
            )
        clip, drawn = self._source, carrying.drawn_tracks(self.record)
        carrying.check_span(kept, span)
        targets, bounds = [track.target for track in drawn], [track.bounds for track in drawn]
        record, recipe = run.over(clip, span, targets, on_progress, bounds=bounds)
        carrying.check_span(kept, record.frames)  # the clip may have broken off
        record = carrying.carried(self.record, record, kept)
        rerun = replace(self, record=record, recipe=recipe, detector=run.detector, detections=run.detections)
        redraws = {x.id: x.drawn for x in record.tracks if x.origin is Origin.EDITED and x.drawn}
        return rerun.redrawn(redraws, on_progress=on_progress)

    def _classes(self, has_own_detector: bool) -> Classes:
        if self.recipe:
            return self.recipe.class_set
        class_set = saved_classes(self.record)
        are_its_own = has_own_detector and class_set.name != self.record.classes
        return self.record.classes.split(",") if are_its_own else class_set

    @property
    def _recipe(self) -> Recipe:
        return self.recipe or Recipe.recall(self.record)

    @property
    def _source(self) -> Clip:
        if self.clip is None:
            raise ClipError(f"this needs the clip: use load(result, clip={self.record.clip_name!r})")
        return self.clip

    def _tracks(self, track_ids: Iterable[int]) -> list[Track]:
        return [self.record.track(track_id) for track_id in dict.fromkeys(track_ids)]

    def _with_track(self, track: Track) -> Self:
        return self._with(records.with_tracks(self.record, track))

    def _with(self, record: Record) -> Self:
        return replace(self, record=with_events(record))
