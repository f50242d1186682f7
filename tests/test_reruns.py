"""What the user said survives every rerun."""

import random
from dataclasses import replace

import pytest

import tracker
from tests.lanes import BOTTOM, FRAMES, MIDDLE, TOP, box_of, found_in, lane_of, write_detections
from tracker.editing.carrying import carried, spoken_of
from tracker.gauges import Gauges, Line


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return found_in(tmp_path_factory.mktemp("lanes"))


def places(result):
    return {track.id: (lane_of(track), track.frames) for track in result.tracks}


def test_ids_stay_with_their_objects_when_a_rerun_finds_others(found, tmp_path):
    edited = found.renamed(2, "Bob").relabelled(2, "guide", 3, 9).styled("spotlight", focus=2)
    again = edited.retracked(detections=write_detections(tmp_path / "det.txt", [MIDDLE, BOTTOM]))
    assert places(again) == {2: (MIDDLE, range(FRAMES)), 3: (BOTTOM, range(FRAMES))}
    assert again.tracks[0].title == "Bob"
    assert [frame for frame, seen in again.tracks[0] if seen.label == "guide"] == list(range(3, 9))
    missed = again.retracked(detections=write_detections(tmp_path / "det.txt", [TOP]))
    assert places(missed) == {2: (MIDDLE, range(FRAMES)), 4: (TOP, range(FRAMES))}


def test_a_name_does_not_follow_a_new_track_onto_someone_else(found):
    top, middle = found.tracks
    swapped = (
        replace(one, observations=one.observations[:12] + other.observations[12:])
        for one, other in ((top, middle), (middle, top))
    )
    old = found.renamed(1, "Ann").record
    record = carried(old, replace(found.record, tracks=tuple(swapped)), spoken_of(old))
    assert record.track(1).observations == top.observations
    assert {lane_of(track) for track in record.tracks[1:]} == {MIDDLE}


def test_a_rerun_may_have_another_span_method_and_settings(found):
    short = found.retracked(stop=12, settings={"lost_seconds": 2}).renamed(1, "Ann").deleted(2)
    assert places(short) == {1: (TOP, range(12))}
    whole = short.retracked(stop=FRAMES, method="structured")
    assert (places(whole), whole.tracks[0].title) == ({1: (TOP, range(FRAMES))}, "Ann")
    assert (whole.record.method, whole.recipe.settings.lost_seconds) == ("structured", 2)


def test_a_result_that_was_found_for_boxes_is_tracked_again_once_before_it_is_blurred(found, tmp_path):
    edited, passes = found.renamed(1, "Ann").trimmed(2, 4), []
    assert edited.styled("blur").record.needs_thorough_pass

    def note(progress):
        passes.extend([1] if (progress.stage, progress.done) == ("tracking", 1) else [])

    edited.render(tmp_path / "out.mp4", "blur", on_progress=note)
    saved = tracker.load(edited.save(tmp_path / "out.json", look="blur", clear=[1], on_progress=note))
    assert (len(passes), saved.record.finding.thorough, saved.record.style.clear) == (1, True, (1,))
    assert (places(saved), saved.tracks[0].title) == (places(edited), "Ann")


def test_a_loaded_result_asks_for_the_detector_that_it_does_not_hold(found, tmp_path):
    loaded = tracker.load(found.save(tmp_path / "out.json"), found.clip.path)
    with pytest.raises(tracker.OptionError, match="with the detector or the detections"):
        loaded.render(tmp_path / "out.mp4", "blur")


