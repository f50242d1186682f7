"""The application state, which all routes share: the workers, the queue and what is stored."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from shutil import copyfile
from typing import TypeVar
from weakref import WeakValueDictionary

from tracker.cores import available_cores
from webapp.allowance import expected_bytes
from webapp.errors import BusyError, GoneError, PageError
from webapp.job_requests import EditRequest, JobRequest, Step
from webapp.jobs import BUSY, Job, Jobs
from webapp.password import PasswordCheck
from webapp.previews import Previews
from webapp.settings import Settings
from webapp.stored.example_results import ExampleResults
from webapp.stored.links import Links
from webapp.stored.projects import CLIP_IS_GONE, Project, remove, step_bytes
from webapp.stored.quota import Quota
from webapp.tasks import editing, finding, reading, selecting
from webapp.workers import Pool

T = TypeVar("T")

CORES_A_JOB = 2
READERS = 2
READING_SECONDS = 20
SWEEP_SECONDS = 30
LONGEST_NAME = 120
MOST_CANCELLED_CALLS = 1000


class AppState:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        for home in (settings.projects, settings.links, settings.transfers):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        patience = settings.stalled_seconds
        # Separate pools, so that scrubbing never waits for a detection, nor a click for a job.
        self.detectors = Pool(1, selecting.prepare, patience)
        self.readers = Pool(READERS, reading.prepare, READING_SECONDS)
        self._savers = Pool(1, reading.give_way, settings.job_seconds)
        self._makers = Pool(min(4, max(1, available_cores() // CORES_A_JOB)), finding.prepare, patience)
        self.jobs = Jobs(self._makers, settings)
        self.previews = Previews(self.readers, self._savers)
        self.example_results = ExampleResults(settings)
        self.links = Links(settings)
        self.quota = Quota(settings, self.jobs.folders_in_use)
        self.password_check = PasswordCheck(settings)
        self.cancelled_calls: deque[str] = deque(maxlen=MOST_CANCELLED_CALLS)  # of the web API
        self._has_grown = asyncio.Event()
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def close(self) -> None:
        for pool in (self._makers, self.detectors, self.readers, self._savers):
            pool.close()

    @asynccontextmanager
    async def serving(self, _app: object) -> AsyncIterator[None]:
        chores = asyncio.gather(self._warm_up(), self._keep_sweeping(), self.previews.keep_saving())
        yield
        chores.cancel()
        with suppress(asyncio.CancelledError):
            await chores

    def project(self, project_id: str) -> Project:
        project = Project(self.settings.projects / project_id)
        if not project.facts_file.exists():
            raise GoneError(CLIP_IS_GONE)
        return project

    async def new_project(
        self, name: str, write: Callable[[Path], Awaitable[object]], *, for_editing: bool
    ) -> Project:
        """A project for the clip that `write` puts on disk, if that is a clip within the limits."""
        project, name = Project.create(self.settings.projects), name[-LONGEST_NAME:]
        try:
            await write(project.clip_path(name))
            await self.readers.call(reading.examine, project, name, self.settings.picture_side)
            if for_editing:
                await self.previews.prepare(project)
        except BaseException:
            remove(project.folder)
            raise
        self._has_grown.set()
        return project

    async def project_from(self, clip: Path, *, for_editing: bool) -> Project:
        async def copy(path: Path) -> None:
            await self.quota.take(clip.stat().st_size)
            await asyncio.to_thread(copyfile, clip, path)

        return await self.new_project(clip.name, copy, for_editing=for_editing)

    async def submit(self, project: Project, visitor: str, request: JobRequest) -> Job:
        await self.quota.require(expected_bytes(project, request, self.settings))
        async with self._turn(project):
            return self.jobs.submit(project, visitor, request)

    async def edit(self, project: Project, request: EditRequest) -> None:
        """At once: it does not wait for other visitors' jobs."""
        async with self._turn(project):
            if (job := self.jobs.latest(project)) and job.active:
                raise BusyError(BUSY)
            if isinstance(request, Step):
                with project.changing_history() as history:
                    (history.undo if request.kind == "undo" else history.redo)()
            else:
                await self.quota.take(step_bytes(project.result))
                await self.detectors.call(editing.edit, project, request)

    async def in_turn(self, visitor: str, pool: Pool, function: Callable[..., T], *arguments: object) -> T:
        """A quick task. A visitor has one at a time in a pool, so nobody waits behind a flood of them."""
        async with self._turns.setdefault((visitor, pool), asyncio.Lock()):
            return await pool.call(function, *arguments)

    def _turn(self, project: Project) -> asyncio.Lock:
        """Two changes to one result would each start from the same step, and one would be lost."""
        return self._turns.setdefault(project, asyncio.Lock())

    async def delete(self, project: Project) -> None:
        await self.jobs.stop(project)
        await asyncio.to_thread(remove, project.folder)

    async def _warm_up(self) -> None:
        """While the page already answers. One pool after another, in the order that a visitor needs them."""
        for pool in (self.readers, self._makers, self.detectors):
            with suppress(PageError):  # the worker has logged why, and a visitor's task will try another
                await pool.warm_up()
        self._makers.add_standby(finding.prepare_every_method)
        self._savers.start()

    async def _keep_sweeping(self) -> None:
        while True:
            self._has_grown.clear()
            self.jobs.tidy()
            try:
                await self.quota.sweep()
                await asyncio.to_thread(self.links.sweep)
            except OSError as error:
                logging.warning("could not sweep: %s", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_grown.wait(), SWEEP_SECONDS)
