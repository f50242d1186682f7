"""Boxes, frames, ranges and classes, before tracking."""

from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.clips import WALKER, write_clip
from tests.odd_clips import ODD
from tests.page.tab import WALKER_ON_15, box_in
from tracker import Box, load_classes, open_clip


def test_boxes_are_drawn_moved_resized_typed_and_deleted(tab, walk):
    def near(*box):
        return pytest.approx(box, abs=2.5)  # a phone's pixel is two of the clip's

    tab.upload(walk)
    tab.drag(tab.on_screen(400, 400), tab.on_screen(200, 250))  # backwards
    assert tab.numbers() == near(200, 250, 200, 150)
    tag, (x1, y1), (x2, y2) = tab[".drawn .tag"].bounding_box(), tab.on_screen(0, 0), tab.on_screen(60, 40)
    x, y = tag["x"] + 20, tag["y"] + 8
    tab.drag((x, y), (x + x2 - x1, y + y2 - y1))
    assert tab.numbers() == near(260, 290, 200, 150)
    tab.drag(tab.on_screen(460, 440), tab.on_screen(520, 500))
    assert tab.numbers() == near(260, 290, 260, 210)

    tab["#overlay .selected"].focus()
    for key in ("Shift+ArrowRight", "Shift+ArrowUp", "Alt+Shift+ArrowLeft"):
        tab.page.keyboard.press(key)
    assert tab.numbers() == near(270, 280, 250, 210)
    tab.page.get_by_label("Width", exact=True).fill("5000")
    tab.page.keyboard.press("Enter")
    assert tab.numbers() == near(270, 280, 768 - 270, 210)

    tab.press("Add a box")
    expect(tab["#overlay .drawn"]).to_have_count(2)
    tab.page.keyboard.press("Delete")
    expect(tab["#overlay .drawn"]).to_have_count(1)
    tab.press("Remove this target")
    expect(tab["#no-targets"]).to_be_visible()


def test_found_objects_are_offered_to_a_click(tab, walk):
    tab.upload(walk)
    tab.press("Find objects")
    expect(tab["#take-all"]).to_be_visible()
    tab.click_on(*WALKER.centre)
    expect(tab["#targets .card"]).to_have_count(1)
    assert tab.numbers().iou(WALKER) > 0.5
    tab["#take-all"].click()
    assert tab["#targets .card"].count() >= 3
    expect(tab[".offer"]).to_have_count(0)


def test_a_target_on_a_later_frame_is_tracked_both_ways_within_the_range(tab, walk):
    tab.upload(walk)
    strip, grip = tab["#timeline"].bounding_box(), tab["#range-start"].bounding_box()
    x, y = grip["x"] + 5, grip["y"] + 20
    tab.drag((x, y), (x + strip["width"] * 4 / 16, y))
    tab.expect_frame(4)
    tab["#range-start"].press("ArrowLeft")
    tab.expect_frame(3)
    tab.drag((strip["x"] + strip["width"] / 2, y), (strip["x"] + strip["width"] - 8, y))
    tab.expect_frame(15)
    tab.draw(WALKER_ON_15)
    tab.track()

    rows = tab.rows()
    assert [int(row["frame"]) for row in rows] == list(range(3, 16))
    assert box_in(rows[0]).distance(WALKER) < box_in(rows[0]).distance(WALKER_ON_15)


def test_a_long_clip_is_asked_for_a_range(open_tab, tmp_path):
    tab = open_tab()
    tab.upload(write_clip(tmp_path / "long.mp4", [np.zeros((32, 32, 3), np.uint8)] * 300, rate=1))
    expect(tab["#edit-warning"]).to_contain_text("At most 2 minutes")
    tab["#options summary"].click()
    expect(tab["#to"]).to_have_value("120")
    tab["#from"].fill("150")
    tab["#from"].blur()
    tab.expect_frame(150)
    assert 270 <= float(tab["#to"].input_value()) <= 271


