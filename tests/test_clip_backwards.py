"""Reading backwards takes time in proportion to the clip's length, and little memory."""

import tracemalloc
from itertools import islice

import av
import numpy as np
import pytest

from tracker import open_clip
from tracker.video import backwards
from tracker.video.reader import Reader

WIDTH, HEIGHT, HELD = 96, 64, 5
FRAME_BYTES = 3 * WIDTH * HEIGHT


@pytest.fixture
def decoded(monkeypatch):
    """It gains an item for each picture that a decoder gives."""
    monkeypatch.setattr(backwards, "MEMORY_BYTES", HELD * 2 * WIDTH * HEIGHT)
    places, pictures = [], Reader.pictures

    def counted(*arguments, **keywords):
        for picture in pictures(*arguments, **keywords):
            places.append(picture.place)
            yield picture

    monkeypatch.setattr(Reader, "pictures", counted)
    return places


def made_clip(folder, frames, keyframe_gap):
    scene = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH + frames, 3), np.uint8)
    options = {"preset": "ultrafast", "x264-params": f"keyint={keyframe_gap}:scenecut=0"}
    with av.open(str(path := folder / "pan.mp4"), "w") as output:
        stream = output.add_stream("libx264", 30, options, width=WIDTH, height=HEIGHT)
        for left in range(frames):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(scene[:, left : left + WIDTH], "bgr24")))
        output.mux(stream.encode(None))
    return open_clip(path)


def assert_reversed(clip, numbers, decoded):
    """Returns how many pictures were decoded for each frame."""
    forwards = [(frame.number, frame.time, frame.bgr().tobytes()) for frame in clip.over(numbers)]
    decoded.clear()
    assert [(x.number, x.time, x.bgr().tobytes()) for x in clip.over(numbers[::-1])] == forwards[::-1]
    return len(decoded) / len(numbers)


@pytest.mark.parametrize("frames", [60, 400])
@pytest.mark.parametrize("keyframe_gap", [4, 14, 45, 1000])
def test_each_frame_is_decoded_a_few_times_however_long_the_clip(frames, keyframe_gap, tmp_path, decoded):
    assert assert_reversed(made_clip(tmp_path, frames, keyframe_gap), range(frames), decoded) < 3


def test_a_part_of_a_clip(tmp_path, decoded):
    assert assert_reversed(made_clip(tmp_path, 100, 1000), range(13, 90), decoded) < 3


@pytest.mark.parametrize("room", [0, 30])
def test_little_room_on_the_disk_costs_only_time(room, tmp_path, decoded, monkeypatch):
    monkeypatch.setattr(backwards, "DISK_BYTES", room * FRAME_BYTES)
    assert assert_reversed(made_clip(tmp_path, 100, 1000), range(100), decoded) > 2.5


def test_a_few_frames_need_no_disk(tmp_path, decoded, monkeypatch):
    clip = made_clip(tmp_path, 100, 1000)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert [frame.number for frame in islice(clip.over(range(99, -1, -1)), HELD)] == [99, 98, 97, 96, 95]


def test_memory_holds_only_a_few_frames(tmp_path, decoded):
    clip = made_clip(tmp_path, 400, 1000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in clip.over(range(399, -1, -1))) == 400
        assert tracemalloc.get_traced_memory()[1] < 40 * FRAME_BYTES
    finally:
        tracemalloc.stop()
