"""Running an ONNX model on the CPU."""

import gzip
import os
from functools import cache
from pathlib import Path

import onnxruntime

from tracker.cores import available_cores

MOST_THREADS = 4  # the matrices are too small for more


def new_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # for a program that imported it before `tracker`
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # it raises its errors too
    options.intra_op_num_threads = min(available_cores(), MOST_THREADS)
    # A thread that spins between runs would take its core from the decoder.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    model = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


open_session = cache(new_session)  # for the shipped models


# A forked child has none of a session's threads, and would wait for them for ever when it exits.
# So sessions are closed first, and each side opens its own again.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=open_session.cache_clear)