class User:
    """Edits at random, and keeps notes of its own on what it has said."""

    def __init__(self, result, seed, folder):
        self.result, self.random, self.folder = result, random.Random(seed), folder
        self.detections = result.detections
        self.holder = {
            (lane_of(x), frame): x.id for x in result.tracks for frame in x.frames
        }  # None: removed
        self.names, self.labels, self.keys, self.covers, self.lines = {}, {}, {}, [], ()
        self.hidden = set()

    def act(self):
        acts = [self.rerun, self.reopen, self.add, self.cover, self.gauge]
        if self.result.tracks:
            track = self.random.choice(self.result.tracks)
            self.id, self.lane, self.frames = track.id, lane_of(track), self.own_frames(track.id)
            self.frame = self.random.choice(self.frames)
            acts += [self.rerun, self.name, self.label, self.redraw, self.hide]
            acts += [self.delete, self.trim, self.split, self.split, self.merge, self.merge]
        self.random.choice(acts)()

    def own_frames(self, track_id):
        return [frame for (_, frame), holder in self.holder.items() if holder == track_id]

    def hand_over(self, frames, track_id):
        self.holder |= {(self.lane, frame): track_id for frame in frames}

    def rerun(self):
        effort = self.random.choice(["fast", "balanced"])
        self.result = self.result.retracked(effort=effort, detections=self.detections)

    def reopen(self):
        self.result = self.result.thorough() if self.result.detections else self.result
        if not self.result.record.needs_thorough_pass:
            before = self.result.record
            self.result = tracker.load(self.result.save(self.folder / "saved.json"), self.result.clip.path)
            assert self.result.record == before

    def add(self):
        if (BOTTOM, 0) not in self.holder:
            self.result, self.lane = self.result.added(box_of(BOTTOM, 7), frame=7), BOTTOM
            self.hand_over(range(FRAMES), self.result.tracks[-1].id)
            self.keys[BOTTOM, 7] = box_of(BOTTOM, 7)

    def cover(self):
        self.covers.append((len(self.covers), 0, 9, 9))
        self.result = self.result.covered(self.covers[-1])

    def gauge(self):
        self.lines = (Line("door", (self.random.random(), 0), (5, 90)),)
        self.result = self.result.gauged(Gauges(self.lines))

    def name(self):
        self.names[self.id] = f"name {self.random.random()}"
        self.result = self.result.renamed(self.id, self.names[self.id])

    def label(self):
        text, frames = f"label {self.random.random()}", range(self.frame, self.frame + 6)
        self.labels |= {(self.lane, frame): text for frame in frames if frame in self.frames}
        self.result = self.result.relabelled(self.id, text, frames.start, frames.stop)

    def redraw(self):
        self.keys[self.lane, self.frame] = box_of(self.lane, self.frame)
        self.result = self.result.corrected(self.id, self.frame, box_of(self.lane, self.frame))

    def hide(self):
        self.hidden = {(self.lane, frame) for frame in self.frames}
        self.result = self.result.styled("blur", hide=[self.id])

    def delete(self):
        self.hand_over(self.frames, None)
        self.result = self.result.deleted(self.id)

    def trim(self):
        self.hand_over([frame for frame in self.frames if frame < self.frame], None)
        self.result = self.result.trimmed(self.id, self.frame)

    def split(self):
        if self.frame > self.frames[0]:
            self.result = self.result.split(self.id, self.frame)
            self.hand_over([frame for frame in self.frames if frame >= self.frame], self.result.tracks[-1].id)

    def merge(self):
        if other := self.holder.get((self.lane, self.frames[-1] + 1)):
            self.hand_over(self.own_frames(other), self.id)
            self.names[self.id] = self.names.get(self.id) or self.names.get(other, "")
            self.result = self.result.merged(self.id, other)

    def check(self):
        record = self.result.record
        seen = {(lane_of(x), frame): x.id for x in record.tracks for frame in x.frames}
        assert sum(len(track.frames) for track in record.tracks) == len(seen)
        assert seen == {place: holder for place, holder in self.holder.items() if holder}
        for (lane, frame), track_id in seen.items():
            track = record.track(track_id)
            assert track.target.name == self.names.get(track_id, "")
            assert track.at(frame).label == self.labels.get((lane, frame), "unknown")
            assert {key.frame: key.box for key in track.drawn}.get(frame) == self.keys.get((lane, frame))
            assert record.style.conceals(track_id) or (lane, frame) not in self.hidden
        assert ([cover.box for cover in record.covers], record.gauges.lines) == (self.covers, self.lines)


@pytest.mark.parametrize("seed", range(8))
def test_any_run_of_edits_reruns_saves_and_loads_keeps_all_that_the_user_said(found, tmp_path, seed):
    user = User(found, seed, tmp_path)
    for _ in range(16):
        user.act()
        user.check()
    for last in user.rerun, user.reopen:
        last()
        user.check()
