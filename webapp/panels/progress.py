"""Starting a job, watching it and stopping it."""

from typing import Annotated

from fastapi import APIRouter, Body

from webapp.jobs import JobView
from webapp.orders import Order
from webapp.panels.given import TheProject, TheStudio, Visitor

# The server sets the pace of watching, because a browser slows the timers of a tab that is hidden.
WATCH_SECONDS = 0.2

router = APIRouter(prefix="/api/projects/{project_id}/job")


@router.post("")
async def submit(
    studio: TheStudio, project: TheProject, visitor: Visitor, order: Annotated[Order, Body()]
) -> JobView | None:
    studio.jobs.submit(project, visitor, order)
    return await studio.jobs.view(project)


@router.get("")
async def watch(studio: TheStudio, project: TheProject) -> JobView | None:
    return await studio.jobs.view(project, WATCH_SECONDS)


@router.delete("")
async def stop(studio: TheStudio, project: TheProject) -> None:
    await studio.jobs.stop(project)
