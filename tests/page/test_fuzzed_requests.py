"""Whatever a browser sends, it gets a result or a refusal in words. The `server` fixture checks the log."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.page_driver import Visitor, drawn
from tests.clips import write_clip
from tracker.styles import LOOKS

TEXT = st.text(st.characters(exclude_categories=()), max_size=90) | st.sampled_from(["/etc", "..", "\ud800"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=5,
)
FRAME, ID = st.integers(0, 6), st.integers(0, 2)
BOX = st.tuples(*[st.floats(-20, 70)] * 4)
POINT = st.tuples(*[st.floats(-20, 70)] * 2)
LINE = st.fixed_dictionaries({"name": TEXT, "start": POINT, "end": POINT})
LOOK = st.fixed_dictionaries({"name": st.sampled_from(LOOKS), "focus": st.none() | ID})
KEYFRAMES = st.lists(st.fixed_dictionaries({"frame": FRAME, "box": BOX}), min_size=1, max_size=2)
TARGETS = st.lists(st.fixed_dictionaries({"name": TEXT, "keyframes": KEYFRAMES}), min_size=1, max_size=2)
FIELDS = {
    "track": {
        "targets": TARGETS,
        "again": st.booleans(),
        "classes": st.sampled_from(["none", "own", "cat,dog"]),
        "look": LOOK,
    },
    "restyle": {"look": LOOK},
    "rename": {"id": ID, "name": TEXT},
    "relabel": {"id": ID, "label": TEXT, "start": FRAME, "stop": FRAME},
    "correct": {"id": ID, "keyframes": KEYFRAMES},
    "delete": {"ids": st.lists(ID, max_size=2)},
    "merge": {"ids": st.lists(ID, max_size=2)},
    "split": {"id": ID, "frame": FRAME},
    "trim": {"id": ID, "start": FRAME, "stop": FRAME},
    "cover": {"box": BOX, "start": FRAME, "stop": FRAME},
    "gauge": {
        "gauges": st.fixed_dictionaries({"lines": st.lists(LINE, max_size=2), "fps": st.none() | FRAME})
    },
    "undo": {},
    "render": {},
    "load": {"attachment": st.just("0" * 32)},
}
JOBS = ("track", "restyle", "correct", "load", "render")
REQUESTS = st.one_of(
    [st.fixed_dictionaries({"kind": st.just(kind), **rest}) for kind, rest in FIELDS.items()]
)


def places(value):
    """Each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoiled(value, data):
    copy = json.loads(json.dumps(value))
    container, key = data.draw(st.sampled_from(list(places(copy))))
    container[key] = data.draw(JUNK)
    return copy


@pytest.fixture(scope="module")
def fuzzer(server, tmp_path_factory):
    noise = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    with Visitor(server) as visitor:
        visitor.upload(write_clip(tmp_path_factory.mktemp("fuzz") / "noise.mp4", [noise] * 6))
        assert visitor.run(targets=[drawn((10, 10, 20, 20))])["state"] == "done"
        yield visitor


@pytest.fixture(scope="module")
def saved(fuzzer):
    return fuzzer.download("tracks.json").json()


def check(visitor, request):
    headers = {"content-type": "application/json"}
    route = "job" if request["kind"] in JOBS else "edits"
    answer = visitor.post(f"{visitor.project}/{route}", content=json.dumps(request), headers=headers)
    assert answer.status_code in (200, 400, 413)
    error = visitor.wait()["error"] if answer.is_success else answer.json()["detail"]
    assert error is None or not any(words in error for words in ("on the server", "crashed", "/projects/"))


@given(request=REQUESTS)
@settings(max_examples=100)
def test_requests_with_odd_values(fuzzer, request):
    check(fuzzer, request)


@given(request=REQUESTS, data=st.data())
@settings(max_examples=150)
def test_requests_with_a_part_replaced(fuzzer, request, data):
    check(fuzzer, spoiled(request, data))


@given(data=st.data())
@settings(max_examples=100)
def test_saved_results_with_a_part_replaced(fuzzer, saved, data):
    attachment = fuzzer.attach("saved.json", json.dumps(spoiled(saved, data)).encode())
    check(fuzzer, {"kind": "load", "attachment": attachment})
