"""Adding, redrawing, deleting, merging, splitting and trimming, and what each leaves alone."""

from dataclasses import replace

import pytest

import tracker
from tests.clips import EXAMPLES, mean_iou, write_clip
from tests.lanes import BOTTOM, FRAMES, MIDDLE, TOP, box_of, found_in, lane_of
from tests.test_cli import followspot  # noqa: F401
from tracker import Keyframe, Observation, State, Target
from tracker.analysis.ownership import covered_glimpses
from tracker.covers import Cover
from tracker.editing.doubts import Doubt
from tracker.masks import Mask
from tracker.refinement.tracklets import DrawnTracklet
from tracker.results import ABSENT, Click
from tracker.tracking.steps import Step


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return found_in(tmp_path_factory.mktemp("lanes"))


def altered(result, change):
    """With each of the first track's observations changed."""
    track = replace(result.tracks[0], observations=tuple(change(*item) for item in result.tracks[0]))
    return replace(result, record=replace(result.record, tracks=(track, *result.tracks[1:])))


def concealed(result):
    return [track.id for track in result.tracks if result.record.style.conceals(track.id)]


def test_targets_are_added_without_touching_the_found_ones(found):
    key = Keyframe(5, box_of(BOTTOM, 5), (Click(100, 110), Click(3, 4, is_on=False)))
    edited = found.deleted(2).added(Target((key,), "Cy"), box_of(MIDDLE, 9), frame=9)
    assert edited.tracks[0] == found.tracks[0]
    assert [(track.id, lane_of(track)) for track in edited.tracks] == [(1, TOP), (3, BOTTOM), (4, MIDDLE)]
    assert edited.tracks[1].target == Target((key,), "Cy")
    assert mean_iou(edited.tracks[1].observations, [box_of(BOTTOM, n) for n in range(FRAMES)]) > 0.7


def test_every_one_of_several_redraws_is_kept_and_only_their_frames_lose_their_masks(found):
    mask = Mask(0, 0, 1, 1, b"x")
    masked = altered(found, lambda _, seen: replace(seen, mask=mask))
    keys = {
        1: (Keyframe(1, box_of(TOP, 1)), Keyframe(3, box_of(TOP, 3))),
        2: (Keyframe(9, box_of(MIDDLE, 9)),),
    }
    edited = masked.redrawn(keys).relabelled(1, "hare").trimmed(1, 0, 23)
    assert {track.id: track.drawn for track in edited.tracks} == keys
    assert [edited.tracks[0].at(frame).mask for frame in (1, 3, 22)] == [None, None, mask]


def test_a_redraw_that_loses_its_target_leaves_the_sure_stretch_alone(found, tmp_path):
    images = [frame.bgr() for frame in found.clip.frames(0, FRAMES)]
    dark = write_clip(tmp_path / "dark.mp4", [image * (n >= 12) for n, image in enumerate(images)])
    edited = replace(found, clip=tracker.open_clip(dark)).corrected(1, 14, box_of(TOP, 14))
    assert edited.tracks[0].observations[:12] == found.tracks[0].observations[:12]


@pytest.mark.parametrize(
    ("new", "taken"),
    [
        ("SS??SS", "nnnnnn"),
        ("SS?????S", "nnooooon"),
        ("SS??==", "nnoonn"),
        ("SS??", "nnoo"),
        ("==?=", "nnon"),
    ],
)
def test_only_a_moments_doubt_about_a_stretch_that_was_astray_replaces_it(new, taken):
    """The new path is sure of another place (S) or of the same one (=), or it guesses (?)."""
    old = Observation(box_of(TOP, 0), State.TRACKED, 0.9, "o")
    kinds = {
        "S": Observation(box_of(BOTTOM, 0), State.TRACKED, 0.9, "n"),
        "=": replace(old, label="n"),
        "?": Observation(box_of(BOTTOM, 0), State.OCCLUDED, 0.1, "n"),
    }
    frames, steps = range(len(new)), [Step(kinds[kind]) for kind in new]
    tracklet = DrawnTracklet(1, old.box, frames, dict.fromkeys(frames, Step(old)), steps=steps)
    assert "".join(step.seen.label for step in tracklet.refined().values()) == taken


def test_a_redraw_on_hands_keeps_the_users_labels():
    (clip,) = EXAMPLES.glob("*hands*.mp4")
    hands = tracker.track(clip, classes="hands", stop=12).relabelled(1, "lizard", 4, 8)
    track = hands.corrected(1, 6, hands.tracks[0].at(6).box).tracks[0]
    assert [frame for frame, seen in track if seen.label == "lizard"] == [4, 5, 6, 7]


def test_a_split_and_a_merge_undo_each_other_and_keep_each_parts_labels(found):
    parts = found.renamed(1, "Ann").split(1, 10).relabelled(1, "guide").relabelled(3, "guest")
    assert [(x.id, x.frames, x.target.name) for x in parts.tracks[::2]] == [
        (1, range(10), "Ann"),
        (3, range(10, FRAMES), ""),
    ]
    _, whole = parts.merged(3, 1).tracks
    assert (whole.id, whole.title) == (3, "Ann")
    assert [seen.box for seen in whole.observations] == [seen.box for seen in found.tracks[0].observations]
    assert [seen.label for seen in whole.observations] == ["guide"] * 10 + ["guest"] * (FRAMES - 10)


def test_a_redraw_stays_within_a_trim_unless_it_is_outside(found):
    trimmed = found.trimmed(1, 5, 12)
    assert trimmed.corrected(1, 10, box_of(TOP, 10)).tracks[0].frames == range(5, 12)
    assert trimmed.corrected(1, 18, box_of(TOP, 18)).tracks[0].frames == range(5, 19)


