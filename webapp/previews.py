"""Frames for scrubbing.

An exact frame can be seconds of decoding away from its keyframe. So idle time goes into saving each
frame as a small JPEG, and only a frame that is not there yet is decoded while the visitor waits.
"""

import asyncio
from contextlib import suppress
from pathlib import Path

from tracker.errors import TrackerError
from webapp.stored.projects import Project
from webapp.tasks import reading
from webapp.workers import Pool

STRETCH = 300  # frames saved in one go
STRETCHES_AT_FIRST = 12  # two minutes of a phone's clip; the rest when the visitor goes there
MOST_WANTED = 200


class Previews:
    def __init__(self, readers: Pool, spare: Pool) -> None:
        self._readers, self._spare = readers, spare
        self._wanted: dict[tuple[Project, int], None] = {}  # stretches, the most urgent last
        self._is_wanted = asyncio.Event()

    async def prepare(self, project: Project) -> None:
        # Readers take turns. One has just examined the clip, so after this both have it open.
        await self.get(project, 0)
        for stretch in reversed(range(STRETCHES_AT_FIRST)):
            self._want(project, stretch)

    async def get(self, project: Project, frame: int) -> Path:
        if not project.preview(frame).exists():
            await self._readers.call(reading.write_preview, project, frame)
            self._want(project, frame // STRETCH)
        return project.preview(frame)

    async def keep_saving(self) -> None:
        while await self._is_wanted.wait():
            while self._wanted:
                (project, stretch), _ = self._wanted.popitem()
                frames = range(stretch * STRETCH, (stretch + 1) * STRETCH)
                with suppress(TrackerError):  # the visitor is told, if they ever ask for such a frame
                    await self._spare.call(reading.write_previews, project, frames)
            self._is_wanted.clear()

    def _want(self, project: Project, stretch: int) -> None:
        self._wanted.pop((project, stretch), None)
        self._wanted[project, stretch] = None
        if len(self._wanted) > MOST_WANTED:
            del self._wanted[next(iter(self._wanted))]
        self._is_wanted.set()
