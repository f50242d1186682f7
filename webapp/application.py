"""Putting the server together: the gate, the routes, the front end and the web API."""

import gradio
from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from tracker.errors import TrackerError
from webapp import gate, web_api
from webapp.body_limit import BodyLimit
from webapp.errors import DiskError, GoneError, PageError
from webapp.job_requests import complaint
from webapp.routes import editor, measures, own_classes, progress, results, sharing, shell, start
from webapp.state import AppState

PAGE_ROUTERS = [
    routes.router for routes in (shell, start, editor, own_classes, progress, results, measures, sharing)
]


def build(state: AppState) -> gradio.Server:
    app = gradio.Server(
        title="Followspot",
        openapi_url=None,
        dependencies=[Depends(gate.admit)],
        exception_handlers=dict.fromkeys(
            (TrackerError, RequestValidationError, OSError, ClientDisconnect, 404), _refusal
        ),
    )
    app.state.followspot = state
    app.add_middleware(BodyLimit, limits=state.settings, quota=state.quota)
    for router in (*PAGE_ROUTERS, web_api.router):
        app.include_router(router)
    # The page's own queue, which these calls join, is the one that sets the limit.
    app.api(web_api.endpoint(state), name="track", concurrency_limit=None)
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    """A page for a person who opened an address, and JSON for a program."""
    is_shared = request.scope["path"].startswith("/shared")
    match error:
        case RequestValidationError() | HTTPException() if is_shared:
            error = GoneError("this link is damaged; check that it was copied whole")
        case RequestValidationError():
            error = complaint(error.errors())
        case HTTPException():
            error = GoneError("there is no such page")
        case OSError():
            error = DiskError.caused_by(error)
    status = error.status if isinstance(error, PageError) else 400
    if is_shared or "text/html" in request.headers.get("accept", ""):
        return shell.small_page(request, status, message=str(error))
    return JSONResponse({"detail": str(error)}, status)
