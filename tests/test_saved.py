"""A saved result holds all that is needed to go on."""

import base64
import json
import zlib
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import tracker
from tests.clips import BOTTLE, EXAMPLES, FLASK, PEDESTRIANS
from tracker.gauges import Gauges, Line
from tracker.results import Click, Finding, Label, Stretch

VERSION_2 = Path(__file__).parent / "data/result-version-2.json"


def test_a_result_of_format_version_2_opens_whole_and_still_blurred(tmp_path):
    record = (loaded := tracker.load(VERSION_2, PEDESTRIANS)).record
    zoe = record.tracks[0]
    assert (zoe.title, zoe.labels, zoe.drawn[0].clicks) == (
        "Zoë",
        (Label("guide", Stretch(1, 3)),),
        (Click(260, 250),),
    )
    assert [seen.label for seen in zoe.observations] == ["person", "guide", "guide", "person"]
    assert zoe.at(0).mask.bits().tolist() == np.eye(5, dtype=bool).tolist()
    assert (record.style.look, record.style.hide, record.style.cover) == ("blur", (1, 3), "solid")
    assert (record.settings, record.finding) == ({"lost_seconds": "2.0"}, Finding("detect", 9, thorough=True))
    assert all([record.covers, record.glimpses, record.removed, record.gauges.lines])
    assert tracker.load(loaded.save(tmp_path / "again.json")).record == record


def test_no_name_of_a_concealed_target_is_passed_on(tmp_path):
    named = tracker.load(VERSION_2).renamed(2, "Bob").split(1, 2)
    table = named.save(tmp_path / "out.csv").read_text("utf-8")
    passed_on = named.anonymised().save(tmp_path / "out.json").read_text("utf-8")
    assert [("Zoë" in text, "Bob" in text) for text in (table, passed_on)] == [(False, True)] * 2
    assert "Zoë" not in named.merged(4, 1).deleted(4).save(tmp_path / "out.json").read_text("utf-8")


def test_a_data_set_holds_every_nth_frame_and_no_concealed_name_as_a_class(tmp_path):
    result = tracker.load(VERSION_2, PEDESTRIANS).relabelled(1, "other")
    with ZipFile(result.save(tmp_path / "out.yolo.zip", every=3)) as archive:
        assert sum(name.endswith(".jpg") for name in archive.namelist()) == 2
    assert "Zoë" not in result.to_pandas().to_string()
    names = [x.to_supervision(0).data["class_name"][0] for x in (result, result.styled("boxes"))]
    assert names == ["object", "Zoë"]


def test_settings_and_own_classes_come_back_but_the_pictures_are_not_passed_on(tmp_path):
    result = tracker.track(BOTTLE, FLASK, classes=EXAMPLES / "own-classes", settings={"window": 7}, stop=5)
    again = tracker.load(result.save(tmp_path / "out.json"), BOTTLE).retracked()
    assert (again.recipe.settings.window, again.tracks[0].label) == (7, result.tracks[0].label)
    assert list(again.recipe.class_set.pictures) == list(result.recipe.class_set.pictures)
    assert "own_classes" not in result.anonymised().save(tmp_path / "public.json").read_text("utf-8")


def test_a_result_of_arrays_opens_on_the_same_frames(tmp_path):
    frames = [frame.bgr() for frame in tracker.open_clip(BOTTLE).frames(0, 3)]
    result = tracker.compare(iter(frames), FLASK, methods=["hybrid"]).results["hybrid"]
    assert tracker.load(result.save(tmp_path / "out.json"), frames).record == result.record


def test_a_blurred_result_keeps_its_glimpses(tmp_path):
    result = tracker.track(PEDESTRIANS, classes="person", most_targets=1, start=2, stop=8, look="blur")
    assert result.record.glimpses
    assert tracker.load(result.save(tmp_path / "out.json")).record == result.record


def test_a_result_without_tracks_is_saved_and_edited(tmp_path):
    empty = tracker.load(tracker.load(VERSION_2).deleted(1, 2).save(tmp_path / "out.json"), PEDESTRIANS)
    assert empty.render(tmp_path / "out.mp4", lines=90).stat().st_size
    assert [track.id for track in empty.added((652, 44, 72, 56)).tracks] == [4]


def test_gauges_and_choices_of_numpys_numbers_are_saved(tmp_path):
    gauges = Gauges([Line("door", [np.float32(1), 2], (3, np.int64(4)))])
    result = tracker.load(VERSION_2).gauged(gauges).styled("spotlight", focus=np.int64(1))
    assert tracker.load(result.save(tmp_path / "out.json")).record == result.record


def packed(content):
    return base64.urlsafe_b64encode(content).decode()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"left": 764}, "outside the frame"),
        ({"height": 7}, "inflate"),
        ({"packed": packed(zlib.compress(bytes(10**6)))}, "inflate"),
        ({"packed": packed(b"not deflated")}, "inflate"),
        ({"packed": ""}, "inflate"),
    ],
)
def test_a_spoilt_mask_is_refused(tmp_path, change, message):
    content = json.loads(VERSION_2.read_text("utf-8"))
    content["result"]["tracks"][0]["observations"][0]["mask"] |= change
    (tmp_path / "spoilt.json").write_text(json.dumps(content))
    with pytest.raises(tracker.DataError, match=message):
        tracker.load(tmp_path / "spoilt.json")


def test_a_box_takes_under_70_bytes(tmp_path):
    result = tracker.track(BOTTLE, FLASK, effort="fast", stop=20)
    content = json.loads(result.save(tmp_path / "out.json").read_text("utf-8"))
    assert len(json.dumps(content["result"]["tracks"][0]["observations"], separators=",:")) < 20 * 70
