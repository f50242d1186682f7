"""Editing a result, undoing that, and all that tracking again and saving must keep."""

import io
import json
from dataclasses import replace
from zipfile import ZipFile

import av
import pytest
from playwright.sync_api import expect

import tracker
from benchmarks.page_driver import Visitor, drawn
from tests.clips import WALKER
from tests.page.tab import detail_of_walker
from tracker import Box, open_clip
from tracker.results import Keyframe, Observation, Origin, State, Target, Track
from webapp import job_requests
from webapp.allowance import expected_passes
from webapp.errors import LimitError
from webapp.examples import EXAMPLES, FOLDER
from webapp.settings import Limits
from webapp.stored import history
from webapp.stored.projects import STEP, Project
from webapp.stored.summary import Summary
from webapp.tasks import editing, reading
from webapp.tasks.making import carry_out

VAN = Box(648, 42, 76, 58)


def done(job):
    assert (job["state"], job["error"]) == ("done", None)


def spans(visitor):
    return {
        one["id"]: (one["start"], one["start"] + len(one["boxes"])) for one in visitor.summary()["tracks"]
    }


def project_of(clip, home):
    project = Project.create(home)
    project.clip_path(clip.name).write_bytes(clip.read_bytes())
    reading.examine(project, clip.name, 8192)
    return project


