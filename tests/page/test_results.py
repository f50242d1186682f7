"""What can be done with a result: change it, download it and load it again."""

import io
import json
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.page_driver import drawn
from tests.clips import WALKER
from tests.page.tab import MARKUP, box_in, detail_of_walker
from tracker import Box, open_clip


@pytest.fixture
def tracked(tab, walk):
    tab.upload(walk)
    tab.draw(WALKER)
    tab.track()
    return tab


def test_a_track_is_renamed_relabelled_and_redrawn(tracked):
    tab = tracked
    lanes = tab["#lanes"].bounding_box()
    tab["#lanes"].click(position={"x": lanes["width"] * 10.5 / 16, "y": 8})
    expect(tab["#frame"]).to_have_value("10")
    assert 1.0 <= tab["#player"].evaluate("video => video.currentTime") < 1.1

    tab["#tracks .head"].click()
    tab["#tracks [aria-label=Name]"].fill(MARKUP)
    tab.revise(lambda: tab.press("Rename"))
    expect(tab["#tracks strong"]).to_have_text(MARKUP)

    tab["#tracks [aria-label=Label]"].fill("=runner")
    tab["#tracks [aria-label='From frame']"].fill("12")
    tab.revise(lambda: tab.press("Relabel"))
    expect(tab["#events li"]).to_have_text([f"0:01.2{MARKUP} is now =runner"])
    tab.press("0:01.2")
    expect(tab["#frame"]).to_have_value("12")

    van = Box(648, 42, 76, 58)
    tab.press("Redraw the box")
    for frame in (15, 2):
        tab.go_to(frame)
        tab.draw(van)
    tab.revise(lambda: tab.press("Track again"))
    rows = tab.rows()
    assert min(box_in(rows[frame]).iou(van) for frame in (2, 15)) > 0.8
    assert box_in(rows[0]).iou(WALKER) > 0.8
    assert [row["label"] for row in rows[11:13]] == ["person", "'=runner"]
    assert {row["name"] for row in rows} == {MARKUP}


def test_looks_and_downloads_need_no_more_tracking(tracked, walk):
    tab = tracked
    tab.remake(lambda: tab.press("Spotlight"))
    assert open_clip(tab.download("Download")[0]).image(5).mean() < 0.7 * open_clip(walk).image(5).mean()
    rows = tab.rows()  # with the boxes fitted to the masks
    tab.remake(lambda: tab.press("Trails"))
    assert tab.rows() == rows

    beginnings = {"GIF": b"GIF89a", "JSON": b'{"format"', "MOT": b"1,1,", "CVAT": b"<?xml"}
    for name, beginning in beginnings.items():
        assert tab.download(name)[0].read_bytes().startswith(beginning)
    for name in ("COCO", "YOLO"):
        with ZipFile(tab.download(name)[0]) as archive:
            assert sum(entry.endswith(".jpg") for entry in archive.namelist()) == 16


def test_a_saved_result_opens_again_and_its_blur_is_checked_before_a_download(tab, visitor, walk):
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER, name="Ada")])
    saved = visitor.download("tracks.json").json()
    for seen in saved["result"]["tracks"][0]["observations"][8:12]:
        seen.update(box=None, state="lost", mask=None)

    def choose(content):
        tab["#result-file"].set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})

    tab.upload(walk)
    choose(b"[]")
    tab.expect_refusal("a.json is not a saved result")
    tab.remake(lambda: choose(json.dumps(saved).encode()))
    expect(tab["#tracks .head"]).to_have_text("Adaperson · seen for 1.2 s")
    expect(tab["#lanes .lost"]).to_have_count(1)
    tab.remake(lambda: tab.press("Blur"))
    tab.press("Download")
    expect(tab["#doubt-words"]).to_contain_text("Ada was lost, on frames 8")
    expect(tab["#frame"]).to_have_value("9")
    sign = Box(400, 170, 70, 70)
    tab.revise(lambda: tab.draw(sign))
    expect(tab["#tracked .cover"]).to_be_visible()

    def detail(clip):
        return np.abs(np.diff(open_clip(clip).image(9)[180:230, 410:460].astype(int), axis=1)).mean()

    assert detail(tab.download("Download now")[0]) < 0.4 * detail(walk)


def test_the_zips_and_the_table_are_blurred_as_the_video_is(visitor, walk):
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER, name="Ada")], stop=2, look={"name": "blur"})
    for name in ("coco", "yolo"):
        visitor.run("export", format=name)
        with ZipFile(io.BytesIO(visitor.download(f"tracks.{name}.zip").content)) as archive:
            jpeg = archive.read(min(entry for entry in archive.namelist() if entry.endswith(".jpg")))
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert detail_of_walker(image) < 0.4 * detail_of_walker(open_clip(walk).image(0))
    assert "Ada" not in visitor.download("tracks.csv").text
    visitor.run("restyle", look={"name": "boxes"})
    assert "Ada" in visitor.download("tracks.csv").text
