"""How many threads to use. Inside a container, os.cpu_count() gives the host's cores instead."""

import math
import os
from contextlib import suppress
from pathlib import Path


def available_cores() -> int:
    """CPU_CORES if set, as Spaces does; else the cores that affinity and the cgroup's quota allow."""
    with suppress(KeyError, ValueError):
        return max(1, math.ceil(float(os.environ["CPU_CORES"])))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def limit_threads(cores: int) -> None:
    """Fit this process, and those that it starts, to `cores`. Call it before importing numpy.

    Decoding, encoding and the network use the cores. The other libraries work on crops so small
    that their thread pools only get in the way.
    """
    os.environ["CPU_CORES"] = str(cores)
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM"):
        os.environ[f"{library}_THREADS"] = "1"
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
