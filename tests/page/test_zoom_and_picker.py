"""Zooming in to draw on small things, and choosing among the classes."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.clips import write_clip
from tracker import Box
from tracker.recognition.class_sets import EVERYDAY
from webapp.class_groups import GROUPS

SMALL = Box(300, 250, 12, 16)


def test_a_small_box_is_drawn_exactly_on_a_zoomed_and_moved_picture(tab, walk):
    tab.upload(walk)
    x, y = tab.on_screen(*SMALL.centre)
    if tab.phone:
        tab.touch([(x - 10, y)], [(x - 10, y), (x + 10, y)], [(x - 60, y), (x + 60, y)])
    else:
        tab.page.mouse.move(x, y)
        for _ in range(4):
            tab.page.mouse.wheel(0, -200)
    expect(tab["#zoom-level"]).to_contain_text("6" if tab.phone else "5")
    assert tab.on_screen(*SMALL.centre) == pytest.approx((x, y), abs=5)

    tab.press("Drag to move the picture")
    before = tab.on_screen(*SMALL.centre)
    tab.drag((x, y), (x + 40, y - 30))
    assert tab.on_screen(*SMALL.centre) == pytest.approx((before[0] + 40, before[1] - 30), abs=1)
    expect(tab["#targets .card"]).to_have_count(0)
    tab.press("Drag to move the picture")
    tab.draw(SMALL)
    assert tab.numbers() == pytest.approx(SMALL, abs=0.6)
    tab.expect_no_overflow()
    tab.press("Show the whole picture")
    assert tab["#picture"].bounding_box() == pytest.approx(tab["#screen"].bounding_box(), abs=0.1)


def test_the_keys_zoom_to_a_large_clips_own_pixels(open_tab, tmp_path):
    tab = open_tab()
    tab.upload(write_clip(tmp_path / "large.mp4", [np.zeros((800, 1600, 3), np.uint8)] * 2))
    for key in "+++" + "d" * 9 + "w" * 9:
        tab.page.keyboard.press(key)
    expect(tab["#picture"]).to_have_js_property("naturalWidth", 1600)
    tab.press("Add a box")
    assert tab.numbers().centre == pytest.approx((1600 - 800 / 1.5**3, 400 / 1.5**3), abs=1)
    tab.page.keyboard.press("0")
    expect(tab["#zoom-out"]).to_be_hidden()


def test_each_everyday_class_is_in_one_group():
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(EVERYDAY.kinds)


def test_classes_are_searched_for_ticked_by_group_and_removed(open_tab, walk):
    tab = open_tab(phone=True)
    tab.upload(walk)
    tab["#options summary"].click()
    tab["#classes"].select_option("some")
    tab.press("Cancel")
    expect(tab["#classes"]).to_have_value("everyday")

    tab["#classes"].select_option("some")
    tab["#picker-search"].fill("couch")
    expect(tab["#picker-groups .chips button:visible"]).to_have_text(["sofa"])
    tab["#picker-search"].press("Enter")
    tab["#picker-groups [aria-label=People] .all"].tap()
    tab.press("Use 3 classes")
    tab.press("Remove face")
    expect(tab["#options-now"]).to_contain_text("sofa, person")
    tab.expect_no_overflow()
