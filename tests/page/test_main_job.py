"""From a clip to a result, in each of the ways that the first screen offers."""

import re

import pytest
from playwright.sync_api import expect

from tests.clips import WALKER
from tests.page.tab import WALKER_ON_15, box_in
from tracker import open_clip
from tracker.methods.registry import METHODS
from webapp.examples import EXAMPLES


def test_a_drawn_box_comes_back_followed_and_named(tab, walk):
    tab.expect_no_overflow()
    tab.upload(walk)
    tab.draw(WALKER)
    tab.track(masks=True)

    tab.expect_playing("#player")
    tab.expect_no_overflow()
    expect(tab["#tracks .label"]).to_have_text(["person"])
    last = tab.rows()[-1]
    assert (last["frame"], last["label"]) == ("15", "person")
    assert box_in(last).iou(WALKER_ON_15) > 0.5
    video, name = tab.download("Download")
    assert name == "walk-tracked.mp4"
    expect(tab["#looks [aria-pressed=true]"]).to_have_text("Outline")
    left, top, right, bottom = map(round, box_in(last).corners)
    blue, _, red = open_clip(video).image(15)[top:bottom, left:right].astype(int).T
    assert (red - blue > 60).mean() > 0.05  # the yellow outline, on a grey road


def test_with_no_box_it_finds_the_chosen_class_itself(tab, walk):
    tab.upload(walk)
    tab["#options summary"].click()
    tab["#classes"].select_option("some")
    tab.press("person")
    tab.press("Use 1 class")
    tab.track()

    tab.expect_playing("#player")
    last = [row for row in tab.rows() if row["frame"] == "15" and row["x"]]
    walker = max(last, key=lambda row: box_in(row).iou(WALKER_ON_15))
    assert len(last) >= 3
    assert box_in(walker).iou(WALKER_ON_15) > 0.5
    assert walker["label"] == "person"


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_opens_and_is_within_the_limits(visitor, name):
    opened = visitor.post(f"/api/examples/{name}").raise_for_status().json()
    visitor.project = f"/api/projects/{opened['id']}"
    assert bool(opened["own_classes"]) == (EXAMPLES[name].request.classes == "own")
    assert visitor.submit(**EXAMPLES[name].request.model_dump()).is_success
    assert visitor.wait("tracking")["error"] is None


def test_a_recording_from_the_camera_is_tracked(tab):
    tab.press("Record")
    tab.press("Start recording")
    expect(tab["#shutter"]).to_have_text(re.compile(r"0:(0[1-9]|[1-5])"))
    tab["#shutter"].click()
    tab.expect_frame(0)
    expect(tab["#clip-name"]).to_contain_text("recording.")
    tab.press("Add a box")
    tab.track()
    expect(tab["#tracks .card"]).to_have_count(1)


def test_methods_are_compared_side_by_side(tab, walk):
    tab.upload(walk)
    tab.draw(WALKER)
    tab["#options summary"].click()
    expect(tab["#method option"]).to_have_text([name.capitalize() for name in METHODS])
    tab["#to"].fill("0.6")
    tab.press("Compare methods")

    expect(tab["#speeds dd"]).to_have_text([re.compile(r"\d+ frames a second")] * len(METHODS))
    tab.expect_playing("#compare-video")
    assert tab["#compare-video"].evaluate("v => v.videoWidth / v.videoHeight") == pytest.approx(
        len(METHODS) * 4 / 3
    )


def test_a_file_that_is_no_video_is_refused_and_the_open_clip_stays(tab, walk):
    tab.upload(walk)
    tab.draw(WALKER)
    tab.press("New clip")
    tab["#clip-file"].set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"milk, eggs"})
    tab.expect_refusal("notes.mp4 is not a video")
    tab.press("Dismiss")
    tab.press("Back to your clip")
    assert tab.numbers().iou(WALKER) > 0.8
