"""Warm worker processes. A task that crashes, hangs or is stopped takes down its own worker at most."""

import asyncio
import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tracker.errors import OutputError, TrackerError
from webapp.errors import BusyError, DiskError, StoppedError, WorkerError

T = TypeVar("T")
Send = Callable[[Any], None]
Task = Callable[[Send], T]  # runs in the worker, and may send reports
Watch = Callable[[Any], None]  # gets each report, and None between them; it raises to end the task

POLL_SECONDS = 0.05
GRACE_SECONDS = 0.5  # for a task to stop by itself, which keeps its worker warm
MOST_CALLS = 64  # waiting in one pool
STOP = "stop"


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: TrackerError | None = None


class Worker:
    def __init__(self, prepare: Callable[[], object]) -> None:
        # A forked child would inherit the server's threads' locks.
        context = multiprocessing.get_context("spawn")
        self._line, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, prepare), daemon=True)
        self._process.start()
        theirs.close()
        self.is_prepared = False

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def has_answered(self) -> bool:
        """Whether it has finished preparing, or has died in the attempt, which a task will then report."""
        try:
            self.is_prepared = self.is_prepared or (self._line.poll() and self._line.recv())
        except (EOFError, OSError):
            return True
        return self.is_prepared

    def perform(self, task: Task[T], watch: Watch, patience: float) -> T:
        """The task's value. It is given up on after `patience` seconds without a word."""
        try:
            self._line.send(task)
            outcome = self._follow(watch, patience)
        except (EOFError, OSError):
            self.kill()
            raise WorkerError("the work on this clip crashed; try saving it again as an MP4") from None
        if outcome.error:
            raise outcome.error
        return outcome.value

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def _follow(self, watch: Watch, patience: float) -> Outcome:
        heard = time.monotonic()
        try:
            while time.monotonic() - heard < patience:
                message = self._line.recv() if self._line.poll(POLL_SECONDS) else None
                if isinstance(message, Outcome):
                    return message
                heard = heard if message is None else time.monotonic()
                watch(message)
            raise WorkerError(f"this made no progress for {patience:g} s; try a shorter or smaller clip")
        except TrackerError:
            self._interrupt()
            raise

    def _interrupt(self) -> None:
        self._line.send(STOP)
        deadline = time.monotonic() + GRACE_SECONDS
        while (left := deadline - time.monotonic()) > 0 and self._line.poll(left):
            if isinstance(self._line.recv(), Outcome):
                return
        self.kill()


class Pool:
    """Tasks are taken in the order in which they came. The workers start with the first, if not before."""

    def __init__(self, size: int, prepare: Callable[[], object], patience: float) -> None:
        self._prepare, self._patience, self._size = prepare, patience, size
        self._threads = ThreadPoolExecutor(size)
        self._started, self._closed, self._calls = False, False, 0
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if not self._started:
                self._idle += [Worker(self._prepare) for _ in range(self._size)]
                self._started = True

    async def warm_up(self) -> None:
        """Start the workers, and wait until one is ready."""
        await asyncio.wrap_future(self.submit(_nothing))

    def add_standby(self, prepare: Callable[[], object]) -> None:
        """One more worker than can be busy, so that no task waits while a killed one is replaced."""
        self._put_back(Worker(prepare))

    def submit(self, task: Task[T], watch: Watch = lambda _: None) -> Future[T]:
        return self._threads.submit(self._run, task, watch)

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """From the event loop, for a quick task."""
        if self._calls >= MOST_CALLS:
            raise BusyError("the server is too busy; try again in a moment")
        self._calls += 1
        try:
            return await asyncio.wrap_future(self.submit(partial(_silently, function, arguments)))
        finally:
            self._calls -= 1

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().kill()

    def _run(self, task: Task[T], watch: Watch) -> T:
        def watch_while_open(report: object) -> None:
            if self._closed:
                raise StoppedError("the server is shutting down")
            watch(report)

        worker = self._take(watch_while_open)
        try:
            return worker.perform(task, watch_while_open, self._patience)
        finally:
            self._put_back(worker)

    def _take(self, watch: Watch) -> Worker:
        """The ready worker that has been idle longest, as soon as there is one."""
        self.start()
        while True:
            watch(None)
            with self._lock:
                if worker := next((one for one in self._idle if one.has_answered()), None):
                    self._idle.remove(worker)
            if not worker:
                time.sleep(POLL_SECONDS)
            elif worker.is_prepared and not worker.alive:  # it died while idle, which is no task's fault
                self._put_back(worker)
            else:
                return worker

    def _put_back(self, worker: Worker) -> None:
        with self._lock:
            self._idle.append(worker if worker.alive or self._closed else Worker(self._prepare))


def _nothing(_send: Send) -> None:
    """A task whose answer shows that its worker is ready."""


def _silently(function: Callable[..., T], arguments: tuple[object, ...], _send: Send) -> T:
    return function(*arguments)


def _serve(line: Connection, prepare: Callable[[], object]) -> None:
    """A worker's life, which ends with the server's end of the line."""

    def send(report: object) -> None:
        if line.poll():
            raise StoppedError(line.recv())
        line.send(report)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    prepare()
    with suppress(EOFError, ConnectionError):
        line.send(True)
        while True:
            if (task := line.recv()) != STOP:  # a stop can cross with the end of its task
                line.send(_attempt(task, send))


def _attempt(task: Task[object], send: Send) -> Outcome:
    try:
        return Outcome(task(send))
    except OutputError as error:
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else FileNotFoundError()
        return Outcome(error=DiskError.caused_by(cause))
    except OSError as error:
        return Outcome(error=DiskError.caused_by(error))
    except TrackerError as error:
        return Outcome(error=error)
    except Exception:
        logging.exception("a task failed")
        return Outcome(error=WorkerError("this failed on the server; try another clip or method"))
