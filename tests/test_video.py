import av
import cv2
import numpy as np
import psutil
import pytest

import tracker
from tests.clips import PEDESTRIANS, gliding, mean_iou, write_clip
from tests.odd_clips import BEEP_AT, BOXES, HEVC, ODD, PLAIN, X264, Odd, beep_times
from tracker.video.scrubbing import ScrubbedFile


def follow(path, box=BOXES[0], **options):
    return tracker.track(path, box, classes="none", **options)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return follow(PLAIN.write(tmp_path_factory.mktemp("plain")))


@pytest.mark.parametrize("odd", ODD, ids=lambda odd: odd.name)
def test_a_clip_as_people_bring_it_gives_the_plain_clips_track_and_comes_back_right(odd, plain, tmp_path):
    result = follow(odd.write(tmp_path))
    assert not result.warnings
    assert result.record.times == pytest.approx([float(n / odd.rate) for n in odd.kept], abs=0.002)
    assert mean_iou(result.tracks[0].observations, [plain.tracks[0].at(n).box for n in odd.kept]) > 0.9

    returned = tracker.open_clip(result.render(tmp_path / "out.mp4"))
    assert returned.times == pytest.approx(result.record.times, abs=0.002)
    picture, expected = cv2.resize(returned.image(len(returned) - 1), (320, 240)), plain.clip.image(23)
    if odd.pixels == "gray":
        expected = cv2.cvtColor(expected, cv2.COLOR_BGR2GRAY)[..., None]
    untouched = [
        cv2.blur(np.float32(x) * np.ones(3, np.float32), (9, 9))[:, :130] for x in (picture, expected)
    ]
    assert np.abs(untouched[0] - untouched[1]).mean() < (8 if odd.codec == "gif" else 4)
    with av.open(str(returned.path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert [sound.codec_context.name for sound in container.streams.audio] == ["aac"] * bool(odd.sound)
    if odd.sound:
        assert beep_times(returned.path) == pytest.approx([BEEP_AT], abs=0.03)


@pytest.mark.parametrize("odd", ODD, ids=lambda odd: odd.name)
def test_any_frame_is_given_exactly_and_backwards(odd, tmp_path, monkeypatch):
    monkeypatch.setattr("tracker.video.backwards.MEMORY_BYTES", 1)
    clip = tracker.open_clip(odd.write(tmp_path))
    images = [frame.bgr() for frame in clip.frames()]
    assert len(images) == len(clip) == len(odd.kept)
    backwards = list(clip.over(range(len(clip))[::-1]))
    assert [frame.number for frame in backwards] == list(range(len(clip)))[::-1]
    assert all(np.array_equal(frame.bgr(), images[frame.number]) for frame in backwards)
    assert all(np.array_equal(clip.image(number), images[number]) for number in (1, 10, 11, len(clip) - 1))


REORDERED = [
    Odd("pyramid.mp4", options=X264 | {"x264-params": "bframes=7:b-adapt=0:b-pyramid=normal"}),
    Odd("open-gop.mkv", options=X264 | {"x264-params": "bframes=3:b-adapt=0:open-gop=1"}),
    Odd("stamped-in-storage-order.avi", options=X264 | {"x264-params": "bframes=3:b-adapt=0"}),
    Odd("layers.mov", "libx265", options=HEVC | {"g": "9", "x265-params": "log-level=0:temporal-layers=3"}),
]


@pytest.mark.parametrize("odd", ODD + REORDERED, ids=lambda odd: odd.name)
def test_scrubbing_to_and_fro_gives_each_frame_exactly(odd, tmp_path):
    path = odd.write(tmp_path)
    images = [frame.bgr() for frame in tracker.open_clip(path).frames()]
    clip, last = ScrubbedFile(path), len(images) - 1
    jumps = np.random.default_rng(0).integers(len(images), size=40).tolist()
    for number in [last, last, 0, *range(0, last, 3), *range(last, -1, -1), *jumps]:
        assert np.array_equal(clip.image(number), images[number]), number


def test_many_clips_are_scrubbed_in_turn_and_none_is_held_open(tmp_path):
    paths = [Odd(f"{first}.mp4", kept=range(first, 24)).write(tmp_path) for first in range(4)]
    clips = [ScrubbedFile(path) for path in paths]
    for number in (15, 3, 4):
        for clip in clips:
            assert np.array_equal(clip.image(number), tracker.open_clip(clip.path).image(number))
    assert not {file.path for file in psutil.Process().open_files()} & set(map(str, paths))


@pytest.mark.parametrize("sound", ["aac", "pcm_s16le"])
def test_a_range_keeps_its_sound_in_sync(sound, tmp_path):
    result = follow(Odd("clip.mov", sound=sound).write(tmp_path), BOXES[5], start=5, stop=20)
    assert len(tracker.open_clip(result.render(tmp_path / "out.mp4"))) == 15
    assert beep_times(tmp_path / "out.mp4") == pytest.approx([BEEP_AT - 0.2], abs=0.01)


def test_a_box_drawn_after_seeking_in_a_variable_rate_clip_lands_on_its_frame(tmp_path):
    odd = next(odd for odd in ODD if odd.name == "variable-rate.mp4")
    result = follow(odd.write(tmp_path), BOXES[odd.kept[14]], frame=14)
    assert mean_iou(result.tracks[0].observations, [BOXES[n] for n in odd.kept]) > 0.85


def test_a_size_that_changes_midway(tmp_path):
    first = Odd("first.ts", kept=range(12)).write(tmp_path)
    second = Odd("second.ts", kept=range(12, 24), size=(640, 480)).write(tmp_path)
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    result = follow(tmp_path / "both.ts")
    assert mean_iou(result.tracks[0].observations, BOXES) > 0.85
    assert len(tracker.open_clip(result.render(tmp_path / "out.mp4"))) == 24


def test_one_frame(tmp_path):
    result = tracker.track(Odd("one.mp4", kept=(0,)).write(tmp_path), BOXES[0])
    assert [seen.box for seen in result.tracks[0].observations] == [BOXES[0]]
    for name in ("out.mp4", "out.gif"):
        assert len(tracker.open_clip(result.render(tmp_path / name, "crop"))) == 1


def test_4k_is_tracked_in_its_own_pixels_and_can_come_back_as_1080p(tmp_path):
    path = write_clip(tmp_path / "4k.mp4", (cv2.resize(x, (3840, 2160)) for x in gliding(BOXES[:3])), crf=28)
    boxes = [box.scaled(12, 9) for box in BOXES[:3]]
    result = follow(path, boxes[0])
    assert mean_iou(result.tracks[0].observations, boxes) > 0.9
    returned = tracker.open_clip(result.render(tmp_path / "out.mp4", lines=1080))
    assert (returned.width, returned.height) == (1920, 1080)


def test_a_folder_of_numbered_pictures(tmp_path):
    for number, image in enumerate(gliding(BOXES), 1):
        cv2.imwrite(str(tmp_path / f"frame {number}.png"), image)
    (tmp_path / "notes.txt").write_text("not a picture")
    result = follow(tmp_path)
    assert mean_iou(result.tracks[0].observations, BOXES) > 0.85
    assert (
        np.abs(
            tracker.open_clip(result.render(tmp_path / "out.mp4")).image(0)[:60]
            - np.float32(result.clip.image(0)[:60])
        ).mean()
        < 6
    )


def test_a_clip_that_breaks_midway_gives_what_could_be_read_and_says_so(tmp_path):
    (tmp_path / "cut.mp4").write_bytes(PEDESTRIANS.read_bytes()[:200_000])
    result = follow(tmp_path / "cut.mp4")
    count = len(result.record.frames)
    assert 5 < count < 100
    assert f"breaks off after frame {count - 1}" in result.warnings[0]
    assert len(tracker.open_clip(result.render(tmp_path / "out.mp4"))) == count


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"a shopping list",
        b"ffconcat version 1.0\nfile plain.mp4\n",
        b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nplain.mp4\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["bad.mp4", "bad.m3u8"])
def test_what_is_no_video_is_refused_and_reads_no_other_file(content, name, tmp_path):
    PLAIN.write(tmp_path)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(tracker.ClipError, match=f"{name} is not a video"):
        tracker.open_clip(tmp_path / name)


def test_sound_alone_a_missing_file_and_a_huge_picture_are_named(tmp_path):
    with av.open(str(tmp_path / "sound.mp4"), "w") as output:
        stream = output.add_stream("aac", 48_000, layout="mono")
        output.mux([*stream.encode(PLAIN._beep()), *stream.encode(None)])
    write_clip(tmp_path / "wide.mp4", [np.zeros((16, 8200, 3), np.uint8)])
    for name, cause in {"sound.mp4": "no picture", "nothing.mp4": "No such file", "wide.mp4": "8192"}.items():
        with pytest.raises(tracker.ClipError, match=cause):
            tracker.open_clip(tmp_path / name)


def test_too_long_a_name_is_a_clip_error():
    with pytest.raises(tracker.ClipError):
        tracker.open_clip("x" * 5000)
