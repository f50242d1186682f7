"""Putting the server together: the gate, the panels' routes, the front end and the web API."""

import gradio
from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from tracker.errors import TrackerError
from webapp import gate, web_api
from webapp.errors import DiskError, PageError
from webapp.orders import complaint
from webapp.panels import editor, own_classes, progress, results, sharing, shell, start
from webapp.studio import Studio


def build(studio: Studio) -> gradio.Server:
    app = gradio.Server(
        title="Followspot",
        openapi_url=None,
        dependencies=[Depends(gate.admit)],
        exception_handlers=dict.fromkeys(
            (TrackerError, RequestValidationError, OSError, ClientDisconnect), _refusal
        ),
    )
    app.state.studio = studio
    app.add_middleware(gate.BodyLimit, limits=studio.settings)
    for panel in (shell, start, editor, own_classes, progress, results, sharing):
        app.include_router(panel.router)
    app.include_router(web_api.router)
    # The page's own queue, which these calls join, is the one that sets the limit.
    app.api(web_api.endpoint(studio), name="track", concurrency_limit=None)
    return app


async def _refusal(_request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            error = complaint(error.errors())
        case OSError():
            error = DiskError.caused_by(error)
    return JSONResponse({"detail": str(error)}, error.status if isinstance(error, PageError) else 400)