def test_no_edit_uncovers_anyone_by_surprise_or_covers_the_rest(found):
    only_1, but_1 = found.styled("blur", hide=[1]), found.styled("blur", clear=[1])
    assert concealed(only_1.split(1, 10)) == [1, 3]
    assert concealed(only_1.deleted(1)) == concealed(only_1.deleted(1).styled(cover="solid")) == []
    assert concealed(only_1.added(box_of(BOTTOM, 0))) == [1, 3]
    assert concealed(only_1.trimmed(1, 0, 8).trimmed(2, 12).merged(2, 1)) == [2]
    assert concealed(but_1.split(1, 10)) == [2, 3]
    assert concealed(but_1.split(1, 10).merged(1, 3)) == [1, 2]
    assert concealed(but_1.split(1, 10).styled(clear=[1, 3]).merged(3, 1)) == [2]
    assert concealed(found.styled("blur", focus=1).split(1, 10).merged(1, 3)) == [1, 2]
    assert concealed(found.styled("blur", focus=1).styled("blur", focus=None)) == [1, 2]
    assert found.styled("spotlight", focus=1).deleted(1).record.style.focus is None


def test_a_box_that_a_merge_leaves_out_is_still_covered(found):
    guessing = altered(found, lambda _, seen: replace(seen, state=State.OCCLUDED)).styled("blur")
    glimpses = guessing.merged(2, 1).record.glimpses
    assert {(x.frame, x.box) for x in glimpses} == {(frame, seen.box) for frame, seen in found.tracks[0]}


@pytest.mark.parametrize("looks", [["boxes"], ["blur", "boxes"], ["blur"]])
def test_whoever_is_deleted_under_another_look_is_still_blurred(found, tmp_path, looks):
    for look in looks:
        found = found.styled(look).thorough()
    blurred = found.deleted(2).styled("blur").thorough()
    record, box = tracker.load(blurred.save(tmp_path / "a.json")).record, found.tracks[1].at(9).box
    covered = [one.box for one, _ in covered_glimpses(record, record.style) if one.frame == 9]
    assert any(one.iou(box) > 0.8 for one in covered) == (looks[-1] == "boxes")


def test_covers_are_added_and_removed(found):
    covered = found.covered((0, 0, 20, 20), 3, 9).covered((-5, 0, 20, 20))
    assert covered.record.covers == (Cover((0, 0, 20, 20), 3, 9), Cover((0, 0, 15, 20), 0, FRAMES))
    assert covered.uncovered(covered.record.covers[0]).record.covers == covered.record.covers[1:]


def test_doubtful_stretches_come_in_order_without_the_blinks(found):
    def spoil(frame, seen):
        return ABSENT if frame in (17, 18, 21, 22, 23) else replace(seen, confidence=0.3 if frame < 7 else 1)

    assert altered(found, spoil).doubts() == [Doubt(1, 0, 7, State.TRACKED), Doubt(1, 17, 24, State.LOST)]
    assert altered(found, lambda frame, seen: ABSENT if frame == 9 else seen).doubts() == []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda x: x.merged(1, 1), "two different targets"),
        (lambda x: x.merged(1, 2), "different places on frame 0"),
        (lambda x: x.split(1, 0), "one part empty"),
        (lambda x: x.trimmed(1, 30), "some of the frames 0 to 23"),
        (lambda x: x.deleted(1, 9), "no target 9"),
        (lambda x: x.added(), "at least one target"),
        (lambda x: x.covered((0, 0, 9, 9), 5, 5), "some of the frames"),
        (lambda x: x.uncovered(Cover(box_of(0, 0), 0, 1)), "no such cover"),
        (lambda x: x.corrected(1, 20, box_of(TOP, 20)).retracked(stop=9), "leave out your box on frame 20"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(found, edit, message):
    with pytest.raises(tracker.OptionError, match=message):
        edit(found)


def test_the_command_makes_every_edit_and_leaves_its_input_alone(found, followspot, tmp_path):  # noqa: F811
    saved = found.save(tmp_path / "in.json")
    before, edit = saved.read_bytes(), ["edit", saved, found.clip.path]
    words = f"""--add {box_of(BOTTOM, 4)}@4 --split 1@8 --split 4@16 --trim 3@2-19 --delete 2 --merge 1,5
        --name 3=Cy --add-cover 1,2,30,40@3-5 --look blur --hide 1 --detections {found.detections}"""
    code, _, errors = followspot(*edit, *words.split(), "--data", "out.json")
    assert code == 0, errors
    out = tracker.load(tmp_path / "out.json")
    assert [(x.id, x.frames, x.target.name) for x in out.tracks] == [
        (1, range(24), ""),
        (3, range(2, 20), "Cy"),
        (4, range(8, 16), ""),
    ]
    assert (concealed(out), out.record.covers) == ([1, 4], (Cover((1, 2, 30, 40), 3, 6),))
    assert saved.read_bytes() == before
    edit[1] = "out.json"
    assert "frames 8-15: target 1 is lost" in followspot(*edit, "--doubts")[1]
    assert followspot(*edit, "--remove-cover", 1, "--data", "out.json")[0] == 0
    assert tracker.load("out.json").record == replace(out.record, covers=())
    for slip in ("--split 1", "--trim 1", "--trim 1@3", "--merge 1", "--delete x", "--remove-cover 1"):
        code, _, errors = followspot(*edit, *slip.split())
        assert (code, errors.count("\n")) == (2, 1)
