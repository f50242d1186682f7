"""Measuring a result. What takes longer goes to the readers, so that no count or click waits for it."""

from fastapi import APIRouter

from webapp.errors import GoneError
from webapp.job_requests import MEASURE_FILES, Measure
from webapp.routes.dependencies import TheProject, TheState, Visitor
from webapp.tasks import measuring

router = APIRouter(prefix="/api/projects/{project_id}/measures")


@router.post("")
async def measure(
    state: TheState, project: TheProject, visitor: Visitor, request: Measure
) -> measuring.Measured:
    return await state.in_turn(visitor, state.detectors, measuring.measure, project, request)


@router.get("/warnings")
async def warnings(state: TheState, project: TheProject, visitor: Visitor) -> list[str]:
    return await state.in_turn(visitor, state.readers, measuring.warnings, project)


@router.get("/files/{name}")
async def file_text(state: TheState, project: TheProject, visitor: Visitor, name: str) -> str:
    """As a JSON string, so that the report is never a page of this site."""
    if name not in MEASURE_FILES:
        raise GoneError("there is no such file")
    return await state.in_turn(visitor, state.readers, measuring.file_text, project, name)
