"""The whole method, on made-up scenes whose true boxes are known."""

import cv2
import numpy as np
import pytest

from tracker.boxes import Box
from tracker.evaluation.one_pass import run_one_pass
from tracker.methods.recipe import Recipe
from tracker.results import State

VARIANTS = ("full", "cnt", "cnt-updated", "struck")


def texture(seed, width, height, blur):
    noise = np.random.default_rng(seed).uniform(0, 255, (height, width)).astype(np.float32)
    smooth = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), blur), None, 0, 255, cv2.NORM_MINMAX)
    return np.dstack([smooth.astype(np.uint8)] * 3)


GROUND, THING = texture(0, 320, 240, 3), texture(1, 64, 64, 4)


def scene(box, thing=THING):
    frame = GROUND.copy()
    if box:
        x, y, w, h = map(round, box)
        frame[y : y + h, x : x + w] = cv2.resize(thing, (w, h))
    return frame


def walk(count, w=40, h=50, growth=1.0):
    return [Box.from_centre(80 + 3 * n, 100 + n, w, h).grown(growth**n) for n in range(count)]


def follow(frames, box, effort="balanced", **settings):
    return run_one_pass(Recipe.choose("structured", "none", effort, settings), list(frames), box).causal


@pytest.mark.parametrize(
    "choice",
    [{"variant": name} for name in VARIANTS] + [{"effort": x} for x in ("fast", "best", "paper")],
    ids=str,
)
def test_it_follows_position_and_scale(choice):
    truth = walk(35, growth=1.01)
    seen = follow(map(scene, truth), truth[0], **choice)
    assert all(one.state is State.TRACKED for one in seen)
    assert min(one.box.iou(box) for one, box in zip(seen, truth, strict=True)) > 0.75
    assert seen[-1].box.side == pytest.approx(truth[-1].side, rel=0.1)


def test_the_box_follows_a_change_of_shape():
    truth = [Box.from_centre(120 + n, 120, 40 * 1.015**n, 60 / 1.01**n) for n in range(30)]
    frames = [scene(box) for box in truth]
    assert follow(frames, truth[0])[-1].box.iou(truth[-1]) > 0.8
    assert follow(frames, truth[0], aspect_sigma=0)[-1].box.iou(truth[-1]) < 0.6


def test_colours_hold_a_target_whose_pattern_keeps_changing():
    truth = walk(30)
    frames = [
        scene(box, texture(n + 1, 64, 64, 4) // 3 + np.uint8([0, 20, 160])) for n, box in enumerate(truth)
    ]
    seen = follow(frames, truth[0])
    assert all(one.state is State.TRACKED for one in seen)
    assert seen[-1].box.iou(truth[-1]) > 0.6


def test_a_seed_repeats_exactly_and_each_seed_and_variant_gives_its_own_run():
    truth = walk(6)
    frames = [scene(box) for box in truth]
    assert follow(frames, truth[0]) == follow(frames, truth[0])
    choices = [{"variant": name} for name in VARIANTS] + [{"seed": 1}, {"template_weight": 0}]
    assert len({follow(frames, truth[0], **choice)[-1].box for choice in choices}) == len(choices)


@pytest.mark.parametrize("gap", [np.zeros_like(GROUND), GROUND], ids=["black", "empty"])
@pytest.mark.parametrize("seen_for", [3, 20])
def test_it_admits_that_the_target_is_gone_and_finds_it_elsewhere(gap, seen_for):
    truth, back = walk(seen_for), Box(240, 160, 40, 50)
    seen = follow([*map(scene, truth), *[gap] * 10, *[scene(back)] * 35], truth[0])
    assert all(one.state is not State.TRACKED for one in seen[seen_for : seen_for + 10])
    assert seen[-1].state is State.TRACKED
    assert seen[-1].box.iou(back) > 0.7


@pytest.mark.parametrize(
    ("w", "h", "thing"),
    [(3, 40, THING), (150, 3, THING), (6, 6, THING), (40, 50, THING * 0), (40, 50, THING * 0 + 200)],
    ids=["thin", "wide", "tiny", "black", "flat"],
)
def test_it_follows_odd_targets(w, h, thing):
    truth = [Box(40 + 2 * n, 60 + n, w, h) for n in range(20)]
    last = follow([scene(box, thing) for box in truth], truth[0])[-1]
    assert last.state is State.TRACKED
    assert last.box.iou(truth[-1]) > 0.5


def test_a_featureless_clip_gives_no_confidence():
    seen = follow([np.zeros_like(GROUND)] * 4, Box(10, 10, 30, 30))
    assert [(one.state, one.confidence) for one in seen[1:]] == [(State.OCCLUDED, 0)] * 3


def test_the_smallest_settings_still_run():
    truth = walk(5)
    counts = ("particles", "refining_particles", "finalists", "filters", "background_samples")
    seen = follow(map(scene, truth), truth[0], **dict.fromkeys(counts, 1), cells=2, budget=2, revisits=0)
    assert np.isfinite([one.box for one in seen]).all()


def test_seeing_inside_gives_the_particles_and_the_filters_and_changes_nothing():
    truth = walk(4)
    frames = [scene(box) for box in truth]
    plain, opened = follow(frames, truth[0]), follow(frames, truth[0], inside=True)
    assert [one.box for one in plain] == [one.box for one in opened]
    assert plain[-1].inside is None
    inside = opened[-1].inside
    assert inside.points.shape == (200 + 2 * 40, 2)
    assert inside.points[-40:].mean(axis=0) == pytest.approx(truth[-1].centre, abs=3)
    assert inside.picture.shape == (49, 49, 3)  # 48 filters, in tiles of 7 pixels
    assert not np.array_equal(inside.picture, opened[1].inside.picture)
    assert set(inside.values) == {"svm", "template", "colour"}
