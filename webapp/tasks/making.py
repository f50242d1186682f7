"""Carrying out a job request: tracking, revising, comparing or exporting."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tracker
from tracker.editing.carrying import drawn_tracks
from tracker.errors import OptionError
from tracker.methods.recipe import saved_classes
from tracker.recognition.class_sets import ClassSet
from tracker.results import OnProgress, Record, Target
from webapp import job_requests
from webapp.allowance import check_span
from webapp.errors import LimitError
from webapp.settings import Limits
from webapp.stored.example_results import keep_if_example
from webapp.stored.projects import FILES, FOR_LINKS, SUMMARY, Project
from webapp.stored.summary import Speeds, Workings
from webapp.tasks.editing import styled, write_step
from webapp.tasks.finding import class_set
from webapp.tasks.reporting import Reporter
from webapp.workers import Send

MOST_LOADED_TRACKS = 300


def carry_out(project: Project, request: job_requests.JobRequest, limits: Limits, send: Send) -> None:
    maker = Maker(project, limits, Reporter(send))
    match request:
        case job_requests.Track(kind="track", again=True):
            maker.track_again(request)
        case job_requests.Track(kind="track"):
            maker.track(request)
        case job_requests.Track(kind="compare"):
            maker.compare(request)
        case job_requests.Track(kind="workings"):
            maker.show_workings(request)
        case job_requests.Load():
            maker.load(request)
        case job_requests.Export():
            maker.export(request)
        case job_requests.Correct():
            maker.correct(request)
        case job_requests.Restyle():
            maker.publish(styled(maker.current(), request.look))
        case job_requests.Render():
            maker.publish(maker.current(), amends=True)


@dataclass(frozen=True)
class Maker:
    project: Project
    limits: Limits
    on_progress: OnProgress

    def track(self, request: job_requests.Track) -> None:
        look, clip = request.look, self.project.clip
        targets, options = self._targets(request), self._options(request)
        result = tracker.track(clip, targets=targets, method=request.method, look=look.name, **options)
        self.publish(styled(result, look).gauged(request.gauges))
        keep_if_example(self.project, request)

    def track_again(self, request: job_requests.Track) -> None:
        """New targets alone leave the other tracks as they are."""
        result, options = self.current(), self._options(request)
        span = self.project.facts().frames[request.start : request.stop]
        options["stop"] = span.stop  # None would keep the result's
        if not (request.targets and _is_tracked_as(result.record, request, span, options["classes"])):
            result = result.retracked(method=request.method, **options)
        if request.targets:
            result = result.added(*(one.target() for one in request.targets), on_progress=self.on_progress)
        self.publish(result)

    def compare(self, request: job_requests.Track) -> None:
        targets = self._targets(request)
        comparison = tracker.compare(self.project.clip, targets=targets, **self._options(request))
        with self.project.replacing("comparison") as folder:
            comparison.render(folder / FILES["mp4"], on_progress=self.on_progress)
            (folder / SUMMARY).write_text(Speeds(speeds=comparison.speeds).model_dump_json())

    def show_workings(self, request: job_requests.Track) -> None:
        """A video of its own, since a result does not keep the workings once it is saved."""
        if not (targets := self._targets(request)):
            raise OptionError(job_requests.NO_WORKINGS)
        options: dict[str, Any] = self._options(request) | {"auto": None, "settings": {"inside": True}}
        result = tracker.track(self.project.clip, targets=targets, method=request.method, **options)
        with self.project.replacing("workings") as folder:
            self._render(result.styled(captions=False), folder / FILES["mp4"])
            (folder / SUMMARY).write_text(Workings(method=request.method).model_dump_json())

    def correct(self, request: job_requests.Correct) -> None:
        keyframes = {request.id: [key.keyframe() for key in request.keyframes]}
        result = self.current().redrawn(keyframes, on_progress=self.on_progress)
        with self.project.replacing("result") as folder:
            write_step(replace(result, clip=None), folder)  # with its clip, saving might track again

    def load(self, request: job_requests.Load) -> None:
        try:
            result = tracker.load(self.project.attachment(request.attachment), self.project.clip)
        finally:
            self.project.drop_attachments()
        record = result.record
        check_span(self.project.facts(), record.frames, self.limits)
        if len(record.tracks) > MOST_LOADED_TRACKS:
            raise LimitError(
                f"this result has over {MOST_LOADED_TRACKS} targets; use the command line for it"
            )
        classes = saved_classes(record)
        finding = record.finding and replace(record.finding, most_targets=self.limits.found_targets)
        # The saved name and warnings say what the clip was called, which a shared link must not.
        record = replace(record, clip_name=self.project.clip.name, warnings=(), finding=finding)
        self.publish(replace(result, record=record))
        self.project.example_note.unlink(missing_ok=True)  # no other visitor may get these classes
        if classes.pictures and not self.project.classes.exists():  # the page asks before it replaces any
            tracker.save_classes(classes, self.project.classes)

    def export(self, request: job_requests.Export) -> None:
        result, name = self.current(), FILES[request.format]
        if (
            request.format == "masks"
            and (masked := result.segmented(on_progress=self.on_progress)) is not result
        ):
            self.publish(result := masked, amends=True)  # its boxes fit the masks, so its video changes too
        folder = self.project.rendered
        self.project.scratch.mkdir(exist_ok=True)
        path = self.project.scratch / name
        if request.format == "gif":
            result.render(path, on_progress=self.on_progress)
        else:
            result.save(path, on_progress=self.on_progress)
        path.replace(folder / name)

    def current(self) -> tracker.Result:
        return tracker.load(self.project.result / FILES["json"], self.project.clip)

    def publish(self, result: tracker.Result, *, amends: bool = False) -> None:
        """With its video and tables. What its look needs is made here and stored, so it is made once."""
        result = result.thorough(on_progress=self.on_progress)
        if result.record.style.needs_masks:
            result = result.segmented(on_progress=self.on_progress)
        with self.project.replacing("result", amends=amends) as folder:
            self._render(result, (folder / FILES["mp4"]).with_suffix(result.record.style.ending))
            write_step(result, folder)
            write_step(_for_links(result), folder / FOR_LINKS)
            for table in set(job_requests.TABLES) - {"json"}:
                result.save(folder / FILES[table])

    def _targets(self, request: job_requests.Track) -> list[Target]:
        earlier = drawn_tracks(self.current().record) if request.again else []
        return [*(track.target for track in earlier), *(drawn.target() for drawn in request.targets)]

    def _options(self, request: job_requests.Track) -> dict[str, Any]:
        return {
            "auto": request.auto,
            "classes": class_set(self.project, request.classes),
            "effort": request.effort,
            "start": request.start,
            "stop": request.stop,
            "most_targets": self.limits.found_targets,
            "on_progress": self.on_progress,
        }

    def _render(self, result: tracker.Result, path: Path) -> None:
        result.render(path, lines=self.limits.result_lines, on_progress=self.on_progress)


def _is_tracked_as(record: Record, request: job_requests.Track, span: range, classes: ClassSet) -> bool:
    def contents(one: ClassSet) -> object:
        return {
            label: [crop.tobytes() for crop in crops] for label, crops in one.pictures.items()
        } or one.name

    return (
        (record.method, record.effort, record.frames) == (request.method, request.effort, span)
        and request.auto in (None, record.finding and record.finding.auto)
        and contents(saved_classes(record)) == contents(classes)
    )


def _for_links(result: tracker.Result) -> tracker.Result:
    """Without the names of blurred targets, or any picture: thumbnails would show what a look leaves out."""
    shown = result.anonymised() if result.record.style.hides else result
    return replace(shown, record=replace(shown.record, fingerprint=(), own_classes=b""))
