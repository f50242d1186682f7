"""The crop's camera: where it points, and how it moves."""

from dataclasses import replace

import numpy as np
import pytest

import tracker
from tests.made_records import made_track
from tests.painted import record_of
from tests.two_targets import two_targets
from tracker import Box
from tracker.output.framing import views
from tracker.results import Origin

HD = (1920, 1080)
FRAME = Box(0, 0, *HD)


def walker(x, y=500):
    return Box(x, y, 100, 240)


def filmed(*paths, ratio=9 / 16, rate=25):
    tracks = (made_track(number, boxes) for number, boxes in enumerate(paths, 1))
    return views(record_of(*tracks, size=HD, rate=rate), None, ratio)


def pans(shots):
    """Each frame's move, in views."""
    return np.diff([view.centre[0] for view in shots]) / shots[0].w


def stroll(rate=25):
    """Stands for 3 seconds, walks for 3, and stands for 3."""
    return [walker(x) for x in np.interp(np.arange(9 * rate) / rate, [3, 6], [400, 1300])]


def test_it_zooms_in_and_holds_still_for_small_moves():
    boxes = [walker(800 + 10 * np.sin(n / 5) + n % 3, 500 + 6 * np.cos(n / 7)) for n in range(150)]
    shots = filmed(boxes)
    assert np.ptp(shots, axis=0).max() < 0.01
    assert 0.5 < 240 / shots[0].h < 0.7 and shots[0].distance(walker(800)) < 10


def test_it_eases_in_and_out_and_leads_the_motion():
    shots, speed = filmed(stroll()), pans(filmed(stroll()))
    assert np.abs([*speed[:40], *speed[-40:]]).max() < 1e-4
    assert np.abs(np.diff(speed)).max() < speed.max() / 5
    assert shots[110].centre[0] > stroll()[110].centre[0] + 0.05 * shots[110].w
    assert min(box.share_inside(view) for box, view in zip(stroll(), shots, strict=True)) > 0.999


def test_it_moves_alike_at_any_frame_rate():
    slow, fast = (filmed(stroll(rate), rate=rate) for rate in (10, 60))
    assert np.abs(np.subtract(slow, fast[::6])).max() < 5


@pytest.mark.parametrize("gap", [0, 20], ids=["cut", "re-detection"])
def test_it_jumps_to_a_far_place(gap):
    moves = np.abs(pans(filmed([walker(200)] * 50 + [None] * gap + [walker(1500)] * 50)))
    assert np.flatnonzero(moves > 1e-4).tolist() == [49 + gap]


def test_a_box_that_swells_for_a_moment_is_no_cut():
    shots = filmed([walker(800)] * 50 + [Box(800, 500, 700, 500)] * 2 + [walker(800)] * 50)
    assert np.abs(np.diff(shots, axis=0)).max() < 0.1 * shots[0].h


def test_it_glides_to_a_near_place_and_keeps_up_with_a_fast_target():
    assert np.abs(pans(filmed([walker(800)] * 50 + [None] * 40 + [walker(950)] * 50))).max() < 0.05
    assert pans(filmed([walker(300 + 140 * n) for n in range(10)], rate=10)).min() > 0.1


@pytest.mark.parametrize("seed", range(12))
def test_it_never_loses_the_target_or_leaves_the_frame(seed):
    random = np.random.default_rng(seed)
    count, ratio = random.choice([1, 2, 7, 200]), random.choice([9 / 16, 1, 16 / 9, 4])
    centres = (random.normal(0, 60, (count, 2)).cumsum(0) + random.uniform(0, HD)).clip(0, HD)
    sides = random.uniform(10, 900, 2) * random.uniform(0.7, 1.3, (count, 2))
    boxes = [Box.from_centre(*row).clipped(*HD) for row in np.hstack([centres, sides])]
    for box, view in zip(boxes, filmed(boxes, ratio=ratio), strict=True):
        assert view.share_inside(FRAME) == pytest.approx(1) and view.w / view.h == pytest.approx(ratio)
        assert box.grown(0.6).intersection(view).area


def test_a_few_targets_are_framed_together_if_they_fit():
    first, second = walker(500), walker(1300)
    together, apart = (filmed([first] * 9, [second] * 9, ratio=ratio)[4] for ratio in (16 / 9, 9 / 16))
    assert (first.share_inside(together), second.share_inside(together)) == (1, 1)
    assert (first.share_inside(apart), second.share_inside(apart)) == (1, 0)


def test_a_drawn_target_outranks_a_found_one():
    found = replace(made_track(1, [walker(200)] * 40), origin=Origin.FOUND)
    view = views(record_of(found, made_track(2, [walker(1600)] * 9), size=HD), None, 9 / 16)[4]
    assert walker(1600).share_inside(view) == 1


def test_in_a_crowd_it_follows_the_one_that_shows_most():
    view = filmed(*([walker(200 * n)] * 9 for n in range(5)), [walker(1600)] * 40)[4]
    assert walker(1600).share_inside(view) == 1


@pytest.mark.parametrize(
    ("aspect", "size"),
    [("9:16", (240, 426)), ("9x16", (240, 426)), ("0.56", (238, 426)), ("1:1", (240, 240))],
)
def test_the_video_has_the_aspect(tmp_path, aspect, size):
    clip = tracker.open_clip(two_targets(tmp_path).render(tmp_path / "out.mp4", "crop", aspect=aspect))
    assert (clip.width, clip.height) == pytest.approx(size, abs=1)
