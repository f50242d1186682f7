"""Running jobs in processes that never outlive the one that started them, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import TypeVar

from tracker.cores import available_cores, limit_threads
from tracker.errors import OptionError, TrackerError
from tracker.extras import optional

Job = TypeVar("Job")
Answer = TypeVar("Answer")
Finished = Generator[tuple[Job, Answer | Exception], None, None]  # each job as it ends, however it ends


def on_cores(run: Callable[[Job], Answer], jobs: Sequence[Job]) -> Finished[Job, Answer]:
    """A worker that dies takes its pool with it. The first job that was lost is then tried alone."""
    cores, rounds = available_cores(), [list(range(len(jobs)))]
    while rounds:
        if not (places := rounds.pop()):
            continue
        lost = []
        with worker_pool(count := min(cores, len(places)), cores // count) as pool:
            for place, answer in _answers(pool, run, {place: jobs[place] for place in places}):
                if not isinstance(answer, BrokenExecutor):
                    yield jobs[place], answer
                elif len(places) > 1:
                    lost.append(place)
                else:
                    yield jobs[place], TrackerError("its worker was ended, perhaps for lack of memory")
        rounds += [sorted(lost)[1:], sorted(lost)[:1]]


def on_cluster(run: Callable[[Job], Answer], jobs: Sequence[Job], scheduler: str) -> Finished[Job, Answer]:
    """Dask itself gives a dead worker's jobs to another."""
    distributed = optional("distributed", "'dask[distributed]'")
    try:
        distributed.comm.get_address_host_port(scheduler)  # a client that fails to parse it hangs at exit
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        for place, answer in _answers(client.get_executor(pure=False), run, dict(enumerate(jobs))):
            yield jobs[place], answer


def _answers(executor: Executor, run: Callable[[Job], Answer], jobs: dict[int, Job]) -> Finished[int, Answer]:
    running = {executor.submit(run, job): place for place, job in jobs.items()}
    for future in as_completed(running):
        try:
            answer: Answer | Exception = future.result()
        except CancelledError:
            answer = TrackerError("the cluster dropped it; run again to carry on")
        except Exception as error:
            answer = error
        yield running[future], answer


@contextmanager
def worker_pool(count: int, threads: int = 1) -> Iterator[ProcessPoolExecutor]:
    """Leaving the block ends the workers at once, even in the middle of a job."""
    context = multiprocessing.get_context("spawn")  # forking would copy the decoder's threads' locks
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start_worker, (lifeline, threads))
    try:
        yield pool
        pool.shutdown()
    finally:
        held_end.close()
        pool.shutdown()
        lifeline.close()


def _start_worker(lifeline: Connection, threads: int) -> None:
    limit_threads(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def end_with_parent() -> None:
        lifeline.poll(None)  # returns when the other end is closed, however that comes about
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
