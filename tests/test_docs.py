"""The manual's examples run as they are written, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.clips import BOTTLE, EXAMPLES, PEDESTRIANS
from tracker.cli import app

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "models/README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
# The examples of the other pages need a benchmark's data, or a server; tests/page runs the web API's.
RUNNABLE = ["README.md", "docs/library.md", "docs/scenes.md", "docs/semantic.md", "docs/structured.md"]


@pytest.mark.parametrize("page", RUNNABLE)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(PEDESTRIANS, tmp_path / "clip.mp4")
    shutil.copy(BOTTLE, tmp_path)
    shutil.copytree(EXAMPLES / "own-classes", tmp_path / "own-classes")
    monkeypatch.chdir(tmp_path)
    before, names = set(tmp_path.iterdir()), {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.S):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"(?m)^followspot ((?:track|edit|compare|classes) .*)", code):
            words = shlex.split(line, comments=True)
            brief = ["--stop", "12"] if words[0] == "track" and "--stop" not in words else []
            assert not app(words + brief, standalone_mode=False)
    assert set(tmp_path.iterdir()) > before


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
