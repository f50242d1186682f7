"""The manual's examples run as they are written, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import cv2
import pytest

import tracker
from tests.clips import BOTTLE, EXAMPLES, PEDESTRIANS, write_clip
from tracker.cli import app

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "models/README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
# The examples of the other pages need a benchmark's data, or a server; tests/page runs the web API's.
RUNNABLE = [
    "README.md",
    "docs/library.md",
    "docs/scenes.md",
    "docs/semantic.md",
    "docs/structured.md",
    "docs/measuring.md",
    "docs/batches.md",
    "docs/editing.md",
    "docs/hiding.md",
    "docs/masks.md",
]


def examples(page):
    return re.findall(r"```(python|sh)\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", RUNNABLE)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(PEDESTRIANS, tmp_path / "clip.mp4")
    shutil.copy(BOTTLE, tmp_path)
    shutil.copytree(EXAMPLES / "own-classes", tmp_path / "own-classes")
    monkeypatch.chdir(tmp_path)
    before, names = set(tmp_path.iterdir()), {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"(?m)^followspot ((?:track|edit|measure|compare|classes) .*)", code):
            words = shlex.split(line, comments=True)
            brief = ["--stop", "12"] if words[0] == "track" and "--stop" not in words else []
            assert not app(words + brief, standalone_mode=False)
    assert set(tmp_path.iterdir()) > before


def test_the_examples_with_other_tools_run(tmp_path, monkeypatch, capsys):
    """A file stands in for the camera. The app is really served, and is sent a clip."""
    import gradio
    from gradio_client import Client, handle_file

    clip = write_clip(
        tmp_path / "clip.mp4", (x.bgr() for x in tracker.open_clip(PEDESTRIANS).frames(0, 6)), 10
    )
    capture, launch = cv2.VideoCapture, gradio.Blocks.launch
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: capture(str(clip)))
    monkeypatch.setattr(gradio.Blocks, "launch", lambda demo: launch(demo, prevent_thread_lock=True))
    names = {}
    for _, code in examples("docs/integrations.md"):
        exec(code, names)
    try:
        client = Client(names["demo"].local_url, download_files=tmp_path, analytics_enabled=False)
        video = client.predict(handle_file(clip), api_name="/follow")
        client.close()
    finally:
        names["demo"].close()
    assert len(tracker.open_clip(video)) == 6
    assert re.search(r"(?m)^\d+ person \d", capsys.readouterr().out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
