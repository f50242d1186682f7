"""A visitor's own classes, from pictures or from a saved set."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from tracker.errors import DataError
from webapp.errors import LimitError
from webapp.job_requests import MOST_PICTURES, OwnClasses
from webapp.routes.dependencies import TheProject, TheState, file_response, save_body
from webapp.stored import own_classes
from webapp.stored.projects import Project
from webapp.tasks import finding

router = APIRouter(prefix="/api/projects/{project_id}")


@dataclass(frozen=True)
class Attached:
    token: str


@router.post("/attachments")
async def attach(project: TheProject, request: Request, name: str) -> Attached:
    """A picture, a saved set or a saved result, which the next request names by its token."""
    token, path = project.new_attachment(name)
    await save_body(request, path)
    return Attached(token)


@router.put("/classes")
async def keep(state: TheState, project: TheProject, body: OwnClasses) -> dict[str, int] | None:
    project.example_note.unlink(missing_ok=True)  # no other visitor may get a result with these classes
    try:
        if body.of_result:
            await state.detectors.call(finding.keep_classes_of_result, project)
        else:
            source = project.attachment(body.saved) if body.saved else _pictures(project, body)
            await state.detectors.call(finding.keep_classes, project, source)
        return own_classes.counts(project)
    finally:
        project.drop_attachments()


@router.get("/classes")
def saved(project: TheProject) -> FileResponse:
    return file_response(project.classes, cache="no-store")


@router.get("/classes/picture")
def picture(project: TheProject, label: str, place: int) -> Response:
    content = own_classes.picture(project, label, place)
    return Response(content, media_type="image/png", headers={"cache-control": "no-store"})


def _pictures(project: Project, body: OwnClasses) -> dict[str, list[Path]]:
    if sum(len(one.pictures) for one in body.classes) > MOST_PICTURES:
        raise LimitError(f"give at most {MOST_PICTURES} pictures; five or ten a class are enough")
    pictures = {one.label: [project.attachment(token) for token in one.pictures] for one in body.classes}
    if len(pictures) < len(body.classes):
        raise DataError("two classes have the same name; rename one")
    return pictures
