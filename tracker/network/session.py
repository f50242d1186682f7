"""Running an ONNX model on the CPU, or on an accelerator that the user asks for."""

import gzip
import os
from functools import cache
from pathlib import Path

import onnxruntime

from tracker.cores import available_cores
from tracker.errors import OptionError

MOST_THREADS = 4  # the matrices are too small for more


def new_session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # for a program that imported it before `tracker`
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # it raises its errors too
    options.intra_op_num_threads = min(available_cores(), MOST_THREADS)
    # A thread that spins between runs would take its core from the decoder.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    model = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path
    chosen = providers()
    session = onnxruntime.InferenceSession(model, options, providers=chosen)
    # Where a provider cannot start, ONNX Runtime carries on without it.
    for name in set(chosen) - set(session.get_providers()):
        raise OptionError(f"FOLLOWSPOT_PROVIDERS names {name}, which cannot start; check its drivers")
    return session


def providers() -> list[str]:
    """Those that FOLLOWSPOT_PROVIDERS names, in its order, and then the CPU for what they cannot run."""
    installed = {_short(name): name for name in onnxruntime.get_available_providers()}
    asked = os.environ.get("FOLLOWSPOT_PROVIDERS", "").replace(",", " ").split()
    for name in asked:
        if _short(name) not in installed:
            raise OptionError(
                f"FOLLOWSPOT_PROVIDERS names {name}, but the installed ONNX Runtime has only: "
                + ", ".join(installed)
            )
    return list(dict.fromkeys(installed[_short(name)] for name in [*asked, "cpu"]))


def _short(provider: str) -> str:
    return provider.lower().removesuffix("executionprovider")


open_session = cache(new_session)  # for the shipped models


# A forked child has none of a session's threads, and would wait for them for ever when it exits.
# So sessions are closed first, and each side opens its own again.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=open_session.cache_clear)
