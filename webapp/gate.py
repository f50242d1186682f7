"""What every request passes before it reaches a route, Gradio's routes included."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from fastapi import HTTPException, Request
from gradio_client.utils import is_file_obj, is_http_url_like, traverse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webapp.errors import GoneError, LockedError, PageError
from webapp.settings import MB, Limits

# Gradio has many more, and some fetch a URL or run FFmpeg. These are the ones that its clients need.
OFFERED = re.compile(
    r"/(|login|config|robots\.txt|(page|api|shared|static/fonts)/.*"
    r"|gradio_api/(info|startup-events|upload|queue/join|queue/data|cancel|reset|heartbeat/.*|file=(?!http).*))",
    re.DOTALL,
)
CLIP_ROUTES = ("/api/projects", "/gradio_api/upload")
ATTACHMENT_MB = 30
OTHER_BODY_MB = 1


async def admit(request: Request) -> None:
    path = request.scope["path"]
    if not OFFERED.fullmatch(path):
        raise GoneError("there is no such page")
    if path.startswith("/api/") and not await request.app.is_authenticated(request):
        raise LockedError("this page needs its password")
    if path == "/gradio_api/queue/join":
        try:
            call = await request.json()
        except ValueError:
            raise PageError("the request is not JSON") from None
        # Gradio would download a file that is given as a URL before the endpoint could object.
        traverse(call, partial(uploaded, transfers=request.app.state.studio.settings.transfers), is_file_obj)


def uploaded(file: object, transfers: Path) -> Path:
    """The file that a call names, if it came through Gradio's upload and is no URL or other path."""
    if isinstance(file, dict) and is_file_obj(file) and not is_http_url_like(file["path"]):
        with suppress(ValueError, OSError):
            path = Path(file["path"]).resolve()
            if path.is_relative_to(transfers.resolve()) and path.is_file():
                return path
    raise PageError("upload the clip, with gradio_client.handle_file; the server opens no URLs and no paths")


class BodyLimit:
    """Refuses a body that says that it is too large, or that turns out to be."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        most = self._most_mb(scope["path"])
        promised, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def counted() -> Message:
            nonlocal received
            if promised <= most * MB:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= most * MB:
                    return message
            raise HTTPException(413, f"this is over {most:g} MB; trim or shrink it first")

        return await self._app(scope, counted, send)

    def _most_mb(self, path: str) -> float:
        if path in CLIP_ROUTES:
            return self._limits.upload_mb
        return ATTACHMENT_MB if path.endswith("/attachments") else OTHER_BODY_MB
