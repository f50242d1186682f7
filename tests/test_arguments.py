"""A wrong type in any public call gets one line that names the argument."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import tracker
from tests.clips import PEDESTRIANS, WALKER, street
from tracker import Keyframe, Target
from tracker.arguments import checked
from tracker.covers import Cover
from tracker.gauges import Gauges

VERSION_1 = Path(__file__).parent / "data/result-version-1.json"
NONSENSE = [object(), b"bytes", [[None]], {1: 2}, 1j]


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Every public function and method, with a right value for each argument that it cannot do without."""
    result, live = tracker.load(VERSION_1, PEDESTRIANS), tracker.create()
    live.init(street(), (10, 10, 40, 40))
    comparison = tracker.Comparison(PEDESTRIANS, {"hybrid": result}, {"hybrid": 1})
    public = [getattr(tracker, name) for name in tracker.__all__]
    public = [one for one in public if not isinstance(one, type)] + [
        getattr(owner, name)
        for owner in (result, live, comparison)
        for name, member in inspect.getmembers(type(owner))
        if inspect.isfunction(member) and not name.startswith("_")
    ]
    right = {
        "clip": PEDESTRIANS, "path": tmp_path_factory.mktemp("calls") / "out.mp4", "box": WALKER, "frame": 0,
        "track_id": 1, "name": "Ann", "label": "guide", "class_set": tracker.ClassSet("x", {}), "paths": {},
        "keyframes": {}, "cover": Cover(WALKER, 0, 1), "gauges": Gauges(),
        "result": result, "clips": [PEDESTRIANS], "out_dir": tmp_path_factory.mktemp("batch"),
    }  # fmt: skip
    return public, right


def test_no_public_call_lets_nonsense_through_to_a_bare_error(calls):
    public, right = calls
    for call in public:
        parameters = [p for p in inspect.signature(call).parameters.values() if p.kind is not p.VAR_KEYWORD]
        named = [one for one in parameters if one.kind is not one.VAR_POSITIONAL]
        needed = {one.name: right[one.name] for one in named if one.default is one.empty}
        for parameter in parameters:
            for value in NONSENSE:
                with pytest.raises(tracker.TrackerError) as refusal:
                    call(**needed | {parameter.name: value}) if parameter in named else call(value)
                assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tracker.track(None), "clip must be a path, a frame or a list of frames; got None"),
        (lambda: tracker.track(PEDESTRIANS, start=None), "start must be a whole number; got None"),
        (lambda: tracker.track(PEDESTRIANS, settings="cells=4"), "settings must be a dict or None"),
        (lambda: tracker.track(PEDESTRIANS, on_progress=True), "on_progress must be a function or None"),
        (
            lambda: tracker.track(PEDESTRIANS, targets=3),
            r"targets must be a list \(each item a Target or a box",
        ),
        (lambda: tracker.track(PEDESTRIANS, targets=[Target([(0, WALKER)])]), "each item a Keyframe"),
        (lambda: tracker.track(PEDESTRIANS, targets=[Target([Keyframe(0, WALKER)], 7)]), "name must be text"),
        (lambda: tracker.track(PEDESTRIANS, boxes=[WALKER]), "unexpected keyword argument 'boxes'"),
        (lambda: tracker.compare(PEDESTRIANS, WALKER, methods="hybrid"), "methods must be a list"),
        (lambda: tracker.compare(PEDESTRIANS, WALKER, method="hybrid"), "takes methods"),
        (lambda: tracker.classes_from_pictures({"Rex": "rex.png"}), "paths must be a dict"),
    ],
)
def test_the_error_names_the_argument_and_is_still_a_type_error(call, message):
    with pytest.raises(tracker.OptionError, match=message) as refusal:
        call()
    assert isinstance(refusal.value, TypeError)


def test_a_bad_box_or_frame_keeps_its_own_error():
    with pytest.raises(tracker.BoxError):
        tracker.track(PEDESTRIANS, box=5)
    with pytest.raises(tracker.ClipError, match="one array; got a tuple"):
        tracker.create().init((True, street()), WALKER)


def test_numpys_values_pass_and_each_of_many_arguments_is_checked():
    @checked
    def call(*counts: int, share: float = 0, flag: bool = False, **names: str) -> int:
        return sum(counts)

    assert call(np.int64(2), 3, share=np.float32(0.5), flag=np.True_, first=np.str_("Ann")) == 5
    with pytest.raises(tracker.ArgumentTypeError, match="counts must be a whole number"):
        call(1, 1.5)
    with pytest.raises(tracker.ArgumentTypeError, match="second must be text"):
        call(first="Ann", second=2)
