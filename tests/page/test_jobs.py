"""While a job runs: the queue, Stop, reloads, and workers that crash or hang."""

import os
import shutil
import time
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.page_driver import Visitor, drawn, until
from tests.clips import BOTTLE, PEDESTRIANS, WALKER, write_clip
from webapp.errors import StoppedError, WorkerError
from webapp.job_requests import Track
from webapp.jobs import Job
from webapp.settings import Limits
from webapp.stored.projects import Project
from webapp.workers import Pool

# Work that outlasts any test, and so is always stopped.
LONG = {"targets": [drawn((38 * n, 150, 40, 120)) for n in range(16)], "effort": "best"}


@pytest.fixture
def held_queue(server, walk):
    """Any job that a test starts waits, since the one ahead of it is reading from an empty pipe."""
    holder = Visitor(server)
    holder.upload(walk)
    token = holder.attach("pipe.json", b"")
    (pipe,) = server.data.glob(f"projects/*/attachment-{token}/*")
    pipe.unlink()
    os.mkfifo(pipe)
    holder.submit("load", attachment=token).raise_for_status()
    with pipe.open("wb"):
        yield
    holder.wait()
    holder.delete(holder.project)


def start_job(tab, clip):
    tab.upload(clip)
    tab.press("Add a box")
    tab["#track"].click()
    expect(tab["#job-stage"]).to_contain_text("ahead of you")


def test_a_job_whose_tab_was_closed_is_found_again(open_tab, held_queue, walk):
    closed = open_tab()
    start_job(closed, walk)
    tab = open_tab(beside=closed)
    closed.page.close()
    expect(tab["#unseen-job"]).to_contain_text("walk.mp4 is under way")
    tab["#unseen-job a"].click()
    expect(tab["#job-stage"]).to_contain_text("ahead of you")
    expect(tab["#unseen-job"]).to_be_hidden()
    tab.press("Stop")
    expect(tab["#targets .card"]).to_be_visible()
    later = open_tab(beside=tab)
    expect(later["#start"]).to_be_visible()
    expect(later["#unseen-job"]).to_be_hidden()


def test_a_job_that_is_in_the_way_can_be_stopped(open_tab, held_queue, walk):
    tab = open_tab()
    tab.upload(walk)
    closed = open_tab(beside=tab)
    start_job(closed, walk)
    closed.page.close()
    tab["#track"].click()
    tab.expect_refusal("already have a job")
    tab.press("Stop")
    expect(tab["#unseen-job"]).to_contain_text("has ended")
    tab["#track"].click()
    expect(tab["#job-stage"]).to_contain_text("ahead of you")
    tab.press("Stop")
    expect(tab["#notice"]).to_contain_text("Stopped")


def test_a_reload_before_the_server_answers_finds_the_job(open_tab, held_queue, walk):
    tab, sent = open_tab(), []
    tab.upload(walk)
    tab.page.route("**/job", lambda route: sent.append(route.fetch()), times=1)  # the page is never answered
    tab["#track"].click()
    until(lambda: tab.page.evaluate("true") and sent)
    tab.page.reload()
    expect(tab["#job-stage"]).to_contain_text("ahead of you")
    tab.press("Stop")
    expect(tab["#notice"]).to_contain_text("Stopped")


def test_a_double_click_on_track_stops_nothing_and_nor_does_a_double_tap(open_tab, held_queue, walk):
    def expect_waiting():
        expect(tab["#job-stage"]).to_contain_text("ahead of you")
        expect(tab["#stop"]).to_be_visible()

    tab, methods = open_tab(), []
    tab.upload(walk)
    tab.page.on("request", lambda request: methods.append(request.method))
    tab.double_click("#track", between=lambda: tab["#stop"].hover())
    expect_waiting()
    assert "DELETE" not in methods
    tab.press("Stop")

    tab["#track"].hover()
    tab.page.clock.install(time=0)
    tab.page.clock.pause_at(3600)
    for _ in range(2):  # each counts as a first click, and no time passes between them
        tab.page.mouse.down()
        tab.page.mouse.up()
        expect_waiting()
    assert methods.count("DELETE") == 1
    tab.page.clock.resume()
    tab.press("Stop")
    expect(tab["#track"]).to_be_visible()


def test_changing_clips_during_a_job_shows_no_error(open_tab, held_queue, walk):
    def delete_slowly(route):
        answer = route.fetch()
        for still in late_stills:
            still.continue_()
        tab.page.wait_for_timeout(500)  # time for a page that still asks after the job to be refused
        route.fulfill(response=answer)

    tab, late_stills = open_tab(), []
    tab.page.route("**/frames/1", lambda route: late_stills.append(route), times=1)  # of the filmstrip
    start_job(tab, walk)
    tab.page.route("**/*keep_links*", delete_slowly)
    tab.press("New clip")
    tab.upload(BOTTLE)
    expect(tab["#track"]).to_be_visible()
    expect(tab["#notice span"]).to_be_empty()


