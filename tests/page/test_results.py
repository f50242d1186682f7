"""What can be done with a result: change it, download it, load it again, share it and delete it."""

import json
import shutil
import time
from zipfile import ZipFile

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.page_driver import Visitor, drawn
from tests.clips import WALKER
from tests.page.tab import WALKER_ON_15, box_in
from tracker import Box, open_clip

MARKUP = "<img src=x onerror=alert(1)> ${6*7} {{7*7}}"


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
    tab.remake(lambda: tab.press("Rename"))
    expect(tab["#tracks strong"]).to_have_text(MARKUP)

    tab["#tracks [aria-label=Label]"].fill("=runner")
    tab["#tracks [aria-label='From frame']"].fill("12")
    tab.remake(lambda: tab.press("Relabel"))
    expect(tab["#events li"]).to_have_text([f"0:01.2{MARKUP} is now =runner"])
    tab.press("0:01.2")
    expect(tab["#frame"]).to_have_value("12")

    van = Box(648, 42, 76, 58)
    tab.press("Redraw the box")
    tab.go_to(15)
    tab.draw(van)
    tab.remake(lambda: tab.press("Track again"))
    rows = tab.rows()
    assert box_in(rows[15]).iou(van) > 0.8
    assert box_in(rows[0]).iou(WALKER) > 0.8
    assert [row["label"] for row in rows[11:13]] == ["person", "'=runner"]
    assert {row["name"] for row in rows} == {MARKUP}
    tab.press("Targets")
    expect(tab["#targets .note"]).to_have_text("Drawn at 0:00.0, 0:01.5")


def test_looks_and_downloads_need_no_more_tracking(tracked, walk):
    tab = tracked
    rows = tab.rows()
    tab.remake(lambda: tab.press("Spotlight"))
    assert open_clip(tab.download("Download")[0]).image(5).mean() < 0.7 * open_clip(walk).image(5).mean()
    assert tab.rows() == rows

    beginnings = {"GIF": b"GIF89a", "JSON": b'{"format"', "MOT": b"1,1,", "CVAT": b"<?xml"}
    for name, beginning in beginnings.items():
        assert tab.download(name)[0].read_bytes().startswith(beginning)
    for name in ("COCO", "YOLO"):
        with ZipFile(tab.download(name)[0]) as archive:
            assert sum(entry.endswith(".jpg") for entry in archive.namelist()) == 16


def test_a_saved_result_opens_again_and_blur_shows_where_it_was_lost(tab, visitor, walk):
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER, name="Ada")])
    saved = visitor.download("tracks.json").json()
    for seen in saved["result"]["tracks"][0]["observations"][8:12]:
        seen.update(box=None, state="lost")

    def choose(content):
        tab["#result-file"].set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})

    tab.upload(walk)
    choose(b"[]")
    tab.expect_refusal("a.json is not a saved result")
    tab.remake(lambda: choose(json.dumps(saved).encode()))
    expect(tab["#tracks .head"]).to_have_text("Adaperson · seen for 1.2 s")
    expect(tab["#lanes .lost"]).to_have_count(1)
    tab.remake(lambda: tab.press("Blur"))
    expect(tab["#warnings"]).to_contain_text("Ada was lost")
    tab.press("8–11")  # noqa: RUF001
    expect(tab["#frame"]).to_have_value("8")


def test_a_link_plays_in_another_browser_until_it_is_deleted(tab, open_tab, server, walk, tmp_path):
    before = set(server.data.glob("links/*"))
    tab.upload(shutil.copy(walk, tmp_path / f"{MARKUP}.mp4"))
    expect(tab["#clip-name"]).to_have_text(f"{MARKUP}.mp4")
    tab.draw(WALKER)
    tab["#targets .name"].fill(MARKUP)
    tab.track()
    assert set(server.data.glob("links/*")) == before
    tab.press("Share")
    link = tab["#share-dialog a"].get_attribute("href")

    stranger = open_tab(link, phone=tab.phone)
    stranger.expect_playing("video")
    stranger.expect_no_overflow()
    expect(stranger[".labels li"]).to_have_text([f"{MARKUP} · person"])
    expect(stranger[".note"]).to_contain_text("expires on")
    assert box_in(stranger.rows()[-1]).iou(WALKER_ON_15) > 0.5
    assert stranger.page.context.cookies() == []

    tab.press("Delete the link")
    expect(tab["#share-dialog"]).to_be_hidden()
    assert Visitor(server).get(link).status_code == 404

    tab.press("Share")
    expect(tab["#share-dialog"]).to_be_visible()
    tab.press("Done")
    project = server.data / "projects" / tab["#player"].get_attribute("src").split("/")[2]
    tab.press("Delete")
    assert project.exists()
    tab.press("Delete it all")
    expect(tab["#start"]).to_be_visible()
    assert not project.exists()
    assert set(server.data.glob("links/*")) == before


def test_a_link_holds_nothing_else_of_the_job(server, visitor, walk, tmp_path):
    private = tmp_path / "SECRET holiday.mp4"
    with av.open(walk) as source, av.open(private, "w") as output:
        output.metadata["title"] = "SECRET place"
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = stream
            output.mux(packet)
    visitor.upload(private)
    visitor.run(targets=[drawn(WALKER)], look={"name": "blur"})
    visitor.run("export", format="coco")
    link = visitor.post(f"{visitor.project}/links").json()["id"]
    assert visitor.post(f"{visitor.project}/links").json()["id"] == link

    stranger = Visitor(server)
    files = ["video.mp4", "tracks.csv", "tracks.json", "tracks.txt", "tracks.xml"]
    for address in [f"/shared/{link}", *(f"/shared/{link}/{name}" for name in files)]:
        content = stranger.get(address).raise_for_status().content
        assert b"SECRET" not in content
        assert visitor.project[-32:].encode() not in content
    assert "<img" not in stranger.get(f"/shared/{link}").text.split("<main")[1]
    for name in ("clip.mp4", "tracks.coco.zip", "summary.json", "link.json", "..%2Ffacts.json"):
        assert stranger.get(f"/shared/{link}/{name}").status_code == 404
    assert stranger.get(f"/api/projects/{link}/frames/0").status_code == 404
    assert stranger.get("/api/links").json() == []
    assert stranger.delete(f"/api/links/{link}").status_code == 404

    def detail(clip):
        return np.abs(np.diff(open_clip(clip).image(0)[218:308, 252:286].astype(int), axis=1)).mean()

    assert detail(server.data / "links" / link / "video.mp4") < 0.4 * detail(walk)


def test_a_link_lasts_a_week(server, visitor, walk):
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER)], stop=2)
    link = visitor.post(f"{visitor.project}/links").json()
    assert link["expires"] == pytest.approx(time.time() + 7 * 86_400, abs=3600)
    (server.data / "links" / link["id"] / "link.json").write_text(json.dumps(link | {"expires": time.time()}))
    assert "has expired" in visitor.get(f"/shared/{link['id']}").text
    assert visitor.get(f"/shared/{link['id']}/video.mp4").status_code == 404
