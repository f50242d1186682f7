"""Masks, on composed clips whose true masks are known."""

import json
from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tracker
from tests.clips import BOTTLE, FLASK, write_clip
from tests.composed import paste, road, van
from tracker.boxes import Box
from tracker.cli import app
from tracker.files import MODELS
from tracker.masks import Mask
from tracker.network import sam
from tracker.results import Keyframe, Observation, Origin, State, Target, Track
from tracker.segmentation.overlaps import apart
from tracker.segmentation.soft import SoftMask

FRAMES = 13


def iou(first, second):
    return (first & second).sum() / (first | second).sum()


def pixels(sprite, x, bottom):
    white = np.zeros_like(road())
    paste(white, np.dstack([np.full_like(sprite[..., :3], 255), sprite[..., 3]]), x, bottom)
    return white[..., 0] > 127


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """A van drives in front of a red one. Gives the clip, and each van's visible pixels on each frame."""
    red = van()[:, ::-1] * np.array([0.25, 0.25, 0.9, 1])
    images, truth = [], []
    for number in range(FRAMES):
        image, x = road().copy(), 130 + 9 * number
        paste(image, red, 380, 270)
        paste(image, van(), x, 320)
        front = pixels(van(), x, 320)
        images.append(image)
        truth.append((front, pixels(red, 380, 270) & ~front))
    return write_clip(tmp_path_factory.mktemp("masks") / "vans.mp4", images), truth


@pytest.fixture(scope="module")
def tracked(scene):
    clip, truth = scene
    return tracker.track(clip, targets=[Mask.of(one).box for one in truth[0]], classes="none")


def with_tracks(result, *tracks):
    return replace(result, record=replace(result.record, tracks=tracks))


def test_masks_keep_to_their_own_objects_when_those_touch(scene, tracked):
    for frame, truths in enumerate(scene[1]):
        front, back = (tracked.mask(track_id, frame) for track_id in (1, 2))
        assert iou(front, truths[0]) > 0.8 and iou(back, truths[1]) > 0.8
        assert not (front & back).any()


def test_masks_cost_nothing_until_asked_for_and_are_made_once(tracked, tmp_path, monkeypatch):
    assert all(seen.mask is None for track in tracked.tracks for _, seen in track)
    saved = tracked.segmented().save(tmp_path / "masks.json")
    monkeypatch.delattr(sam, "encode")
    tracked.render(tmp_path / "outline.mp4", "outline")
    loaded = tracker.load(saved, tracked.clip.path)
    loaded.render(tmp_path / "spotlight.mp4", "spotlight")
    assert (
        loaded.renamed(1, "van").segmented().tracks[0].observations
        == tracked.segmented().tracks[0].observations
    )
    assert saved.stat().st_size < 2000 * 2 * FRAMES


def test_a_hidden_target_has_no_mask_and_is_outlined_again_when_it_is_back(scene, tracked):
    track = tracked.tracks[0]
    seen = [replace(one, state=State.OCCLUDED) if frame in (5, 6) else one for frame, one in track]
    result = with_tracks(tracked, replace(track, observations=tuple(seen)))
    assert [frame for frame in range(FRAMES) if not result.mask(1, frame).any()] == [5, 6]
    assert iou(result.mask(1, 7), scene[1][7][0]) > 0.8


@pytest.mark.parametrize("origin", [Origin.FOUND, Origin.DRAWN])
def test_a_found_track_and_one_drawn_on_the_last_frame_are_outlined(scene, tracked, origin):
    boxes = [Mask.of(front).box for front, _ in scene[1]]
    seen = tuple(Observation(box, State.TRACKED, 1.0) for box in boxes)
    result = with_tracks(tracked, Track(1, Target((Keyframe(FRAMES - 1, boxes[-1]),)), 0, seen, origin))
    assert min(iou(result.mask(1, frame), front) for frame, (front, _) in enumerate(scene[1])) > 0.8


