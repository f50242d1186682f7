"""The editor: the clip's frames, and the objects on one of them."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from fastapi.responses import FileResponse

from tracker.results import Detection
from webapp.job_requests import Detect, Select
from webapp.routes.dependencies import TheProject, TheState, Visitor, file_response
from webapp.stored.projects import ClipFacts
from webapp.tasks import finding, reading, selecting

FrameNumber = Annotated[int, Path(ge=0, le=10**9)]

router = APIRouter(prefix="/api/projects/{project_id}")


@router.get("/clip")
def clip(project: TheProject) -> ClipFacts:
    return project.facts()


@router.get("/frames/{frame}")
async def preview(state: TheState, project: TheProject, frame: FrameNumber) -> FileResponse:
    return file_response(await state.previews.get(project, frame))


@router.get("/frames/{frame}/full")
async def full_frame(state: TheState, project: TheProject, frame: FrameNumber) -> Response:
    """With all its pixels, for a zoomed view."""
    content = await state.readers.call(reading.full_frame, project, frame)
    return Response(content, media_type="image/jpeg", headers={"cache-control": "private, max-age=3600"})


@router.post("/detections")
async def detect(state: TheState, project: TheProject, visitor: Visitor, request: Detect) -> list[Detection]:
    return await state.in_turn(visitor, state.detectors, finding.detect, project, request)


@router.post("/selection")
async def select(
    state: TheState, project: TheProject, visitor: Visitor, request: Select
) -> selecting.Selected:
    return await state.in_turn(visitor, state.detectors, selecting.select, project, request)