def test_a_phone_shows_the_progress_under_a_portrait_clip(open_tab, held_queue, tmp_path):
    tab = open_tab(phone=True)
    start_job(tab, write_clip(tmp_path / "tall.mp4", [np.zeros((320, 180, 3), np.uint8)] * 4))
    tab["#stop"].hover()  # which waits until it listens
    tab.page.evaluate("scrollTo(0, 0)")
    is_on_top = """element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const found = (down) => document.elementFromPoint(x + width / 2, y + down * height);
        return element.contains(found(0.1)) && element.contains(found(0.9));
    }"""
    assert all(tab[part].evaluate(is_on_top) for part in ("#job-ring", "#job-stage", "#job-left", "#stop"))
    tab.press("Stop")
    expect(tab["#track"]).to_be_visible()


def test_a_waiting_job_shows_its_place_survives_a_reload_and_stops(open_tab, server):
    tab = open_tab()
    tab.upload(PEDESTRIANS)
    tab.draw(WALKER)
    for _ in range(7):
        tab.press("Add a box")
    tab["#options summary"].click()
    tab.press("Best")
    running, waiting = Visitor(server), Visitor(server)
    for other in (running, waiting):
        other.upload(BOTTLE)
        other.submit(**LONG).raise_for_status()
    tab["#track"].click()
    expect(tab["#job-stage"]).to_have_text("2 jobs ahead of you")

    tab.page.reload()
    expect(tab["#job-stage"]).to_contain_text("ahead of you")
    for other in (waiting, running):
        other.delete(other.project)
    expect(tab["#glimpse .box"].first).to_be_visible()
    expect(tab["#job-left"]).to_contain_text("left")
    tab.press("Stop")
    expect(tab["#notice"]).to_contain_text("Stopped")
    expect(tab["#targets .card"]).to_have_count(8)
    assert not list(server.data.glob("projects/*/scratch"))


def test_a_page_that_was_offline_finds_its_result(open_tab, walk):
    tab = open_tab(phone=True)
    tab.upload(walk)
    tab.draw(WALKER)
    tab.page.route(
        "**/job", lambda route: route.abort() if route.request.method == "GET" else route.fallback()
    )
    with tab.page.expect_event("requestfailed"):
        tab["#track"].click()
    tab.page.unroute("**/job")
    expect(tab["#tracks .label"]).to_have_text(["person"])
    tab.page.reload()
    expect(tab["#tracks .label"]).to_have_text(["person"])
    tab.forgive("ERR_FAILED")


def test_a_visitor_has_one_job_at_a_time_and_a_stopped_one_loses_nothing(visitor):
    visitor.upload(PEDESTRIANS)
    visitor.run(targets=[drawn(WALKER)], stop=5)
    before, first = visitor.download("tracks.csv").text, visitor.project
    visitor.submit(**LONG)
    visitor.upload(PEDESTRIANS)
    assert visitor.submit(**LONG).status_code == 429
    visitor.project = first
    visitor.wait("tracking")
    visitor.delete(f"{first}/job")
    assert visitor.job()["state"] == "stopped"
    assert visitor.download("tracks.csv").text == before


def test_a_crash_ends_that_job_alone(server, visitor, walk):
    def busiest():
        spent = {worker: sum(worker.cpu_times()[:2]) for worker in server.workers() if worker.nice() < 19}
        time.sleep(1)
        return max(spent, key=lambda worker: sum(worker.cpu_times()[:2]) - spent[worker])

    other = Visitor(server)
    other.upload(walk)
    visitor.upload(PEDESTRIANS)
    visitor.submit(**LONG)
    visitor.wait("tracking")
    worker = busiest()
    other.submit(targets=[drawn(WALKER)])
    worker.kill()
    assert "crashed" in visitor.wait()["error"]
    assert other.wait()["state"] == "done"


def test_a_job_that_runs_far_slower_than_expected_is_ended(monkeypatch, tmp_path):
    monkeypatch.setattr("webapp.jobs.expected_passes", lambda *_: [0.1, 0.1])
    project = Project.create(tmp_path)
    shutil.copy(PEDESTRIANS, project.clip_path("a.mp4"))
    with closing(Pool(1, os.getpid, patience=600)) as pool:
        job = Job(pool, project, "someone", Track(**LONG), Limits(job_seconds=1))
        until(lambda: not job.active)
    assert "less effort" in str(job.error)


def process_id(_send):
    return os.getpid()


def hang(send):
    send("begun")
    time.sleep(3600)


def chatter(send):
    while True:
        send("busy")
        time.sleep(0.01)


def stop_once_begun(report):
    if report:
        raise StoppedError("stopped")


def test_a_worker_that_hangs_is_replaced():
    # A worker imports this module to prepare, and not within a task's three seconds.
    with closing(Pool(1, partial(process_id, None), patience=3)) as pool:
        first = pool.submit(process_id).result()
        with pytest.raises(StoppedError):
            pool.submit(chatter, stop_once_begun).result()
        with pytest.raises(StoppedError):
            pool.submit(hang, stop_once_begun).result()
        second = pool.submit(process_id).result()
        with pytest.raises(WorkerError, match="no progress"):
            pool.submit(hang).result()
        assert len({first, second, pool.submit(process_id).result()}) == 3
