"""The first screen: what is on offer, and opening a clip or an example."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from tracker.methods.registry import METHODS, efforts_of
from tracker.output.annotations import LEGENDS, Mark
from tracker.output.palette import TARGET_COLOURS, hex_colour_of
from tracker.recognition.class_sets import BUILT_IN
from tracker.styles import LOOKS
from tracker.video.pictures import SUFFIXES
from webapp import examples
from webapp.class_groups import GROUPS, SYNONYMS
from webapp.errors import GoneError
from webapp.examples import EXAMPLES, Example
from webapp.job_requests import EXPORTS, MEASURE_FILES, TABLES, Track
from webapp.routes.dependencies import TheProject, TheState, Visitor, save_body
from webapp.settings import Limits
from webapp.stored import own_classes
from webapp.stored.projects import FILES, ClipFacts
from webapp.tasks import finding, pictures

router = APIRouter(prefix="/api")
_posters: dict[str, bytes] = {}


class Setup(BaseModel):
    limits: Limits
    defaults: Track = Track()
    methods: dict[str, str] = METHODS
    efforts: dict[str, tuple[str, ...]] = {method: efforts_of(method) for method in METHODS}
    legends: Mapping[str, tuple[Mark, ...]] = LEGENDS
    looks: tuple[str, ...] = LOOKS
    class_sets: dict[str, list[str]] = {name: list(one.kinds) for name, one in BUILT_IN.items()}
    class_groups: dict[str, tuple[str, ...]] = GROUPS
    class_synonyms: dict[str, str] = SYNONYMS
    colours: list[str] = [hex_colour_of(number + 1) for number in range(len(TARGET_COLOURS))]
    exports: tuple[str, ...] = EXPORTS
    tables: tuple[str, ...] = TABLES
    files: dict[str, str] = FILES
    measure_files: tuple[str, ...] = MEASURE_FILES
    picture_suffixes: list[str] = sorted(SUFFIXES)
    examples: dict[str, Example] = EXAMPLES


@dataclass(frozen=True)
class Opened:
    id: str
    clip: ClipFacts
    own_classes: dict[str, int] | None = None
    request: Track | None = None  # that of its latest job


@router.get("/setup")
async def setup(state: TheState) -> Setup:
    return Setup(limits=Limits.model_validate(state.settings.model_dump()))


@router.post("/projects")
async def upload(state: TheState, request: Request, name: str, _visitor: Visitor) -> Opened:
    project = await state.new_project(name, partial(save_body, request), for_editing=True)
    return Opened(project.id, project.facts())


@router.get("/projects/{project_id}")
async def reopen(state: TheState, project: TheProject) -> Opened:
    """For a tab that takes over another tab's clip."""
    job = state.jobs.latest(project)
    request = job.request if job and isinstance(job.request, Track) else None
    if job and request and request.kind == "track" and not (job.active or job.error):
        request = request.model_copy(update={"targets": []})  # they are in the result now
    return Opened(project.id, project.facts(), own_classes.counts(project), request)


@router.post("/examples/{name}")
async def open_example(state: TheState, name: str, _visitor: Visitor) -> Opened:
    example = _example(name)
    project = await state.project_from(example.path, for_editing=True)
    if example.own_classes:
        await state.readers.call(finding.keep_classes, project, examples.FOLDER / example.own_classes)
    await asyncio.to_thread(state.example_results.supply, name, project)
    return Opened(project.id, project.facts(), own_classes.counts(project))


@router.get("/examples/{name}/poster")
async def poster(state: TheState, name: str) -> Response:
    example = _example(name)
    if name not in _posters:
        _posters[name] = await state.readers.call(pictures.poster, example)
    return Response(_posters[name], media_type="image/jpeg", headers={"cache-control": "max-age=3600"})


def _example(name: str) -> Example:
    if name not in EXAMPLES:
        raise GoneError("there is no such example")
    return EXAMPLES[name]
