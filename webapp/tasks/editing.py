"""The edits that need neither the clip nor the queue. They leave the video to be drawn later."""

from functools import lru_cache
from pathlib import Path

import tracker
from tracker.boxes import Box
from tracker.covers import Cover
from webapp import job_requests
from webapp.stored.projects import FILES, SUMMARY, Project
from webapp.stored.summary import Summary


def edit(project: Project, request: job_requests.Edit) -> None:
    result = _edited(current(project), request)
    with project.replacing("result") as folder:
        write_step(result, folder)


def current(project: Project) -> tracker.Result:
    """Without its clip."""
    return _step(project.result)


@lru_cache(maxsize=2)  # a step never changes, and reading it takes longer than measuring it
def _step(folder: Path) -> tracker.Result:
    return tracker.load(folder / FILES["json"])


def write_step(result: tracker.Result, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    result.save(folder / FILES["json"])
    (folder / SUMMARY).write_text(Summary.of(result.record).model_dump_json(), encoding="utf-8")


def styled(result: tracker.Result, look: job_requests.Look) -> tracker.Result:
    return result.styled(look.name, **look.choices)


def _edited(result: tracker.Result, request: job_requests.Edit) -> tracker.Result:
    match request:
        case job_requests.Rename():
            return result.renamed(request.id, request.name)
        case job_requests.Relabel():
            return result.relabelled(request.id, request.label, request.start, request.stop)
        case job_requests.Delete():
            return result.deleted(*request.ids)
        case job_requests.Merge():
            return result.merged(*request.ids)
        case job_requests.Split():
            return result.split(request.id, request.frame)
        case job_requests.Trim():
            return result.trimmed(request.id, request.start, request.stop)
        case job_requests.Cover(kind="cover"):
            return result.covered(request.box, request.start, request.stop)
        case job_requests.Cover():
            return result.uncovered(Cover(Box(*request.box), request.start, request.stop))
        case job_requests.Gauge():
            return result.gauged(request.gauges)
        case job_requests.Restyle():
            return styled(result, request.look)
