import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.page_driver import Visitor, serving
from tests.clips import PEDESTRIANS, write_clip
from tests.page.tab import PATIENCE, Tab
from tracker import open_clip

CHROMIUM_FLAGS = [
    "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
    "--no-first-run", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream",
]  # fmt: skip


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    # One job runs at a time on any machine, and none is given up on because the machine is busy.
    patient = {"abandoned_seconds": 3600, "stalled_seconds": 3600}
    with serving(tmp_path_factory.mktemp("server"), cores=2, **patient) as running:
        yield running
    assert not running.errors(), running.log.read_text()


@pytest.fixture
def visitor(server):
    with Visitor(server) as one:
        yield one
        if one.project:
            one.delete(one.project)


@pytest.fixture(scope="session")
def walk(tmp_path_factory):
    """The first 16 frames of the pedestrians."""
    images = (frame.bgr() for frame in open_clip(PEDESTRIANS).frames(0, 16))
    return write_clip(tmp_path_factory.mktemp("clips") / "walk.mp4", images, rate=10)


# Playwright's event loop must not outlive this folder's tests, since it forbids any other in its thread.
@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)


@pytest.fixture
def open_tab(browser, server):
    """Each tab is in a browser of its own, and must log no error and ask nothing of any other host."""
    tabs = []

    def opened(url=server.url, *, phone=False):
        tabs.append(Tab(browser, url, phone))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.fixture(params=["desktop", "phone"])
def tab(request, open_tab):
    return open_tab(phone=request.param == "phone")
