"""The folder that a Space gets, and how a host starts the page. No hub or tunnel is ever reached."""

import csv
import os
import re
import subprocess
import sys
from importlib.metadata import version
from unittest.mock import MagicMock, create_autospec

import pytest
from huggingface_hub import HfApi

from benchmarks.page_driver import Visitor, drawn, serving
from tests.clips import WALKER
from tests.page.tab import WALKER_ON_15, box_in
from webapp import space
from webapp.server import launch
from webapp.settings import PREFIX, Settings


def test_the_front_matter_names_the_gradio_that_is_pinned():
    front_matter = (space.CHECKOUT / "README.md").read_text().split("---\n")[1]
    fields = {name: value.strip("'\"") for name, value in re.findall(r"(?m)^(\w+): (.*)", front_matter)}
    wanted = {
        "sdk": "gradio",
        "sdk_version": version("gradio"),
        "python_version": "3.11",
        "app_file": "app.py",
    }
    assert wanted.items() <= fields.items()
    assert f"gradio=={version('gradio')}" in (space.CHECKOUT / "requirements.txt").read_text().split()


def test_the_upload_sends_the_staged_folder():
    hub, sent = create_autospec(HfApi, instance=True), set()
    hub.upload_folder.side_effect = lambda folder_path, **_: sent.update(
        p.name for p in folder_path.rglob("*")
    )
    space.upload("someone/followspot", False, hub)
    assert {"app.py", "requirements.txt", "README.md", "index.html", "network-trunk.onnx"} <= sent
    assert "packages.txt" in sent
    assert not {".venv", ".git", "tests", "__pycache__"} & sent


def test_the_staged_folder_runs_in_a_fresh_environment_and_keeps_old_links(server, visitor, walk, tmp_path):
    staged, python = tmp_path / "space", tmp_path / "venv/bin/python"
    for command in (
        ["webapp.space", "--stage-only", staged],
        ["uv", "venv", "--python", sys.executable, tmp_path / "venv"],
        ["uv", "pip", "install", "--python", python, "-r", staged / "requirements.txt"],
    ):
        subprocess.run([sys.executable, "-m", *command], check=True, cwd=space.CHECKOUT)
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER)], stop=3)
    link = visitor.post(f"{visitor.project}/links").json()["id"]

    with serving(tmp_path, [python, staged / "app.py"], data=server.data, password="secret") as fresh:
        assert [one.laddr.ip for one in fresh.process.net_connections() if one.status == "LISTEN"] == [
            "127.0.0.1"
        ]
        newcomer = Visitor(fresh)
        assert newcomer.get(f"/shared/{link}/video.mp4").content == visitor.download("video.mp4").content
        newcomer.post("/login", data={"username": "anyone", "password": "secret"})
        assert newcomer.get("/config").json()["analytics_enabled"] is False
        assert newcomer.get("/page/main.js").is_success
        newcomer.upload(walk)
        assert newcomer.run(targets=[drawn(WALKER)])["state"] == "done"
        last = list(csv.DictReader(newcomer.download("tracks.csv").text.splitlines()))[-1]
        workers = fresh.workers()
    assert last["label"] == "person"
    assert box_in(last).iou(WALKER_ON_15) > 0.5
    assert not any(worker.is_running() for worker in workers)
    assert not fresh.errors()


@pytest.mark.parametrize("share", [False, True])
def test_a_public_link_is_asked_for_only_on_request(monkeypatch, share):
    build = MagicMock()
    monkeypatch.setattr(os, "environ", os.environ | {"GRADIO_ANALYTICS_ENABLED": "False"})
    monkeypatch.setattr("webapp.application.build", build)
    monkeypatch.setattr("webapp.state.AppState", MagicMock())
    launch(share=True) if share else launch()
    assert build().launch.call_args.kwargs["share"] is share


def test_a_bad_limit_is_named(monkeypatch):
    monkeypatch.setenv("FOLLOWSPOT_UPLOAD_MB", "plenty")
    with pytest.raises(SystemExit, match="FOLLOWSPOT_UPLOAD_MB=plenty"):
        launch()


def test_the_manual_lists_every_setting():
    manual = (space.CHECKOUT / "docs/hosting.md").read_text()
    assert set(re.findall(rf"{PREFIX}(\w+)", manual)) == {name.upper() for name in Settings.model_fields}
