"""What a project's jobs have made, and deleting it all."""

import asyncio
import pathlib
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Path
from fastapi.responses import FileResponse

from webapp.errors import GoneError
from webapp.job_requests import EditRequest
from webapp.routes.dependencies import Id, TheProject, TheState, Visitor, file_response
from webapp.stored.projects import FILES, MADE_EARLIER, SUMMARY, Project, is_rendered
from webapp.stored.summary import Speeds, Summary, Workings

router = APIRouter(prefix="/api/projects/{project_id}")


@dataclass(frozen=True)
class Made:
    """The folders of the latest result, comparison and video of workings."""

    result: str | None
    comparison: str | None
    workings: str | None
    formats: list[str]  # those of the result that are ready
    made_earlier: float | None  # when, if the result is a copy of an example's earlier run
    can_undo: bool
    can_redo: bool


@router.get("/made")
async def made(state: TheState, project: TheProject) -> Made:
    state.jobs.acknowledge(project)  # a page asks this once it has seen a job end
    result = project.latest("result")
    files = FILES if result and is_rendered(result) else {"json": FILES["json"]}
    ready = [name for name, file in files.items() if result and (result / file).exists()]
    earlier = float(note.read_text()) if result and (note := result / MADE_EARLIER).exists() else None
    comparison, workings = project.latest("comparison"), project.latest("workings")
    history = project.history()
    names = _name(result), _name(comparison), _name(workings)
    return Made(*names, ready, earlier, history.can_undo, bool(history.undone))


@router.post("/edits")
async def edit(state: TheState, project: TheProject, request: Annotated[EditRequest, Body()]) -> None:
    await state.edit(project, request)


def _name(folder: pathlib.Path | None) -> str | None:
    return folder.name if folder else None


@router.get("/made/{folder}/{name}", responses={200: {"model": Summary | Speeds | Workings}})
def download(
    project: TheProject,
    folder: Annotated[str, Path(pattern="^(result|comparison|workings)-[0-9a-f]{32}$")],
    name: str,
) -> FileResponse:
    if name not in (SUMMARY, *FILES.values()):
        raise GoneError("there is no such file")
    return file_response(project.folder / folder / name)


@router.delete("")
async def delete(state: TheState, project_id: Id, _visitor: Visitor, keep_links: bool = False) -> None:
    """The upload need not exist any more: its links outlast it."""
    project = Project(state.settings.projects / project_id)
    await state.delete(project)
    if not keep_links:
        await asyncio.to_thread(state.links.delete_those_of, project)