@pytest.mark.parametrize(
    ("codec", "name"), [("libx265", "hevc.mov"), ("mpeg4", "old.avi"), ("libx264", "tv.ts")]
)
def test_scrubbing_gives_the_exact_frame_in_any_codec(visitor, tmp_path, codec, name):
    with av.open(tmp_path / name, "w") as output:
        stream = output.add_stream(codec, 25, {"g": "12", "bf": "2"}, width=240, height=32)
        for number in range(30):
            image = np.zeros((32, 240, 3), np.uint8)
            image[:, 8 * number : 8 * number + 8] = 255  # a bar whose place tells the frame
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image)))
        output.mux(stream.encode(None))
    visitor.upload(tmp_path / name).raise_for_status()
    for number in (29, 13, 0, 11, 12):
        jpeg = visitor.get(f"{visitor.project}/frames/{number}").content
        assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)[16].argmax() // 8 == number
    assert "no frame 30" in visitor.get(f"{visitor.project}/frames/30").json()["detail"]


def test_the_choosers_let_through_what_the_library_reads(open_tab, walk, tmp_path):
    tab = open_tab()
    offered = {ending.strip() for ending in tab["#clip-file"].get_attribute("accept").split(",")}
    assert {Path(odd.name).suffix.lower() for odd in ODD} | {".dv"} <= offered
    tab.upload(next(odd for odd in ODD if odd.name.endswith(".h264")).write(tmp_path))
    tab.go_to(7)

    picture = tmp_path / "classes/street/saved from the web.JFIF"
    picture.parent.mkdir(parents=True)
    picture.write_bytes(cv2.imencode(".jpg", open_clip(walk).image(0))[1].tobytes())
    tab["#options summary"].click()
    tab["#classes"].select_option("own")
    tab["#folder-files"].set_input_files(tmp_path / "classes")
    expect(tab["#class-rows img"]).to_have_count(1)
    tab.press("Use these pictures")
    expect(tab["#classes-kept"]).to_contain_text("street (1)")


def test_own_classes_name_a_target_and_can_be_saved_and_used_again(tab, walk):
    def picture(image, box):
        left, top, right, bottom = (round(edge) for edge in box.corners)
        content = cv2.imencode(".png", image[top:bottom, left:right])[1].tobytes()
        return {"name": f"{box.x}.png", "mimeType": "image/png", "buffer": content}

    clip = open_clip(walk)
    first, last = clip.image(0), clip.image(15)
    walkers = [picture(first, WALKER), picture(first, WALKER.grown(1.1)), picture(last, WALKER_ON_15)]
    vans = [picture(first, Box(650 + shift, 42, 76, 58)) for shift in (-3, 0, 3)]

    def open_dialog():
        tab.upload(walk)
        tab.draw(WALKER)
        tab["#options"].evaluate("details => details.open = true")
        tab["#classes"].select_option("own")

    open_dialog()
    tab.page.get_by_label("Class name").first.fill("行人 <b>")
    tab["#class-rows input[type=file]"].first.set_input_files(walkers)
    tab.page.get_by_label("Class name").last.fill("van")
    tab.press("Use these pictures")
    tab.expect_refusal("'van' has no pictures")
    tab["#class-rows input[type=file]"].last.set_input_files(vans)
    tab.press("Use these pictures")
    expect(tab["#classes-kept"]).to_contain_text("行人 <b> (3), van (3)")
    saved, _ = tab.download("Save as a file")
    assert list(load_classes(saved).pictures) == ["行人 <b>", "van"]

    tab.press("Close")
    tab.press("New clip")
    open_dialog()
    tab["#classes-file"].set_input_files(saved)
    expect(tab["#classes-kept"]).to_be_visible()
    tab.press("Close")
    tab.track()
    expect(tab["#tracks .label"]).to_have_text(["行人 <b>"])
