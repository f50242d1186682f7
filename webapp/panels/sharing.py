"""Making and deleting shared links, and the small page behind each, which needs no password."""

from datetime import UTC, datetime

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Template

from webapp.errors import GoneError
from webapp.panels.given import Id, TheProject, TheStudio, Visitor, file_response
from webapp.panels.shell import FOLDER, HEADERS
from webapp.stored.links import Link
from webapp.stored.projects import FILES

PAGE = Template((FOLDER / "shared.html").read_text(encoding="utf-8"), autoescape=True)

router = APIRouter()


@router.post("/api/projects/{project_id}/links")
def make(studio: TheStudio, project: TheProject, visitor: Visitor) -> Link:
    return studio.links.make(project, visitor)


@router.get("/api/links")
def mine(studio: TheStudio, visitor: Visitor) -> list[Link]:
    return studio.links.made_by(visitor)


@router.delete("/api/links/{link_id}")
def delete(studio: TheStudio, link_id: Id, visitor: Visitor) -> None:
    studio.links.delete(link_id, visitor)


@router.get("/shared/{link_id}")
def page(studio: TheStudio, link_id: Id) -> HTMLResponse:
    try:
        link = studio.links.get(link_id)
    except GoneError as error:
        return HTMLResponse(PAGE.render(link=None), error.status, HEADERS)
    expires = datetime.fromtimestamp(link.expires, UTC)
    return HTMLResponse(PAGE.render(link=link, files=FILES, expires=expires), headers=HEADERS)


@router.get("/shared/{link_id}/{name}")
def download(studio: TheStudio, link_id: Id, name: str) -> FileResponse:
    return file_response(studio.links.file(link_id, name), cache="no-cache")
