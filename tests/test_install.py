"""A wheel, and an install from a git URL, each work outside the checkout with no ffmpeg on the path."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from tests.clips import PEDESTRIANS, WALKER

CHECKOUT = Path(__file__).parents[1]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def page_of(server, port):
    while server.poll() is None:
        try:
            return httpx.get(f"http://127.0.0.1:{port}/", timeout=60)
        except httpx.ConnectError:
            time.sleep(0.2)
    raise AssertionError("the server ended")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_tracks_and_serves(route, tmp_path):
    source = f"git+{CHECKOUT.as_uri()}"
    if route == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, CHECKOUT)
        source = next(tmp_path.glob("*.whl"))
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv/bin/python", source)
    followspot = tmp_path / "venv/bin/followspot"
    outside = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": "", "PYTHONPATH": "", "TMPDIR": str(tmp_path), "HOME": str(tmp_path)},
    }

    command = [followspot, "track", PEDESTRIANS, "--box", str(WALKER), "--stop", "8", "-o", "out.mp4"]
    assert "person; tracked on 8" in subprocess.check_output(command, text=True, **outside)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([followspot, "serve", "--port", str(port)], **outside) as server:
        try:
            assert "Followspot" in page_of(server, port).text
        finally:
            server.terminate()
