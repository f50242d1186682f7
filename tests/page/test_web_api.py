"""`/track`, through gradio_client."""

import csv
import re
from pathlib import Path
from threading import Event

import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError

import tracker
from benchmarks.page_driver import api_client, until
from tests.clips import BOTTLE, WALKER, mean_iou
from tests.odd_clips import BOXES, ODD
from tests.page.tab import WALKER_ON_15, box_in
from tests.page.test_jobs import LONG
from tracker import load, open_clip

MANUAL = Path(__file__).parents[2] / "docs/hosting.md"


@pytest.fixture
def client(server, tmp_path):
    with api_client(server, tmp_path) as one:
        yield one


def test_the_documented_example_works(server, walk, monkeypatch):
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    names = {}
    exec(example.replace("http://127.0.0.1:7860", server.url).replace("clip.mp4", str(walk)), names)
    names["client"].close()
    assert len(open_clip(names["video"])) == 16
    last = list(csv.DictReader(Path(names["data"]).read_text().splitlines()))[-1]
    assert last["label"] == "person"
    assert box_in(last).iou(WALKER_ON_15) > 0.5


@pytest.mark.parametrize("odd", ODD, ids=lambda odd: odd.name)
def test_a_clip_as_people_bring_it(client, tmp_path, odd):
    clip = handle_file(odd.write(tmp_path))
    video, data = client.predict(clip, box=list(BOXES[0]), classes="none", data="json", api_name="/track")
    assert mean_iou(load(data).tracks[0].observations, [BOXES[n] for n in odd.kept]) > 0.85
    returned = open_clip(video)
    assert (returned.width, returned.height) == pytest.approx((320, 240), abs=2)  # H.264's sides are even
    assert len(returned) == len(odd.kept)


def test_track_takes_several_targets_a_range_and_a_typed_box(client, server, walk):
    before = set(server.data.glob("projects/*"))
    options = {"box": "(252, 218, 34, 90)", "targets": [[650, 42, 76, 58]], "stop": 6, "data": "json"}
    _, data = client.predict(handle_file(walk), **options, api_name="/track")
    assert [len(track.observations) for track in load(data).tracks] == [6, 6]
    assert set(server.data.glob("projects/*")) <= before
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/track"]


def submit_long_call(client):
    targets = [target["keyframes"][0]["box"] for target in LONG["targets"]]
    return client.submit(handle_file(BOTTLE), targets=targets, effort="best", api_name="/track")


def test_a_look_takes_its_options(client, walk):
    call = {"box": WALKER, "stop": 2, "data": "json", "api_name": "/track"}
    _, data = client.predict(handle_file(walk), look="blur", cover="solid", part="face", **call)
    style = tracker.load(data).record.style
    assert (style.look, style.cover, style.part) == ("blur", "solid", "face")
    assert client.predict(handle_file(walk), look="cutout", **call)[0].endswith(".webm")


def stored(server):
    return {*server.data.glob("projects/*"), *server.data.glob("transfers/*/video.mp4")}


def expect_no_video_once_ended(server, before):
    until(lambda: set(server.data.glob("projects/*")) <= before)
    assert stored(server) <= before


def test_a_call_that_is_cancelled_ends_its_job(client, server):
    before = stored(server)
    call = submit_long_call(client)
    # Not `next(call)`: it sleeps while it holds the lock that outputs arrive under, and can starve them.
    until(call.outputs)
    call.cancel()
    expect_no_video_once_ended(server, before)


def test_a_call_that_is_cancelled_during_its_upload_ends_its_job(client, server, monkeypatch):
    def join_late(*call):
        cancelled.wait()
        event = join(*call)
        until(lambda: set(server.data.glob("projects/*")) - before)
        joined.set()
        return event

    before, cancelled, joined, join = stored(server), Event(), Event(), client.send_data
    monkeypatch.setattr(client, "send_data", join_late)
    submit_long_call(client).cancel()
    cancelled.set()
    until(joined.is_set)
    expect_no_video_once_ended(server, before)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"box": "1,2,3"}, "four numbers"),
        ({"box": [9000, 0, 5, 5]}, "outside"),
        ({"box": WALKER, "frame": 99}, "frame 99"),
        ({"look": "boxes", "aspect": "1:1"}, "aspect goes with the look crop"),
        ({"targets": 7}, "list of boxes"),
        ({"method": "os"}, "choose from"),
        ({"classes": str(BOTTLE.parent)}, "unknown class"),
        ({"data": "../clip.mp4"}, "choose from"),
    ],
)
def test_a_mistake_is_named(client, walk, options, words):
    with pytest.raises(AppError, match=words):
        client.predict(handle_file(walk), **options, api_name="/track")


@pytest.mark.parametrize("meta", [{}, {"meta": {"_type": "gradio.FileData"}}])
def test_a_call_cannot_name_a_path_on_the_server(server, visitor, walk, meta):
    visitor.upload(walk)
    another = server.data / "transfers/../projects" / visitor.project[-32:] / "clip.mp4"
    assert another.exists()
    for path in (BOTTLE, another):
        call = {"data": [{"path": str(path), **meta}], "fn_index": 0, "session_hash": "test"}
        assert "upload" in visitor.post("/gradio_api/queue/join", json=call).json()["detail"]
        assert visitor.get(f"/gradio_api/file={path}").status_code == 403
