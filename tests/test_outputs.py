"""The looks, and writing a video whole or not at all."""

import errno
from dataclasses import replace

import cv2
import numpy as np
import pytest

import tracker
from tests.clips import write_clip
from tests.two_targets import BOXES, STILL, frame_of, region, two_targets
from tracker import Box, Keyframe, Observation, State, Target, Track
from tracker.api.result import Result
from tracker.output import sprites, tables
from tracker.output.palette import WHITE, colour_of
from tracker.results import Inside
from tracker.styles import LOOKS


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return two_targets(tmp_path_factory.mktemp("clip"))


def test_a_box_is_solid_in_its_colour_dashed_while_unknown_and_gone_while_lost(result, tmp_path):
    def coloured_share(number, box, track_id):
        edge = region(frame_of(result, tmp_path, number), Box(box.x + 8, box.y + box.h - 1, box.w - 16, 2))
        change = np.abs(
            edge - region(result.clip.image(number), Box(box.x + 8, box.y + box.h - 1, box.w - 16, 2))
        )
        is_near = np.abs(edge - colour_of(track_id)[::-1]).mean(axis=2).min(axis=0) < 75
        return (is_near & (change.mean(axis=2).max(axis=0) > 15)).mean()

    assert coloured_share(3, BOXES[3], 1) > 0.9
    assert 0.3 < coloured_share(3, STILL, 2) < 0.85
    assert coloured_share(8, BOXES[8], 1) < 0.1


@pytest.mark.parametrize("box", [Box(100, 100, 30, 40), Box(285, 0, 30, 40)], ids=["middle", "corner"])
def test_no_chip_hides_another_in_a_huddle(result, tmp_path, box):
    def chip_areas(ids):
        seen = (Observation(box, State.TRACKED, 1.0),) * 12
        tracks = tuple(Track(n, Target((Keyframe(0, box),), "somebody"), 0, seen) for n in ids)
        image = frame_of(Result(replace(result.record, tracks=tracks), result.clip), tmp_path, 0)
        image[round(box.y) : round(box.y + box.h) + 3, round(box.x) - 3 : round(box.x + box.w) + 3] = 0
        return [(np.abs(np.float32(image) - colour_of(n)[::-1]).max(axis=2) < 40).sum() for n in ids]

    alone = [chip_areas([n])[0] for n in range(1, 5)]
    assert (np.divide(chip_areas(range(1, 5)), alone) > 0.7).all()


def test_the_spotlight_dims_all_but_its_target(result, tmp_path):
    lit, source = frame_of(result, tmp_path, 3, "spotlight", focus=1), result.clip.image(3)
    assert region(lit, BOXES[3].grown(0.7)).mean() == pytest.approx(
        region(source, BOXES[3].grown(0.7)).mean(), abs=5
    )
    assert region(lit, STILL).mean() < 0.35 * region(source, STILL).mean()


def test_a_trail_shows_where_the_target_has_been(result, tmp_path):
    behind = Box(BOXES[3].centre[0], 134, 12, 2)
    with_trail, without = (
        region(frame_of(result, tmp_path, 11, look), behind) for look in ("trails", "boxes")
    )
    assert np.abs(with_trail - without).mean() > 10


def test_the_crop_fills_its_middle_with_the_target(result, tmp_path):
    still = replace(result.tracks[0], observations=(result.tracks[0].at(5),) * 12)
    alone = Result(replace(result.record, tracks=(still,)), result.clip)
    middle = cv2.resize(
        region(frame_of(alone, tmp_path, 5, "crop"), Box(94, 43, 132, 154)),
        (6, 7),
        interpolation=cv2.INTER_AREA,
    )
    target = cv2.resize(region(result.clip.image(5), BOXES[5]), (6, 7), interpolation=cv2.INTER_AREA)
    assert np.abs(middle - target).mean() < 15


@pytest.mark.parametrize("size", [(4, 4), (2, 300), (300, 2)], ids=str)
def test_every_look_can_be_drawn_on_a_sliver(result, tmp_path, size):
    clip = tracker.open_clip(write_clip(tmp_path / "sliver.mp4", [np.zeros((*size[::-1], 3), np.uint8)]))
    seen = Observation(
        Box(0, 0, 2, 2), State.TRACKED, 1, "dog", 1, Inside(picture=np.zeros((9, 9, 3), np.uint8))
    )
    track = replace(result.tracks[0], observations=(seen,))
    record = replace(result.record, width=size[0], height=size[1], times=(0,), tracks=(track,))
    for look in LOOKS:
        assert frame_of(Result(record, clip), tmp_path, 0, look).shape[1::-1] == size


def test_a_gif_keeps_the_clips_pace(result, tmp_path):
    assert tracker.open_clip(result.render(tmp_path / "out.gif")).duration == pytest.approx(0.48, abs=0.1)


@pytest.mark.parametrize("letter", "éΩжשمकকதก犬い고")
def test_labels_are_drawn_in_any_script(letter):
    assert not np.array_equal(sprites.chip(letter, 30, WHITE), sprites.chip("\U0010ffff", 30, WHITE))


def test_methods_are_compared_side_by_side(result, tmp_path, monkeypatch):
    monkeypatch.chdir(result.clip.path.parent)
    comparison = tracker.compare("clip.mp4", targets=iter(BOXES[:1]), methods=["hybrid", "structured"])
    monkeypatch.chdir(tmp_path)  # it must still find its clip
    assert [one.tracks[0].at(0).box for one in comparison.results.values()] == [pytest.approx(BOXES[0])] * 2
    assert list(comparison.speeds) == ["hybrid", "structured"]
    assert tracker.open_clip(comparison.render(tmp_path / "out.mp4")).width == 640


def test_a_stopped_or_failed_run_leaves_nothing_and_spares_what_was_there(result, tmp_path, monkeypatch):
    def stop(progress):
        if progress.done == 5:
            raise KeyboardInterrupt

    def fill_disk(record, path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        result.render(tmp_path / "out.mp4", on_progress=stop)
    monkeypatch.setattr(tables, "write_csv", fill_disk)
    with pytest.raises(tracker.OutputError, match="No space left"):
        result.save(tmp_path / "out.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.mp4": "earlier"}


def test_the_input_is_never_overwritten(result, tmp_path):
    (tmp_path / "link.mp4").symlink_to(result.clip.path)
    for path in (result.clip.path, tmp_path / "link.mp4"):
        with pytest.raises(tracker.OutputError, match="is the input"):
            result.render(path)
