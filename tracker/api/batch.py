"""Tracking many clips, on all cores or on a Dask cluster, carrying on from whatever is already done."""

import inspect
import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_type_hints

from tracker.api.detectors import choose
from tracker.api.journal import SUMMARY, Journal, Outcome, digest
from tracker.api.tracking import track
from tracker.arguments import check_type, checked
from tracker.errors import ArgumentTypeError, ClipError, NothingFoundError, OptionError, TrackerError
from tracker.files import PathLike, check_writable, make_folder, whole_file
from tracker.output.tables import write_table
from tracker.results import OnProgress, Progress
from tracker.styles import Style
from tracker.text import one_line
from tracker.video.folders import clips_in
from tracker.workers import on_cluster, on_cores

COLUMNS = {"clip": "", "status": "", "stem": "", "frames": "d", "tracks": "d", "message": ""}


@dataclass(frozen=True)
class Plan:
    """What is done to every clip."""

    tracking: dict[str, Any]
    choices: dict[str, Any]
    digest: str

    @property
    def endings(self) -> tuple[str, ...]:
        return (".json", ".csv", ".mp4") if self.tracking["look"] else (".json", ".csv")


@dataclass(frozen=True)
class Job:
    entry: Outcome
    plan: Plan
    staging: Path  # where its files wait until all of them are whole


@checked
def track_batch(
    clips: PathLike | Iterable[PathLike],
    out_dir: PathLike,
    *,
    scheduler: str | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> list[Outcome]:
    """Track clips, or folders of them. The `options` are those of `track` and of `Style`.

    It writes STEM.json and STEM.csv for each clip, STEM.mp4 too with a `look`, and summary.csv.
    `scheduler` is the address of a Dask cluster whose workers see the same files. Progress counts clips.
    """
    plan, folder = _plan(options), Path(out_dir).resolve()
    paths = _found([clips] if isinstance(clips, str | os.PathLike) else list(clips), folder)
    if plan.tracking["detections"] and len(paths) > 1:
        raise OptionError("stored detections belong to one clip, so a batch cannot share them")
    check_writable(make_folder(folder) / SUMMARY)
    journal, outcomes, waiting = Journal(folder), dict[str, Outcome](), []
    outputs = journal.outputs()
    for path in (path for path in paths if path not in outputs):
        entry, wanted = journal.latest(path, plan.endings), digest(plan.digest, path)
        is_whole = entry.status in ("done", "empty") and all((folder / x).exists() for x in entry.files)
        outcomes[entry.clip] = replace(entry, is_earlier=True)
        if not is_whole or entry.digest != wanted:
            waiting.append(Outcome(entry.clip, entry.stem, files=entry.files, digest=wanted))

    def show(done: int) -> None:
        if on_progress:
            on_progress(Progress("tracking", len(outcomes) - len(waiting) + done, len(outcomes)))

    show(0)
    with TemporaryDirectory(prefix=".", suffix=".part", dir=folder) as staging:
        jobs = [Job(entry, plan, Path(staging)) for entry in waiting]
        with closing(on_cluster(_run, jobs, scheduler) if scheduler else on_cores(_run, jobs)) as finished:
            for done, (job, answer) in enumerate(finished, 1):
                outcomes[job.entry.clip] = outcome = _delivered(job, answer, folder)
                journal.add(outcome)
                show(done)
    with whole_file(folder / SUMMARY) as scratch:
        write_table((COLUMNS, ([getattr(one, x) for x in COLUMNS] for one in outcomes.values())), scratch)
    return list(outcomes.values())


def _plan(options: dict[str, Any]) -> Plan:
    """A mistake in the options is raised here, once, and not by every clip."""
    styling = {field.name for field in fields(Style)} - {"look"}
    choices = {name: value for name, value in options.items() if name in styling and value is not None}
    given = {name: value for name, value in options.items() if name not in styling}
    parameters = list(inspect.signature(track).parameters.values())[1:]
    tracking, hints = (
        {one.name: one.default for one in parameters},
        get_type_hints(track, include_extras=True),
    )
    for name, value in given.items():
        if name not in tracking:
            raise ArgumentTypeError(f"neither track nor a look has an option {name!r}")
        check_type(name, value, hints[name])
    tracking |= given
    tracking |= {"targets": tuple(tracking["targets"]), "settings": dict(tracking["settings"] or {})}
    style = Style().changed(look=tracking["look"], **choices)
    recipe, _ = choose(
        *(tracking[x] for x in ("method", "classes", "effort", "settings", "auto", "detector"))
    )
    if recipe.class_set.pictures:
        tracking["classes"] = recipe.class_set
    # A cluster's workers have another working folder.
    files = {
        x: Path(tracking[x]).resolve()
        for x in ("detector", "detections")
        if isinstance(tracking[x], str | os.PathLike)
    }
    tracking |= files
    return Plan(tracking, choices, digest(repr((tracking, style)), *files.values()))


def _found(given: list[PathLike], folder: Path) -> list[Path]:
    # A link keeps its own name.
    found = (clip for path in given for clip in clips_in(Path(os.path.abspath(path)), folder))  # noqa: PTH100
    if not (paths := list(dict.fromkeys(clip.parent.resolve() / clip.name for clip in found))):
        raise ClipError(f"found no clip in {', '.join(map(str, given)) or 'an empty list'}")
    return paths


def _run(job: Job) -> Outcome:
    try:
        result = track(job.entry.clip, **job.plan.tracking).styled(**job.plan.choices)
    except NothingFoundError as error:
        return replace(job.entry, status="empty", files=(), tracks=0, message=str(error))
    if result.record.style.needs_masks:
        result = result.segmented()
    files = tuple(job.entry.stem + ending for ending in job.plan.endings)
    for name in files:
        (result.render if name.endswith(".mp4") else result.save)(job.staging / name)
    frames, message = len(result.record.frames), "; ".join(result.warnings)
    return replace(
        job.entry, status="done", files=files, frames=frames, tracks=len(result.tracks), message=message
    )


def _failed(job: Job, error: Exception) -> Outcome:
    reason = str(error) if isinstance(error, TrackerError) else f"{type(error).__name__}: {error}"
    return replace(job.entry, status="failed", message=one_line(reason))


def _delivered(job: Job, outcome: Outcome | Exception, folder: Path) -> Outcome:
    if isinstance(outcome, Exception):
        return _failed(job, outcome)
    try:
        for name in outcome.files if outcome.status == "done" else ():
            with whole_file(folder / name, outcome.clip) as scratch:
                (job.staging / name).replace(scratch)
    except TrackerError as error:
        return _failed(job, error)
    for name in job.entry.files if outcome.status == "empty" else ():
        (folder / name).unlink(missing_ok=True)  # they would pass for this run's
    return outcome
