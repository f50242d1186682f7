"""Correcting a result, and saving it to be loaded again."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tracker
from tests.clips import BOTTLE, PEDESTRIANS, gliding, mean_iou, write_clip
from tracker import Box, Keyframe, Observation, State, Target
from tracker.methods.recipe import Recipe
from tracker.results import Finding, Label, Stretch

BOXES = [Box(30 + 3 * n, 90, 44, 52) for n in range(70)]
VERSION_1 = Path(__file__).parent / "data/result-version-1.json"
VERSION_1_FOUND = VERSION_1.with_stem("result-version-1-found")
VERSION_2 = VERSION_1.with_stem("result-version-2")


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return tracker.track(write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", gliding(BOXES)), BOXES[0])


def with_observations(result, observations):
    track = replace(result.tracks[0], observations=tuple(observations))
    return replace(result, record=replace(result.record, tracks=(track,)))


def test_a_redrawn_box_mends_only_the_stretch_that_was_wrong(result, tmp_path):
    good = result.tracks[0].observations
    astray = [
        replace(seen, box=seen.box.moved(0, 80)) if 25 <= n < 45 else seen for n, seen in enumerate(good)
    ]
    saved = with_observations(result, astray).renamed(1, "Bun").save(tmp_path / "result.json")
    progress = []
    mended = tracker.load(saved, result.clip.path).corrected(1, 35, BOXES[35], on_progress=progress.append)
    track = mended.tracks[0]
    assert mean_iou(track.observations[25:45], BOXES[25:45]) > 0.85
    assert (track.observations[:15], track.observations[55:]) == (good[:15], good[55:])
    assert len(progress) < 35
    assert (track.target.name, [key.frame for key in track.target.keyframes]) == ("Bun", [0, 35])


@pytest.mark.parametrize(("saved", "labels"), [("dog,car", ["dog", "car"]), ("own dog", []), ("toys", [])])
def test_a_correction_after_loading_has_the_shipped_classes_again(result, saved, labels):
    assert list(Recipe.recall(replace(result.record, classes=saved)).class_set.kinds) == labels


def test_a_target_may_be_given_several_keyframes(result):
    target = Target((Keyframe(50, BOXES[50]), Keyframe(10, BOXES[10])), "Bun")
    track = tracker.track(result.clip.path, targets=[target]).tracks[0]
    assert mean_iou(track.observations, BOXES) > 0.85
    assert [*track.at(10).box, *track.at(50).box] == pytest.approx([*BOXES[10], *BOXES[50]])


def test_a_label_is_corrected_over_a_range_and_the_events_follow(result):
    edited = result.relabelled(1, "rabbit").relabelled(1, "hare", 20, 30)
    assert [edited.tracks[0].at(n).label for n in (19, 20, 29, 30)] == ["rabbit", "hare", "hare", "rabbit"]
    assert [(event.frame, event.kind) for event in edited.events] == [
        (20, "changes label"),
        (30, "changes label"),
    ]


def test_mistakes_in_an_edit_are_named(result, tmp_path):
    with pytest.raises(tracker.OptionError, match="no target 7"):
        result.renamed(7, "x")
    with pytest.raises(tracker.OptionError, match="frames are 0 to 69"):
        result.corrected(1, 70, BOXES[0])
    with pytest.raises(tracker.ClipError, match=r"not of bottle\.mp4"):
        tracker.load(result.save(tmp_path / "result.json"), BOTTLE)
    with pytest.raises(tracker.ClipError, match="needs the clip"):
        tracker.load(tmp_path / "result.json").render(tmp_path / "out.mp4")


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda _: tracker.track(PEDESTRIANS, start=1.5), "start"),
        (lambda _: tracker.track(PEDESTRIANS, stop=3.0), "stop"),
        (lambda _: tracker.track(PEDESTRIANS, most_targets=0), "most_targets"),
        (lambda _: tracker.detect(PEDESTRIANS, 1.5), "frame"),
        (lambda result: result.relabelled(1, "hare", 0.5), "start"),
        (lambda result: result.render(result.clip.path.with_stem("out"), lines=-5), "lines"),
    ],
)
def test_a_number_that_is_fractional_or_too_small_is_named(result, call, argument):
    with pytest.raises(tracker.OptionError, match=f"{argument} must be a whole number"):
        call(result)


@pytest.mark.parametrize("path", [VERSION_1, VERSION_1_FOUND])
def test_a_result_of_format_version_1_opens_whole(path, tmp_path):
    loaded, content = tracker.load(path, PEDESTRIANS), json.loads(path.read_text("utf-8"))["result"]
    for track, saved in zip(loaded.tracks, content.pop("tracks"), strict=True):
        assert (track.id, track.start, track.target.name) == (
            saved["id"],
            saved["start"],
            saved["target"]["name"],
        )
        assert track.target.keyframes == tuple(
            Keyframe(x["frame"], Box(*x["box"])) for x in saved["target"]["keyframes"]
        )
        assert track.observations == tuple(
            Observation(**x | {"box": x["box"] and Box(*x["box"])}) for x in saved["observations"]
        )
    again = loaded.save(tmp_path / "again.json")
    assert json.loads(again.read_text("utf-8"))["result"].items() >= content.items()
    assert tracker.load(again).record == loaded.record


def test_the_users_word_in_version_1_is_told_from_the_machines_and_survives_a_rerun():
    loaded = tracker.load(VERSION_1_FOUND, PEDESTRIANS)
    assert [track.labels for track in loaded.tracks[:3]] == [
        (Label("van"),),
        (Label("guide", Stretch(14, 17)),),
        (),
    ]
    assert (loaded.tracks[0].origin, loaded.tracks[-1].origin, loaded.record.finding) == (
        "drawn",
        "found",
        Finding(),
    )
    van, guide, *_ = loaded.deleted(3, 4, 5).retracked(effort="fast").tracks
    assert (van.label, [key.frame for key in van.drawn]) == ("van", [12, 18])
    assert (guide.title, [n for n, seen in guide if seen.label == "guide"]) == ("Zoë", [14, 15, 16])


def test_a_byte_order_mark_is_fine_and_a_newer_version_asks_for_an_upgrade(tmp_path):
    (tmp_path / "windows.json").write_text(VERSION_1.read_text(), encoding="utf-8-sig")
    assert tracker.load(tmp_path / "windows.json").record == tracker.load(VERSION_1).record
    (tmp_path / "newer.json").write_text(json.dumps(json.loads(VERSION_1.read_text()) | {"version": 3}))
    with pytest.raises(tracker.DataError, match="version 3; upgrade"):
        tracker.load(tmp_path / "newer.json")


def test_a_saved_track_without_frames_is_refused(tmp_path):
    content = json.loads(VERSION_1.read_text(encoding="utf-8"))
    content["result"]["tracks"][1] |= {"start": 1, "observations": []}
    (tmp_path / "empty.json").write_text(json.dumps(content))
    with pytest.raises(tracker.DataError, match=r"tracks\.1\.observations"):
        tracker.load(tmp_path / "empty.json")


shares, sides = st.floats(0, 1), st.floats(0.01, 9000)
boxes = st.builds(Box, st.floats(-9000, 9000), st.floats(-9000, 9000), sides, sides)
observations = st.one_of(
    st.builds(
        Observation, boxes, st.sampled_from([State.TRACKED, State.OCCLUDED]), shares, st.text(), shares
    ),
    st.builds(Observation, st.none(), st.just(State.LOST), shares),
)


@given(st.lists(observations, min_size=1, max_size=8), st.text(max_size=30))
def test_any_result_comes_back_as_it_was_saved(result, tmp_path_factory, seen, name):
    edited = with_observations(result, seen).renamed(1, name)
    assert tracker.load(edited.save(tmp_path_factory.getbasetemp() / "any.json")).record == edited.record


@given(st.sampled_from([VERSION_1, VERSION_2]), st.data())
def test_a_tampered_result_gets_a_data_error_or_can_be_drawn_and_exported(tmp_path_factory, path, data):
    content = node = json.loads(path.read_text("utf-8"))
    parent, key = content, "result"
    while isinstance(node := parent[key], dict | list) and node and data.draw(st.integers(0, 9)):
        parent, key = (
            node,
            data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node)))),
        )
    parent[key] = data.draw(
        st.one_of(st.none(), st.integers(), st.floats(), st.text(), st.just([]), st.just({}))
    )
    folder = tmp_path_factory.getbasetemp()
    (folder / "tampered.json").write_text(json.dumps(content))
    try:
        loaded = tracker.load(folder / "tampered.json", PEDESTRIANS)
    except tracker.TrackerError as error:
        assert "\n" not in str(error)
    else:
        assert loaded.save(folder / "tampered.xml").stat().st_size
        assert loaded.render(folder / "tampered.mp4", "trails", lines=90).stat().st_size
