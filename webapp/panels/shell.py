"""The front end's own files."""

import mimetypes

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse

from tracker.files import ASSETS
from webapp.errors import GoneError
from webapp.panels.given import file_response

FOLDER = ASSETS / "page"
SERVED = {path.name: path for path in FOLDER.glob("*/*")}
# The browser itself then refuses any outside request, and any script that is not one of these files.
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; "
    "style-src-attr 'unsafe-inline'; base-uri 'none'; object-src 'none'",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}

mimetypes.add_type("text/javascript", ".js")  # Windows may know it as plain text, which no module can be
router = APIRouter()


@router.get("/")
def index() -> HTMLResponse:
    return HTMLResponse((FOLDER / "index.html").read_bytes(), headers=HEADERS)


@router.get("/page/{name}")
def asset(name: str) -> FileResponse:
    if name not in SERVED:
        raise GoneError("there is no such file")
    return file_response(SERVED[name], cache="no-cache")
