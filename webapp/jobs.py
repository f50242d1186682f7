"""The queue of jobs. A job belongs to its project, not to a connection, so a reloaded page finds it."""

import asyncio
import math
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from webapp.allowance import expected_passes, spoken, too_slow
from webapp.errors import BusyError, StoppedError
from webapp.job_requests import JobRequest
from webapp.settings import Limits
from webapp.stored.projects import Project, remove
from webapp.tasks.making import carry_out
from webapp.tasks.reporting import Glimpse, Report
from webapp.workers import Pool, Send

TRUST_AFTER = 0.03  # of the work; before that, the estimate is better than the measured pace
JUDGE_AFTER = 0.1  # of the time allowed; by then the pace says whether the job can finish
LENIENCE = 1.5  # a job that is under way may overrun by this much
REMEMBER_SECONDS = 3600  # how a job ended, for a phone that wakes up late

BUSY = "you already have a job under way; wait for it or stop it"

JobState = Literal["waiting", "running", "done", "stopped", "failed"]


@dataclass(frozen=True)
class JobView:
    kind: str
    state: JobState
    ahead: int  # jobs before it in the queue
    stage: str | None
    share: float
    seconds_left: float  # with those of the jobs ahead
    glimpse: Glimpse | None
    error: str | None


class Job:
    def __init__(
        self, pool: Pool, project: Project, visitor: str, request: JobRequest, limits: Limits
    ) -> None:
        self.project, self.visitor, self.request, self._limits = project, visitor, request, limits
        self._passes = expected_passes(project, request, limits)
        self.asked_after = time.monotonic()
        self.end_was_seen = False
        self.report: Report | None = None
        self._began: float | None = None
        self._stopped: StoppedError | None = None
        self._future = pool.submit(partial(_perform, project, request, limits), self._watch)
        self._future.add_done_callback(lambda _: self._clean_up())

    @property
    def active(self) -> bool:
        return not self._future.done()

    @property
    def error(self) -> BaseException | None:
        if self._future.cancelled():
            return self._stopped
        return None if self.active else self._future.exception()

    @property
    def share(self) -> float:
        if not (report := self.report):
            return 0.0
        current = min(report.passes_done, len(self._passes) - 1)
        return (sum(self._passes[:current]) + report.share * self._passes[current]) / sum(self._passes)

    @property
    def seconds_left(self) -> float:
        share = self.share
        return (1 - share) * (self._elapsed / share if share > TRUST_AFTER else sum(self._passes))

    def view(self, ahead: list["Job"]) -> JobView:
        active, report, error = self.active, self.report, self.error
        state: JobState
        if active:
            state = "waiting" if self._began is None and ahead else "running"
        else:
            state = "stopped" if isinstance(error, StoppedError) else "failed" if error else "done"
        ahead = ahead if state == "waiting" else []
        return JobView(
            kind=self.request.kind,
            state=state,
            ahead=len(ahead),
            stage=report.stage if report else None,
            share=self.share,
            seconds_left=sum(job.seconds_left for job in [*ahead, self]),
            glimpse=report.glimpse if report else None,
            error=str(error) if error else None,
        )

    def stop(self, reason: str = "stopped; nothing was changed") -> None:
        self._stopped = self._stopped or StoppedError(reason)
        self._future.cancel()  # only a job that still waits; one that runs meets `_watch`

    def stop_if_abandoned(self) -> None:
        limit = self._limits.abandoned_seconds
        if time.monotonic() - self.asked_after > limit:
            self.stop(f"the job ended because this page was away for {spoken(limit)}; start it again")

    async def outlasts(self, seconds: float) -> bool:
        """Wait for its end, but no longer than this."""
        self.asked_after = time.monotonic()
        deadline = self.asked_after + seconds
        while self.active and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        return self.active

    @property
    def _elapsed(self) -> float:
        return 0.0 if self._began is None else time.monotonic() - self._began

    def _watch(self, report: Report | None) -> None:
        self.stop_if_abandoned()
        if self._stopped:
            raise self._stopped
        if report:
            self.report, self._began = report, self._began or time.monotonic()
        expected, allowed = self._elapsed + self.seconds_left, self._limits.job_seconds
        if self._elapsed > JUDGE_AFTER * allowed and expected > LENIENCE * allowed:
            raise too_slow(expected, self._limits)

    def _clean_up(self) -> None:
        self.report = None
        remove(self.project.scratch)


def _perform(project: Project, request: JobRequest, limits: Limits, send: Send) -> None:
    send(Report("starting", 0, 0.0, None))
    carry_out(project, request, limits, send)


class Jobs:
    """Used from the server's event loop alone, so it needs no lock."""

    def __init__(self, pool: Pool, limits: Limits) -> None:
        self._pool, self._limits = pool, limits
        self._latest: dict[Project, Job] = {}  # in the order of the queue

    def submit(self, project: Project, visitor: str, request: JobRequest) -> Job:
        self.tidy()
        active = self._active()
        if any(visitor == job.visitor or project == job.project for job in active):
            raise BusyError(BUSY)
        if len(active) >= self._limits.queue:
            raise BusyError("the queue is full; try again in a few minutes")
        job = Job(self._pool, project, visitor, request, self._limits)
        self._latest.pop(project, None)
        self._latest[project] = job
        return job

    async def view(self, project: Project, wait: float = 0) -> JobView | None:
        """The project's latest job. To ask after it keeps it alive."""
        if not (job := self._latest.get(project)):
            return None
        await job.outlasts(wait)
        active = self._active()
        return job.view(active[: active.index(job)] if job in active else [])

    def latest(self, project: Project) -> Job | None:
        return self._latest.get(project)

    def acknowledge(self, project: Project) -> None:
        if job := self.latest(project):
            job.end_was_seen = not job.active

    def unseen(self, visitor: str) -> Job | None:
        """The visitor's job that is under way, or else their last one if no page has shown its end."""
        job = next((job for job in reversed(self._latest.values()) if job.visitor == visitor), None)
        return job if job and not job.end_was_seen and job.project.facts_file.exists() else None

    async def stop(self, project: Project) -> None:
        if job := self._latest.get(project):
            job.stop()
            await job.outlasts(math.inf)

    def folders_in_use(self) -> set[Path]:
        return {job.project.folder for job in self._active()}

    def tidy(self) -> None:
        for project, job in list(self._latest.items()):
            job.stop_if_abandoned()
            if not job.active and time.monotonic() - job.asked_after > REMEMBER_SECONDS:
                del self._latest[project]

    def _active(self) -> list[Job]:
        return [job for job in self._latest.values() if job.active]
