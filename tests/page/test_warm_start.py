"""What spares a visitor the wait: the examples' kept results, and workers that warm up in the background."""

import os
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.page_driver import Visitor, until
from webapp.errors import StoppedError, WorkerError
from webapp.examples import EXAMPLES, FOLDER
from webapp.job_requests import Look
from webapp.settings import Settings
from webapp.stored.example_results import ExampleResults, keep_if_example
from webapp.stored.projects import SUMMARY, Project
from webapp.workers import Pool


def test_an_example_plays_in_one_click_and_then_from_its_kept_result_without_edits(visitor, open_tab):
    first, second = open_tab(), open_tab()
    expect(first[".example"]).to_have_count(len(EXAMPLES))
    first.remake(first["[data-example=cockatoo]"].click)
    first["#tracks .head"].click()
    first["#tracks [aria-label=Name]"].fill("Private")
    first.revise(lambda: first.press("Rename"))

    second.remake(second["[data-example=cockatoo]"].click)
    second.expect_playing("#player")
    expect(second["#made-earlier"]).to_contain_text("made this result earlier")
    expect(second["#tracks strong"]).to_have_text("Polly")
    assert visitor.get(f"/api/projects/{second.project_id()}/job").json() is None
    second.remake(lambda: second.press("Crop"))
    expect(second["#made-earlier"]).to_be_hidden()

    assert visitor.open_example("cockatoo")["made_earlier"]
    assert visitor.download("summary.json").json()["look"]["name"] == "outline"


def test_an_example_with_a_visitors_own_classes_is_not_kept(server, visitor):
    visitor.open_example("bottle")
    picture = next((FOLDER / "own-classes/flask").iterdir())
    secret = {"label": "secret", "pictures": [visitor.attach(picture.name, picture.read_bytes())]}
    visitor.put(f"{visitor.project}/classes", json={"classes": [secret]}).raise_for_status()
    assert visitor.run(**EXAMPLES["bottle"].request.model_dump())["state"] == "done"
    assert Visitor(server).open_example("bottle")["result"] is None


def test_only_the_examples_own_request_is_kept_and_only_while_the_limits_stay(tmp_path):
    def opened(**limits):
        project = Project.create(tmp_path / "projects")
        ExampleResults(Settings(data=tmp_path, **limits)).supply("bunny", project)
        return project

    def run(request):
        with (project := opened()).replacing("result") as folder:
            (folder / SUMMARY).write_text("{}")
        keep_if_example(project, request)

    run(EXAMPLES["bunny"].request.model_copy(update={"look": Look(name="blur")}))
    assert not opened().latest("result")
    run(EXAMPLES["bunny"].request)
    assert opened().latest("result")
    assert not opened(result_lines=480).latest("result")


def prepare_once(folder):
    """Only the first worker gets ready."""
    try:
        (folder / "first").mkdir()
    except FileExistsError:
        time.sleep(3600)


def hang(send):
    send("begun")
    time.sleep(3600)


def process_id(_send):
    return os.getpid()


def test_the_task_after_a_stop_does_not_wait_for_a_new_worker(tmp_path):
    def watch(report):
        if report:  # the first worker has the task, and will have to be killed
            pool.add_standby(os.getpid)
            raise StoppedError("stopped")

    with closing(Pool(1, partial(prepare_once, tmp_path), patience=600)) as pool:
        first = pool.submit(process_id).result()
        assert isinstance(pool.submit(hang, watch).exception(), StoppedError)
        assert pool.submit(process_id).result(timeout=120) != first


def test_a_worker_that_dies_while_idle_costs_no_task():
    with closing(Pool(1, os.getpid, patience=600)) as pool:
        first = psutil.Process(pool.submit(process_id).result())
        first.kill()
        until(lambda: first.status() == psutil.STATUS_ZOMBIE and first.num_threads() == 1)
        assert pool.submit(process_id).result(timeout=120) != first.pid


def test_a_worker_that_cannot_prepare_fails_its_task():
    with closing(Pool(1, partial(os._exit, 1), patience=600)) as pool, pytest.raises(WorkerError):
        pool.submit(process_id).result(timeout=120)
