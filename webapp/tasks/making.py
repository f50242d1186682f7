"""Carrying out a job request: tracking, revising, comparing or exporting."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tracker
from tracker.results import OnProgress
from webapp import job_requests
from webapp.allowance import check_span
from webapp.errors import LimitError
from webapp.settings import Limits
from webapp.stored.example_results import keep_if_example
from webapp.stored.projects import FILES, FOR_LINKS, SUMMARY, TABLES, Project
from webapp.stored.summary import Speeds, Summary, Workings
from webapp.tasks.finding import class_set
from webapp.tasks.reporting import Reporter
from webapp.workers import Send

MOST_LOADED_TRACKS = 300


def carry_out(project: Project, request: job_requests.JobRequest, limits: Limits, send: Send) -> None:
    maker = Maker(project, limits, Reporter(send))
    match request:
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
        case _ if isinstance(request, job_requests.Revision):
            maker.revise(request)


@dataclass(frozen=True)
class Maker:
    project: Project
    limits: Limits
    on_progress: OnProgress

    def track(self, request: job_requests.Track) -> None:
        result = tracker.track(self.project.clip, method=request.method, **self._options(request))
        self._publish(result, request.look, len(request.targets))
        keep_if_example(self.project, request)

    def compare(self, request: job_requests.Track) -> None:
        comparison = tracker.compare(self.project.clip, **self._options(request))
        with self.project.replacing("comparison") as folder:
            comparison.render(folder / FILES["mp4"], on_progress=self.on_progress)
            (folder / SUMMARY).write_text(Speeds(speeds=comparison.speeds).model_dump_json())

    def show_workings(self, request: job_requests.Track) -> None:
        """A video of its own, since a result does not keep the workings once it is saved."""
        options = self._options(request.model_copy(update={"auto": None}))
        result = tracker.track(self.project.clip, method=request.method, settings={"inside": True}, **options)
        with self.project.replacing("workings") as folder:
            self._render(result, job_requests.Look(captions=False), FILES["mp4"], self.limits.result_lines)
            (folder / SUMMARY).write_text(Workings(method=request.method).model_dump_json())

    def revise(self, request: job_requests.Revision) -> None:
        result, summary = self._current()
        match request:
            case job_requests.Rename():
                result = result.renamed(request.id, request.name)
            case job_requests.Relabel():
                result = result.relabelled(request.id, request.label, request.start, request.stop)
            case job_requests.Correct():
                result = result.corrected(
                    request.id, request.frame, request.box, on_progress=self.on_progress
                )
        self._publish(
            result, request.look if isinstance(request, job_requests.Restyle) else summary.look, summary.drawn
        )

    def load(self, request: job_requests.Load) -> None:
        try:
            result = tracker.load(self.project.attachment(request.attachment), self.project.clip)
        finally:
            self.project.drop_attachments()
        check_span(self.project.facts(), result.record.frames, self.limits)
        if len(result.tracks) > MOST_LOADED_TRACKS:
            raise LimitError(
                f"this result has over {MOST_LOADED_TRACKS} targets; use the command line for it"
            )
        # The saved name and warnings say what the clip was called, which a shared link must not.
        record = replace(result.record, clip_name=self.project.clip.name, warnings=())
        self._publish(
            replace(result, record=record), job_requests.Look(), min(len(record.tracks), self.limits.targets)
        )

    def export(self, request: job_requests.Export) -> None:
        result, summary = self._current()
        self.project.scratch.mkdir(exist_ok=True)
        path = self.project.scratch / FILES[request.format]
        if request.format == "gif":
            self._render(result, summary.look, path.name, lines=None)
        else:
            result.save(path, look=summary.look.name, focus=summary.look.focus, on_progress=self.on_progress)
        path.replace(self.project.result / path.name)

    def _options(self, request: job_requests.Track) -> dict[str, Any]:
        return {
            "targets": [drawn.target() for drawn in request.targets],
            "auto": request.auto,
            "classes": class_set(self.project, request.classes),
            "effort": request.effort,
            "start": request.start,
            "stop": request.stop,
            "most_targets": self.limits.found_targets,
            "on_progress": self.on_progress,
        }

    def _current(self) -> tuple[tracker.Result, Summary]:
        folder = self.project.result
        return tracker.load(folder / FILES["json"], self.project.clip), Summary.read(folder)

    def _publish(self, result: tracker.Result, look: job_requests.Look, drawn: int) -> None:
        with self.project.replacing("result") as folder:
            self._render(result, look, FILES["mp4"], self.limits.result_lines)
            _write_data(result, TABLES, look, drawn, folder)
            _write_data(_for_links(result, look), ["json"], look, drawn, folder / FOR_LINKS)

    def _render(self, result: tracker.Result, look: job_requests.Look, name: str, lines: int | None) -> None:
        result.render(
            self.project.scratch / name,
            look.name,
            focus=look.focus,
            captions=look.captions,
            lines=lines,
            on_progress=self.on_progress,
        )


def _for_links(result: tracker.Result, look: job_requests.Look) -> tracker.Result:
    """Without the names of blurred targets, or the thumbnails of the upload by which a result knows it."""
    shown = result.anonymised(look.focus) if look.hides else result
    return replace(shown, record=replace(shown.record, fingerprint=()))


def _write_data(
    result: tracker.Result, tables: Iterable[str], look: job_requests.Look, drawn: int, folder: Path
) -> None:
    folder.mkdir(exist_ok=True)
    for table in tables:
        result.save(folder / FILES[table], look=look.name, focus=look.focus)
    (folder / SUMMARY).write_text(Summary.of(result.record, look, drawn).model_dump_json(), encoding="utf-8")
