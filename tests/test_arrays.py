"""Arrays and still pictures as clips."""

import cv2
import numpy as np
import PIL.Image
import pytest

import tracker
from tests.clips import PEDESTRIANS, WALKER, gliding, street
from tracker import Box

FRAMES = list(gliding([Box(60 + 4 * n, 100, 44, 52) for n in range(5)]))


def one_buffer():
    buffer = np.empty_like(FRAMES[0])
    for frame in FRAMES:
        buffer[:] = frame
        yield buffer


@pytest.mark.parametrize("given", [lambda: FRAMES, lambda: np.stack(FRAMES), one_buffer])
def test_frames_come_back_as_they_were_given(given):
    clip = tracker.open_clip(given(), rate=10)
    assert clip.times == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert np.array_equal([frame.bgr() for frame in clip.over(range(4, -1, -1))], FRAMES[::-1])


@pytest.mark.parametrize(("shape", "frames"), [((9, 7), 1), ((9, 7, 3), 1), ((9, 7, 4), 1), ((5, 9, 7), 5)])
def test_one_frame_is_told_from_a_stack(shape, frames):
    clip = tracker.open_clip(np.zeros(shape, np.uint8))
    assert (len(clip), clip.image(0).shape) == (frames, (9, 7, 3))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "no frames"),
        (np.zeros((9, 9, 3)), "uint8"),
        ([FRAMES[0], FRAMES[0][:100]], "320 x 100, but the first was 320 x 240"),
        (iter([PIL.Image.new("RGB", (9, 9))]), "an array of BGR"),
    ],
)
def test_frames_that_cannot_be_used_get_one_line(given, cause):
    with pytest.raises(tracker.ClipError, match=cause):
        tracker.open_clip(given)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic", "a.gif"])
def test_a_still_picture_is_a_clip_of_one_frame(tmp_path, name):
    import tracker.video.pictures  # teaches Pillow to write HEIF

    PIL.Image.fromarray(street()[..., ::-1]).save(tmp_path / name)
    clip = tracker.open_clip(tmp_path / name)
    assert len(clip) == 1 and np.abs(np.float32(clip.image(0)) - street()).mean() < 6


def test_arrays_are_searched_tracked_and_rendered(tmp_path):
    found = tracker.detect(tracker.open_clip(PEDESTRIANS).image(0), classes="person")
    assert max(one.box.iou(WALKER) for one in found) > 0.5
    result = tracker.track(one_buffer(), (60, 100, 44, 52), classes="none")
    assert result.tracks[0].at(4).box.iou(Box(76, 100, 44, 52)) > 0.8
    assert len(tracker.open_clip(result.render(tmp_path / "out.mp4"))) == 5


def test_a_still_picture_is_searched_tracked_and_saved(tmp_path):
    cv2.imwrite(str(photo := tmp_path / "photo.png"), tracker.open_clip(PEDESTRIANS).image(0))
    assert max(one.box.iou(WALKER) for one in tracker.detect(photo, classes="person")) > 0.5
    saved = tracker.track(photo, classes="person").save(tmp_path / "a.json")
    assert max(track.at(0).box.iou(WALKER) for track in tracker.load(saved, photo).tracks) > 0.5
