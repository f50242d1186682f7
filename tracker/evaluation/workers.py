"""A pool of one-thread processes that never outlive the one that started them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection

from tracker.cores import limit_threads


@contextmanager
def worker_pool(count: int) -> Iterator[ProcessPoolExecutor]:
    """Leaving the block ends the workers at once, even in the middle of a job."""
    context = multiprocessing.get_context("spawn")  # forking would copy the decoder's threads' locks
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start_worker, (lifeline,))
    try:
        yield pool
        pool.shutdown()
    finally:
        held_end.close()
        pool.shutdown()
        lifeline.close()


def _start_worker(lifeline: Connection) -> None:
    limit_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def end_with_parent() -> None:
        lifeline.poll(None)  # returns when the other end is closed, however that comes about
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
