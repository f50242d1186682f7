"""Runs the page on loopback and uses it as its front end does, for the page's benchmarks and tests."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil
from gradio_client import Client

from tracker.cores import available_cores

APP = Path(__file__).parents[1] / "app.py"
PATIENCE = 600  # seconds; a first start compiles every kernel
WARM = "Every method is warmed up"


@dataclass(frozen=True)
class Server:
    url: str
    data: Path
    log: Path
    process: psutil.Process

    def workers(self) -> list[psutil.Process]:
        found = []
        for child in self.process.children():
            with suppress(psutil.Error):
                found += [child] if "--multiprocessing-fork" in child.cmdline() else []
        return found

    def megabytes(self) -> list[float]:
        """The resident memory of the server, then of each worker."""
        sizes = []
        for process in [self.process, *self.workers()]:
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss / 1e6)
        return sizes

    def errors(self) -> int:
        return self.log.read_text().count("Traceback")


@contextmanager
def serving(
    folder: Path,
    command: Sequence[str | Path] = (sys.executable, APP),
    cores: int | None = None,
    warm: bool = True,
    **settings: object,
) -> Iterator[Server]:
    """A server with its files in `folder`. Each setting is one of `webapp.settings.Settings`.

    With `warm`, this waits until all its workers are ready, and not only until it listens.
    """
    data, log = folder / "data", folder / "server.log"
    given = {f"FOLLOWSPOT_{name.upper()}": str(value) for name, value in {"data": data, **settings}.items()}
    inherited = {name: value for name, value in os.environ.items() if not re.match("FOLLOWSPOT|GRADIO", name)}
    with log.open("w") as output:
        environment = (
            inherited | given | {"PYTHONUNBUFFERED": "1", "CPU_CORES": str(cores or available_cores())}
        )
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        started = r"(?s)Running on local URL: +(\S+)\n.*public link" + (f".*{WARM}" if warm else "")
        while not (address := re.search(started, log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the server did not start:\n{log.read_text()}")
            time.sleep(0.02)
        yield Server(address[1], data, log, psutil.Process(process.pid))
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE)
        process.kill()


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {PATIENCE} s")
        time.sleep(0.02)


def api_client(server: Server, downloads: Path, password: str | None = None) -> closing[Client]:
    return closing(
        Client(
            server.url,
            auth=("anyone", password) if password else None,
            download_files=downloads,
            httpx_kwargs={"timeout": PATIENCE},
            verbose=False,
            analytics_enabled=False,
        )
    )


class Visitor(httpx.Client):
    """One browser, with the clip that it has open."""

    def __init__(self, server: Server) -> None:
        super().__init__(
            base_url=server.url,
            headers={"x-visitor": secrets.token_hex(16)},
            timeout=PATIENCE,
            trust_env=False,
            # An idle connection that the server closes just as it is reused would look like a failure.
            limits=httpx.Limits(keepalive_expiry=1),
        )
        self.project = ""

    def upload(self, clip: Path) -> httpx.Response:
        answer = self.post("/api/projects", params={"name": clip.name}, content=clip.read_bytes())
        if answer.is_success:
            self.project = f"/api/projects/{answer.json()['id']}"
        return answer

    def open_example(self, name: str) -> dict[str, Any]:
        """What has been made for it so far."""
        self.project = f"/api/projects/{self.post(f'/api/examples/{name}').raise_for_status().json()['id']}"
        return self.made()

    def made(self) -> dict[str, Any]:
        return self.get(f"{self.project}/made").raise_for_status().json()

    def scrub(self, frame: int) -> float:
        """The milliseconds that a frame takes to arrive."""
        return 1000 * self.get(f"{self.project}/frames/{frame}").raise_for_status().elapsed.total_seconds()

    def attach(self, name: str, content: bytes) -> str:
        answer = self.post(f"{self.project}/attachments", params={"name": name}, content=content)
        return answer.raise_for_status().json()["token"]

    def submit(self, kind: str = "track", **request: object) -> httpx.Response:
        return self.post(f"{self.project}/job", json={"kind": kind, **request})

    def job(self) -> dict[str, Any]:
        return self.get(f"{self.project}/job").raise_for_status().json()

    def wait(self, *states: str) -> dict[str, Any]:
        """The job, once it has ended or is in one of these states or stages."""
        while True:
            job = self.job()
            if {job["state"], job["stage"]} & {"done", "failed", "stopped", *states}:
                return job

    def run(self, kind: str = "track", **request: object) -> dict[str, Any]:
        self.submit(kind, **request).raise_for_status()
        return self.wait()

    def edit(self, kind: str, **request: object) -> httpx.Response:
        return self.post(f"{self.project}/edits", json={"kind": kind, **request})

    def select(self, frame: int, *clicks: Sequence[float]) -> httpx.Response:
        """Each click is x, y and whether it is on the object."""
        return self.post(f"{self.project}/selection", json={"frame": frame, "clicks": clicks})

    def measure(self, gauges: dict[str, Any], track_id: int | None = None) -> httpx.Response:
        return self.post(f"{self.project}/measures", json={"gauges": gauges, "id": track_id})

    def summary(self) -> dict[str, Any]:
        return self.download("summary.json").json()

    def download(self, name: str) -> httpx.Response:
        result = self.made()["result"]
        return self.get(f"{self.project}/made/{result}/{name}").raise_for_status()


def drawn(box: Sequence[float], frame: int = 0, name: str = "") -> dict[str, object]:
    """One of a job request's targets."""
    return {"name": name, "keyframes": [{"frame": frame, "box": list(box)}]}
