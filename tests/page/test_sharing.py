"""Shared links: what they hold, how they are listed, and each way to delete them."""

import json
import re
import shutil
import time

import av
import pytest
from playwright.sync_api import expect

from benchmarks.page_driver import Visitor, drawn
from tests.clips import WALKER
from tests.page.tab import MARKUP, WALKER_ON_15, box_in, detail_of_walker
from tracker import open_clip
from webapp.stored.projects import remove

SHARED_FILES = ("video.mp4", "tracks.csv", "tracks.json", "tracks.txt", "tracks.xml")


def make_link(visitor, clip, **request):
    visitor.upload(clip)
    visitor.run(**{"targets": [drawn(WALKER)], "stop": 2, **request})
    return visitor.post(f"{visitor.project}/links").raise_for_status().json()


def all_that_is_shared(visitor, link_id):
    addresses = [f"/shared/{link_id}", *(f"/shared/{link_id}/{name}" for name in SHARED_FILES)]
    return b"".join(visitor.get(address).raise_for_status().content for address in addresses)


def test_a_link_plays_in_another_browser_until_it_is_deleted(tab, open_tab, server, walk, tmp_path):
    before = set(server.data.glob("links/*"))
    tab.upload(shutil.copy(walk, tmp_path / f"{MARKUP}.mp4"))
    expect(tab["#clip-name"]).to_have_text(f"{MARKUP}.mp4")
    tab.draw(WALKER)
    tab["#targets .name"].fill(MARKUP)
    tab.track()
    assert set(server.data.glob("links/*")) == before
    link = tab.share()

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

    tab.share()
    tab.press("Done")
    project = server.data / "projects" / tab.project_id()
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
    content = all_that_is_shared(stranger, link)
    assert b"SECRET" not in content
    assert visitor.project[-32:].encode() not in content
    assert "<img" not in stranger.get(f"/shared/{link}").text.split("<main")[1]
    for name in ("clip.mp4", "tracks.coco.zip", "summary.json", "link.json", "..%2Ffacts.json"):
        assert stranger.get(f"/shared/{link}/{name}").status_code == 404
    assert stranger.get(f"/api/projects/{link}/frames/0").status_code == 404
    assert stranger.get("/api/links").json() == []
    assert stranger.delete(f"/api/links/{link}").status_code == 404

    shared = open_clip(server.data / "links" / link / "video.mp4")
    assert detail_of_walker(shared.image(0)) < 0.4 * detail_of_walker(open_clip(walk).image(0))


def test_a_link_lasts_a_week(server, visitor, walk):
    link = make_link(visitor, walk)
    assert link["expires"] == pytest.approx(time.time() + 7 * 86_400, abs=3600)
    (server.data / "links" / link["id"] / "link.json").write_text(json.dumps(link | {"expires": time.time()}))
    assert "has expired" in visitor.get(f"/shared/{link['id']}").text
    assert visitor.get(f"/shared/{link['id']}/video.mp4").status_code == 404


def test_a_link_made_under_blur_names_only_the_target_that_is_left_clear(visitor, walk):
    targets = [drawn(WALKER, name="Ada Hidden"), drawn((650, 42, 76, 58), name="Plain van")]
    link = make_link(visitor, walk, targets=targets, look={"name": "blur", "focus": 2})
    visitor.edit("relabel", id=1, label="runner", start=1, stop=2)  # an event, whose caption has the name
    assert "update its video" in visitor.post(f"{visitor.project}/links").json()["detail"]
    visitor.run("render")
    for link_id in (link["id"], visitor.post(f"{visitor.project}/links").json()["id"]):
        content = all_that_is_shared(visitor, link_id)
        assert b"Ada Hidden" not in content
        assert b"Plain van" in content
    assert "Ada Hidden" in visitor.download("tracks.json").text


def test_a_link_holds_no_thumbnail_of_what_a_crop_leaves_out(visitor, walk):
    link = make_link(visitor, walk, look={"name": "crop"})
    assert "fingerprint" in visitor.download("tracks.json").text
    assert b"fingerprint" not in all_that_is_shared(visitor, link["id"])


def test_the_link_just_made_comes_first_and_a_double_click_deletes_one(open_tab, walk, tmp_path):
    def track_and_share(tab, name):
        tab.upload(shutil.copy(walk, tmp_path / name))
        tab.draw(WALKER)
        tab.track()
        link = tab.share()
        tab.press("Done")
        return link

    tab = open_tab()
    first = track_and_share(tab, "a.mp4")
    track_and_share(open_tab(beside=tab), "b.mp4")
    assert tab.share() == first
    expect(tab["#share-dialog strong"]).to_have_text(["a.mp4", "b.mp4"])

    tab.press("Done")
    tab.press("New clip")
    bins, methods = "#my-links [aria-label='Delete the link']", []
    tab.page.on("request", lambda request: methods.append(request.method))
    tab.double_click(
        f"{bins} >> nth=0", between=lambda: (expect(tab[bins]).to_have_count(1), tab[bins].hover())
    )
    tab.press("Back to your clip")
    assert tab.share() == first
    assert methods.count("DELETE") == 1


def test_deleting_an_upload_that_has_expired_still_deletes_its_links(server, visitor, walk):
    link = make_link(visitor, walk)
    remove(server.data / "projects" / visitor.project[-32:])  # as a sweep does
    visitor.delete(visitor.project).raise_for_status()
    assert visitor.get(f"/shared/{link['id']}").status_code == 404


def test_only_its_own_key_deletes_a_link_and_only_when_confirmed(server, visitor, walk):
    link, other = make_link(visitor, walk), make_link(visitor, walk)
    stranger, address = Visitor(server), f"/shared/{link['id']}"
    assert link["delete_key"].encode() not in all_that_is_shared(stranger, link["id"])
    for key in ("", "é", link["id"], other["delete_key"]):
        assert stranger.post(address, params={"delete": key}).status_code == 404
    assert "Delete the link" in stranger.get(address, params={"delete": link["delete_key"]}).text
    assert "is deleted" in stranger.post(address, params={"delete": link["delete_key"]}).text
    assert [one["id"] for one in visitor.get("/api/links").json()] == [other["id"]]


def test_a_damaged_link_gets_a_page_in_words(server, visitor, walk):
    link = make_link(visitor, walk)["id"]
    assert "<video" in visitor.get(f"/shared/{link}/", follow_redirects=True).text
    (server.data / "links" / link / "link.json").write_text("{")
    for ending in ("", "/", f"/{link}", f"/{link[:-3]}", f"/{link}).", f"/{link}/x", f"/{link}/x/y"):
        answer = visitor.get(f"/shared{ending}")
        assert answer.status_code == 404
        assert re.search("<h1>(This link|There is no)", answer.text)
        style = re.search(r'href="([^"]*base.css)"', answer.text)[1]
        assert visitor.get(answer.url.join(style)).is_success
    assert visitor.get("/api/links").json() == []