@pytest.fixture(scope="module")
def crowd(walk):
    """A hundred made-up tracks in a grid. Every tenth is hidden on frames 6 to 9."""

    def track(place):
        box = Box(20 + 73 * (place % 10), 20 + 55 * (place // 10), 40, 40)
        seen = [Observation(box, State.TRACKED, 0.9, "person", 0.9)] * 16
        if place % 10 == 0:
            seen[6:10] = [Observation(box, State.OCCLUDED, 0.1, "person", 0.9)] * 4
        return Track(place + 1, Target((Keyframe(0, box),)), 0, tuple(seen), Origin.FOUND)

    result = tracker.track(walk, WALKER, classes="none", effort="fast")
    return replace(result, record=replace(result.record, tracks=tuple(map(track, range(100)))))


def test_a_box_joins_found_tracks_and_tracking_again_keeps_every_edit(visitor, walk):
    options = {"classes": "person", "stop": 6, "effort": "fast"}
    visitor.upload(walk)
    done(visitor.run(**options))
    found = visitor.summary()["tracks"]
    done(visitor.run(targets=[drawn(VAN, name="Van")], again=True, **options))
    *kept, van = visitor.summary()["tracks"]
    assert (kept, van["name"]) == (found, "Van")

    first, second = (one["id"] for one in found[:2])
    visitor.edit("relabel", id=first, label="guide", start=0, stop=6).raise_for_status()
    visitor.edit("delete", ids=[second]).raise_for_status()
    visitor.edit("trim", id=van["id"], stop=4).raise_for_status()
    done(visitor.run(again=True, **options | {"stop": 8}))
    tracks = {one["id"]: one for one in visitor.summary()["tracks"]}
    assert tracks[first]["label"] == "guide"
    assert second not in tracks
    assert (spans(visitor)[first][1], spans(visitor)[van["id"]]) == (8, (0, 4))


def test_a_redraw_on_hands_keeps_the_users_label(visitor):
    visitor.upload(EXAMPLES["hands"].path)
    done(visitor.run(classes="hands", start=10, stop=16))
    hand = visitor.summary()["tracks"][0]
    visitor.edit("relabel", id=hand["id"], label="fist", start=10, stop=16).raise_for_status()
    done(visitor.run("correct", id=hand["id"], keyframes=[{"frame": 15, "box": hand["boxes"][-1]}]))
    assert {run["label"] for run in visitor.summary()["tracks"][0]["runs"]} == {"fist"}


def test_a_saved_result_reopens_with_its_look_settings_and_classes(server, visitor, tmp_path):
    example, classes = EXAMPLES["bottle"], tracker.load_classes(FOLDER / "own-classes")
    box = example.request.targets[0].keyframes[0].box
    result = tracker.track(example.path, box, classes=classes, stop=3, settings={"megapixels": 0.1})
    saved = result.styled("blur", cover="pixels", part="face").save(tmp_path / "saved.json")
    visitor.open_example("bottle")
    done(visitor.run("load", attachment=visitor.attach(saved.name, saved.read_bytes())))
    assert not (server.data / "projects" / visitor.project[-32:] / "example").exists()

    visitor.upload(example.path)
    done(visitor.run("load", attachment=visitor.attach(saved.name, saved.read_bytes())))
    assert list(visitor.get(visitor.project).json()["own_classes"]) == list(classes.pictures)
    done(visitor.run(again=True, classes=visitor.summary()["classes"], stop=4))
    again = visitor.download("tracks.json").json()["result"]
    assert [again["style"][name] for name in ("look", "cover", "part")] == ["blur", "pixels", "face"]
    assert again["settings"] == {"megapixels": "0.1"}
    assert visitor.summary()["tracks"][0]["label"] == "flask"


def test_undo_and_redo_walk_through_every_edit_and_one_video_is_kept(server, visitor, walk):
    visitor.upload(walk)
    done(visitor.run(targets=[drawn(WALKER)], stop=6))
    assert visitor.edit("undo").json()["detail"] == "there is nothing to undo"
    steps = [{1: (0, 6)}, {1: (0, 3), 2: (3, 6)}, {1: (0, 3), 2: (3, 5)}, {1: (0, 5)}, {}]
    visitor.edit("split", id=1, frame=3)
    visitor.edit("trim", id=2, stop=5)
    visitor.edit("merge", ids=[1, 2])
    assert visitor.edit("split", id=1, frame=0).status_code == 400
    visitor.edit("delete", ids=[1])
    for step in steps[:0:-1]:
        assert (spans(visitor), visitor.made()["formats"]) == (step, ["json"])
        visitor.edit("undo").raise_for_status()
    assert "mp4" in visitor.made()["formats"]

    visitor.edit("redo")
    done(visitor.run("render"))
    visitor.edit("redo").raise_for_status()
    assert spans(visitor) == steps[2]
    visitor.edit("rename", id=1, name="Ada")
    assert not visitor.made()["can_redo"]
    project = server.data / "projects" / visitor.project[-32:]
    assert (len(list(project.glob("result-*"))), len(list(project.glob("result-*/video.*")))) == (4, 1)


def test_the_oldest_steps_go_when_they_take_too_much_room(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 250)
    project = Project.create(tmp_path)
    for _ in range(6):
        with project.replacing("result") as folder:
            (folder / STEP[0]).write_bytes(bytes(100))
    assert len(project.history().done) == len(list(project.folder.glob("result-*"))) == 3


def test_blur_stores_a_thorough_pass_and_the_limit_on_tracks_uncovers_nobody(walk, tmp_path):
    project, limits = project_of(walk, tmp_path), Limits(found_targets=1)
    carry_out(project, job_requests.Track(classes="person", stop=2), limits, lambda _: None)
    assert not Summary.read(project.result).workload.is_thorough
    blur = job_requests.Restyle(kind="restyle", look=job_requests.Look(name="blur", cover="solid"))
    carry_out(project, blur, limits, lambda _: None)
    assert Summary.read(project.result).workload.is_thorough
    before, after = (open_clip(clip).image(0) for clip in (walk, project.result / "video.mp4"))
    people = [one.box for one in tracker.detect(walk, classes="person")]
    assert len(people) >= 3
    for x, y in (map(round, box.centre) for box in people):
        middle = slice(y - 15, y + 15), slice(x - 6, x + 6)
        assert after[middle].std(axis=(0, 1)).max() < 0.3 * before[middle].std(axis=(0, 1)).max()


def test_outlining_a_crowd_counts_towards_the_time_limit(crowd, walk, tmp_path):
    project, limits = project_of(walk, tmp_path), Limits(job_seconds=5)
    with project.replacing("result") as folder:
        editing.write_step(crowd, folder)

    def passes(name):
        return expected_passes(project, job_requests.Restyle(kind="restyle", look={"name": name}), limits)

    assert len(passes("trails")) == 1
    with pytest.raises(LimitError, match="would take about"):
        passes("outline")


def test_masks_are_made_once_and_stored(visitor, walk):
    visitor.upload(walk)
    done(visitor.run(targets=[drawn(WALKER)], stop=2))
    assert visitor.summary()["workload"]["without_mask"] == 2
    done(visitor.run("export", format="masks"))
    with ZipFile(io.BytesIO(visitor.download("tracks.masks.zip").content)) as archive:
        assert "00001.png" in archive.namelist()
    assert visitor.summary()["workload"]["without_mask"] == 0
    assert not visitor.made()["can_undo"]


def test_a_shared_cut_out_is_transparent_and_holds_nothing_of_the_background(server, visitor, walk):
    visitor.upload(walk)
    done(visitor.run(targets=[drawn(WALKER)], stop=2, look={"name": "cutout"}))
    refusal = visitor.submit("restyle", look={"name": "boxes", "aspect": "1:1"})
    assert "aspect goes with the look crop" in refusal.json()["detail"]
    link = visitor.post(f"{visitor.project}/links").json()["id"]

    stranger = Visitor(server)
    assert f'<video src="{link}/video.webm"' in stranger.get(f"/shared/{link}").text
    assert not {"fingerprint", "own_classes"} & set(
        stranger.get(f"/shared/{link}/tracks.json").json()["result"]
    )
    with av.open(io.BytesIO(stranger.get(f"/shared/{link}/video.webm").content)) as video:
        decoder = av.CodecContext.create("libvpx-vp9", "r")  # FFmpeg's own drops the alpha
        image = decoder.decode(next(video.demux(video=0)))[0].to_ndarray(format="rgba")
    x, y = map(round, WALKER.centre)
    assert visitor.summary()["workload"]["without_mask"] == 0
    assert image[y, x, 3] > 240
    assert image[:, 400:].max() < 8


def test_targets_are_left_clear_one_by_one(open_tab, walk):
    tab = open_tab()
    tab.upload(walk)
    tab.draw(WALKER)
    tab.draw(VAN)
    tab.track()
    tab.remake(lambda: tab.press("Blur"))
    tab.revise(tab["#tracks .hiding button"].first.click)
    expect(tab["#tracks .hiding"]).to_have_text(["Clear", "Hidden"])
    tab.remake(lambda: tab.press("Update the video"))
    assert json.loads(tab.download("JSON")[0].read_text())["result"]["style"]["clear"] == [1]
    video = tab.page.request.get(tab["#player"].evaluate("video => video.src")).body()
    with av.open(io.BytesIO(video)) as container:
        first = next(container.decode(video=0)).to_ndarray(format="bgr24")
    assert detail_of_walker(first) > 0.7 * detail_of_walker(open_clip(walk).image(0))


def test_a_crowd_is_checked_and_edited(tab, crowd, walk, tmp_path):
    tab.upload(walk)
    tab.remake(lambda: tab["#result-file"].set_input_files(crowd.save(tmp_path / "crowd.json")))
    cards = tab["#tracks .card"]
    tab.press("Check 10 doubtful stretches")
    tab.press("Next stretch")
    expect(tab["#doubt-words"]).to_contain_text("person 11 was taken to be hidden")
    expect(tab["#frame"]).to_have_value("7")
    tab.press("More edits")
    tab.revise(lambda: tab.press("Split here"))
    expect(cards).to_have_count(101)
    expect(tab["#tracked .box"]).to_have_count(100)
    tab.page.get_by_label("Merge with").select_option(index=1)
    tab.revise(lambda: tab.press("Merge"))
    expect(cards).to_have_count(100)

    tab.click_on(*crowd.record.track(55).at(7).box.centre)
    expect(tab["#tracks .open strong"]).to_have_text("person 55")
    tab.press("Remove")
    expect(cards).to_have_count(99)
    tab.page.keyboard.press("Control+z")
    expect(cards).to_have_count(100)
    tab.press("Redo")
    expect(cards).to_have_count(99)
    tab.expect_no_overflow()
    assert len({row["id"] for row in tab.rows()}) == 99