def test_a_box_that_swells_is_brought_back_by_the_mask(scene, tracked):
    track, truth = tracked.tracks[0], Mask.of(scene[1][-1][0]).box
    swollen = [replace(seen, box=seen.box.grown(1 + frame / 15)) for frame, seen in track]
    assert swollen[-1].box.iou(truth) < 0.45
    result = with_tracks(tracked, replace(track, observations=tuple(swollen))).segmented()
    assert result.tracks[0].at(FRAMES - 1).box.iou(truth) > 0.75
    assert result.tracks[0].at(0).box == track.at(0).box


def test_an_edit_makes_only_the_masks_that_are_missing(tracked):
    before = tracked.segmented()
    after = before.deleted(2).added(before.tracks[1].target.keyframes[0].box).segmented()
    for frame in range(FRAMES):
        assert iou(after.mask(1, frame), before.mask(1, frame)) > 0.95
        assert iou(after.mask(3, frame), before.mask(2, frame)) > 0.85
        assert not (after.mask(1, frame) & after.mask(3, frame)).any()


def test_a_click_selects_an_object_and_more_clicks_add_or_take_away(scene):
    clip, (front, back) = scene[0], scene[1][-1]

    def selected(*points):
        return tracker.select(clip, *points, frame=FRAMES - 1).mask.in_frame(640, 400)

    assert iou(selected((210, 260)), front) > 0.7
    both = selected((210, 260), (420, 200))
    assert both[260, 210] and both[200, 420]
    one = selected((420, 200), tracker.Click(210, 260, False))
    assert iou(one, back) > 0.5 and iou(one, front) < 0.1


@pytest.mark.parametrize(
    "points", [[], [(700, 10)], [(1, 2, 3)], [(float("nan"), 2)], [tracker.Click(5, 5, False)], [(5, 5)] * 33]
)
def test_bad_points_get_a_clear_error(scene, points):
    with pytest.raises(tracker.OptionError, match="point"):
        tracker.select(scene[0], *points)


def test_the_command_follows_a_point_and_writes_masks_and_a_cut_out(tmp_path):
    clip = tmp_path / "bottle.mp4"
    clip.write_bytes(BOTTLE.read_bytes())
    words = ["track", str(clip), "--point", "360,280 - 100,100@2", "--stop", "6", "--classes", "none"]
    data = ["--data", str(tmp_path / "a.masks.zip"), "--data", str(tmp_path / "a.json")]
    assert not app([*words, *data], standalone_mode=False)
    with ZipFile(tmp_path / "a.masks.zip") as archive:
        assert archive.namelist() == [f"0000{frame}.png" for frame in range(6)]
        ids = cv2.imdecode(np.frombuffer(archive.read("00000.png"), np.uint8), cv2.IMREAD_UNCHANGED)
    assert set(np.unique(ids)) == {0, 1} and Mask.of(ids == 1).box.iou(FLASK) > 0.7
    assert (tracker.load(tmp_path / "a.json").mask(1, 0) == ids).all()
    assert json.loads((tmp_path / "a.json").read_text())["version"] == 2
    assert not app(["edit", str(tmp_path / "a.json"), str(clip), "--look", "cutout"], standalone_mode=False)
    assert (tmp_path / "bottle-tracked.webm").exists()


def test_a_part_is_cut_out_of_its_whole_however_sure_that_is():
    whole = SoftMask(Box(0, 0, 20, 40), np.full((40, 20), 8, np.float32))
    part = SoftMask(Box(5, 2, 8, 8), np.ones((8, 8), np.float32))
    assert [mask.bits().sum() for mask in apart([whole, part])] == [800 - 64, 64]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 6), arrays(np.int8, (5, 6), elements=st.integers(-2, 2))), max_size=4)
)
def test_every_claimed_pixel_goes_to_exactly_one_mask(claims):
    soft = [SoftMask(Box(left, 1, 6, 5), logits.astype(np.float32)) for left, logits in claims]
    claimed = sum((mask.decided().in_frame(12, 7) for mask in soft), np.zeros((7, 12))) > 0
    assert (sum((mask.in_frame(12, 7) for mask in apart(soft)), np.zeros((7, 12))) == claimed).all()


def test_the_models_keep_to_their_limit():
    sizes = [path.stat().st_size for path in MODELS.iterdir()]
    assert sum(sizes) < 90e6 and max(sizes) < 50e6
