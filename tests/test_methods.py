"""What every method in the registry must do."""

import numpy as np
import pytest

import tracker
from tests.clips import PEDESTRIANS, WALKER, gliding, mean_iou, street
from tests.odd_clips import BOXES, ODD
from tracker import Box, State
from tracker.features.crops import crop, grey
from tracker.methods.registry import EFFORTS, METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)
START = Box(130, 90, 44, 52)


def run(method, images, box, classes="none"):
    live, images = tracker.create(method, classes=classes), iter(images)
    return [live.init(next(images), box), *map(live.update, images)]


@pytest.mark.parametrize("effort", EFFORTS)
def test_it_follows_and_names_a_real_walker(method, effort):
    result = tracker.track(PEDESTRIANS, WALKER, method=method, classes="basic", effort=effort, stop=16)
    track = result.tracks[0]
    assert track.at(15).box.iou(Box(339, 196, 34, 86)) > 0.5
    assert {seen.label for seen in track.observations} == {"person"}


@pytest.mark.parametrize("classes", ["voc", "basic", "hands", "none", "dog,car"])
def test_it_works_with_every_class_set(method, classes):
    boxes = [START.moved(2 * n, 0) for n in range(8)]
    seen = run(method, gliding(boxes), START, classes)
    assert mean_iou(seen, boxes) > 0.7
    assert seen[0].label == "unknown"
    assert (seen[-1].label == "unknown") == (classes == "none")


@pytest.mark.parametrize(
    "box",
    [
        (174, 142, -44, -52),
        (150, 60, 3, 40),
        (40, 100, 200, 4),
        (130.25, 90.75, 44.5, 51.5),
        (-20, 30, 80, 70),
        (0, 0, 320, 240),
    ],
    ids=["backwards", "3 pixels wide", "50 to 1", "fractional", "partly outside", "whole frame"],
)
def test_an_awkward_box_moves_with_the_picture(method, box):
    seen = run(method, (crop(street(), Box(-n, 0, 320, 240), (320, 240)) for n in range(12)), box, "voc")
    expected = Box.read(box).clipped(320, 240).moved(11, 0).clipped(320, 240)
    assert seen[-1].state is State.TRACKED
    assert seen[-1].box.distance(expected) < max(6, 0.1 * max(expected[2:]))
    assert 0.4 < seen[-1].box.area / expected.area < 2.5


def test_a_typed_box_is_read_as_meant(method):
    images = list(gliding([START, START.moved(3, 0)]))
    assert run(method, images, " [130, 90 44, 52] ") == run(method, images, START)


@pytest.mark.parametrize(("box", "cause"), [((130, 90, 0, 52), "empty"), ((130, np.nan, 44, 52), "finite")])
def test_a_box_with_no_area_or_with_nan_is_refused(method, box, cause):
    with pytest.raises(tracker.BoxError, match=cause):
        run(method, [street()], box)
    with pytest.raises(tracker.BoxError, match=cause):
        tracker.track(PEDESTRIANS, box, method=method)


@pytest.mark.parametrize("level", [0, 200], ids=["black", "flat"])
def test_a_textureless_target(method, level):
    boxes = [START.moved(3 * n, n) for n in range(15)]
    assert mean_iou(run(method, gliding(boxes, np.full((50, 50, 3), level, np.uint8)), START), boxes) > 0.6


def test_a_box_drawn_one_frame_late(method):
    boxes = [START.moved(4 * n, 0) for n in range(15)]
    assert mean_iou(run(method, gliding(boxes), boxes[1]), boxes) > 0.65


@pytest.mark.parametrize("slip", [0, 1], ids=["its own frame", "the frame after"])
def test_a_box_drawn_after_seeking_in_a_variable_rate_clip(method, slip, tmp_path):
    odd = next(odd for odd in ODD if odd.name == "variable-rate.mp4")
    boxes = [BOXES[n] for n in odd.kept]
    result = tracker.track(odd.write(tmp_path), boxes[12], frame=12 + slip, method=method, classes="none")
    assert mean_iou(result.tracks[0].observations, boxes) > (0.5 if slip else 0.75)


def test_black_frames_lose_the_target_until_it_returns(method):
    images = (
        list(gliding([START] * 5)) + [np.zeros_like(street())] * 36 + list(gliding([START.moved(9, 4)] * 8))
    )
    seen = run(method, images, START)
    assert State.TRACKED not in {one.state for one in seen[5:41]}
    assert (seen[5].state, seen[40].state, seen[40].box) == (State.OCCLUDED, State.LOST, None)
    assert seen[-1].state is State.TRACKED
    assert seen[-1].box.iou(START.moved(9, 4)) > 0.7


def test_a_clip_that_is_black_throughout_keeps_its_box_in_place(method):
    seen = run(method, [np.zeros_like(street())] * 6, START, "voc")
    assert all(one.box is None or one.box.distance(START) < START.side for one in seen)


@pytest.mark.parametrize(("dx", "dy"), [(9, 0), (-9, 0), (0, 8), (0, -8)])
def test_a_target_that_leaves_is_not_tracked(method, dx, dy):
    boxes = [START.moved(dx * n, dy * n) for n in range(32)]
    seen = run(method, gliding(boxes), START)
    assert mean_iou(seen[:10], boxes[:10]) > 0.65
    assert State.TRACKED not in {one.state for one in seen[-5:]}


@pytest.mark.parametrize(
    "convert",
    [
        grey,
        lambda x: grey(x)[..., None],
        lambda x: np.dstack([x, x[..., 0]]),
        np.asfortranarray,
        lambda x: x[..., ::-1],
    ],
    ids=["grey", "one channel", "BGRA", "column-major", "strided"],
)
def test_update_takes_arrays_as_they_come(method, convert):
    boxes = [START.moved(3 * n, 0) for n in range(8)]
    assert mean_iou(run(method, map(convert, gliding(boxes)), START), boxes) > 0.7


def test_update_does_not_rely_on_a_buffer_that_the_caller_reuses(method):
    boxes, buffer = [START.moved(3 * n, 0) for n in range(8)], street().copy()
    reused = (np.copyto(buffer, image) or buffer for image in gliding(boxes))
    assert run(method, reused, START) == run(method, gliding(boxes), START)


def test_update_names_what_is_wrong_with_a_frame(method):
    live = tracker.create(method)
    with pytest.raises(tracker.OptionError, match="init"):
        live.update(street())
    live.init(street(), START)
    with pytest.raises(tracker.BoxError):
        live.init(street()[:50], START)  # which must leave it as it was
    for frame, cause in ((street()[:100], "320 x 100"), (street() / 255, "uint8"), (None, "None")):
        with pytest.raises(tracker.ClipError, match=cause):
            live.update(frame)
    assert live.update(street()).state is State.TRACKED
