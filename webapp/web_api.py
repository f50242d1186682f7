"""`/track`, for `gradio_client`: the whole job in one call, under the page's limits and in its queue."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated

import gradio
from fastapi import APIRouter, Body
from gradio import FileData
from gradio.context import LocalContext
from pydantic import ValidationError

from tracker.boxes import Box
from tracker.errors import OptionError, TrackerError
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD
from tracker.styles import Style
from webapp import job_requests
from webapp.errors import DiskError
from webapp.gate import uploaded
from webapp.job_requests import TABLES
from webapp.routes.dependencies import TheState
from webapp.state import AppState
from webapp.stored.projects import FILES, new_token

HEARTBEAT_SECONDS = 1

router = APIRouter()


@router.post("/gradio_api/reset")
async def end_call(state: TheState, event_id: Annotated[str, Body(embed=True, max_length=64)]) -> None:
    """A call that is cancelled during its upload has no name yet, so Gradio's own cancel misses it.

    Its client comes here once it has the name. Gradio would do nothing, and the job would run to its end.
    """
    state.cancelled_calls.append(event_id)


def endpoint(state: AppState) -> Callable[..., AsyncIterator[tuple[FileData, FileData]]]:
    async def track(
        clip: FileData,
        request: gradio.Request,
        box: str | list[float] | None = None,
        targets: list[list[float]] | None = None,
        frame: int | None = None,
        auto: str | None = None,
        method: str = DEFAULT_METHOD,
        classes: str = DEFAULT_CLASSES,
        effort: str = DEFAULT_EFFORT,
        start: int = 0,
        stop: int | None = None,
        look: str = "boxes",
        data: str = "csv",
        focus: int | None = None,
        captions: bool = Style.captions,
        labels: str = Style.labels,
        aspect: str | None = None,
        background: str | None = None,
        cover: str = Style.cover,
        part: str = Style.part,
        hide: list[int] | None = None,
        clear: list[int] | None = None,
    ) -> AsyncIterator[tuple[FileData, FileData]]:
        """Follow and name things in a clip. Boxes are x, y, w, h. Gives the video and the data."""
        call = LocalContext.event_id.get()
        try:
            if data not in TABLES:
                raise OptionError(f"data: choose from {', '.join(TABLES)}")
            drawn = _drawn(box, targets, start if frame is None else frame)
            style: dict[str, object] = {
                "name": look,
                "focus": focus,
                "captions": captions,
                "labels": labels,
                "cover": cover,
            }
            style |= {"aspect": aspect or None, "background": background or None, "part": part}
            style |= {"hide": hide or (), "clear": clear or ()}
            job_request = job_requests.Track.model_validate(
                {"targets": drawn, "auto": auto or None, "method": method, "classes": classes}
                | {"effort": effort, "start": start, "stop": stop, "look": style}
            )
            # Gradio does not enforce the type hints, so `clip` may be anything.
            project = await state.project_from(uploaded(clip, state.settings.transfers), for_editing=False)
            try:
                job = await state.submit(project, f"api {request.session_hash}", job_request)
                while await job.outlasts(HEARTBEAT_SECONDS):
                    if call in state.cancelled_calls:
                        job.stop()
                    yield None, None  # type: ignore[misc]  # only here can Gradio end a call whose client left
                if job.error:
                    raise job.error
                folder = project.result.rename(state.settings.transfers / new_token())
            finally:
                await state.delete(project)
            video = (folder / FILES["mp4"]).with_suffix(job_request.look.style.ending)
            yield FileData(path=str(video)), FileData(path=str(folder / FILES[data]))
        except ValidationError as error:
            raise gradio.Error(str(job_requests.complaint(error.errors())), print_exception=False) from None
        except OSError as error:
            raise gradio.Error(str(DiskError.caused_by(error)), print_exception=False) from None
        except TrackerError as error:
            raise gradio.Error(str(error), print_exception=False) from None

    return track


def _drawn(box: str | list[float] | None, targets: object, frame: int) -> list[object]:
    if not isinstance(targets, list | None):
        raise OptionError("targets: give a list of boxes")
    boxes = [*([box] if box else []), *(targets or [])]
    return [{"keyframes": [{"frame": frame, "box": Box.read(one)}]} for one in boxes]
