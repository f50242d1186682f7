"""What the blur hides, in the video and in the data files."""

from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest

import tracker
from tests.clips import write_clip
from tests.test_faces import framed
from tests.two_targets import BOXES, STILL, detail, frame_of, region, two_targets
from tracker import Box, Keyframe, Observation, State, Target, Track
from tracker.analysis.doubts import Reason, doubts
from tracker.api.result import Result
from tracker.commands.outputs import Outputs
from tracker.covers import Cover, Glimpse
from tracker.detection.faces import find_faces
from tracker.files import ASSETS
from tracker.masks import Mask
from tracker.output.formats import FORMATS
from tracker.output.patches import SOLID_YUV
from tracker.output.privacy import Concealer
from tracker.results import ABSENT, Record
from tracker.styles import COVERS, Style
from tracker.video.frame import Planes

RATE, WIDTH, HEIGHT = 25, 480, 360
WALKER, FACE_OF_WALKER, LEGS = Box(100, 80, 70, 200), Box(123, 84, 24, 28), Box(110, 220, 50, 50)
FAR = Box(330, 100, 50, 140)
BLUR = Style("blur")


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return two_targets(tmp_path_factory.mktemp("clip"))


@pytest.mark.parametrize("number", [0, 7, 9])
def test_blur_covers_the_target_even_while_it_is_occluded_or_briefly_lost(result, tmp_path, number):
    blurred, source = frame_of(result, tmp_path, number, "blur", focus=2), result.clip.image(number)
    assert detail(blurred, BOXES[number].grown(1.2)) < 0.2 * detail(source, BOXES[number].grown(1.2))
    assert detail(blurred, STILL) > 0.7 * detail(source, STILL)


@pytest.mark.parametrize("ending", ["coco.zip", "yolo.zip"])
@pytest.mark.parametrize("number", [0, 7, 9])
def test_a_zip_is_blurred_as_the_video_is(result, tmp_path, ending, number):
    with ZipFile(result.save(tmp_path / f"out.{ending}", look="blur", focus=2)) as archive:
        jpeg = archive.read(next(name for name in archive.namelist() if name.endswith(f"{number:06d}.jpg")))
    picture, source = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), result.clip.image(number)
    assert detail(picture, BOXES[number]) < 0.2 * detail(source, BOXES[number])
    assert detail(picture, STILL) > 0.7 * detail(source, STILL)
    video = frame_of(result, tmp_path, number, "blur", focus=2)
    assert np.abs(region(picture, BOXES[number]) - region(video, BOXES[number])).mean() < 3


def test_a_blurred_picture_of_odd_size_keeps_its_size_and_colours(result, tmp_path):
    (tmp_path / "frames").mkdir()
    cv2.imwrite(str(tmp_path / "frames/0.png"), np.full((239, 319, 3), (30, 200, 60), np.uint8))
    track = replace(result.tracks[0], observations=result.tracks[0].observations[:1])
    record = replace(result.record, width=319, height=239, times=(0,), tracks=(track,))
    odd = Result(record, tracker.open_clip(tmp_path / "frames"))
    ZipFile(odd.save(tmp_path / "out.yolo.zip", look="blur")).extractall(tmp_path)
    picture = cv2.imread(str(next(tmp_path.glob("images/*/*.jpg"))))
    assert picture.shape == (239, 319, 3)
    assert np.abs(np.float32(picture) - (30, 200, 60)).max() < 6


def test_the_blur_leaves_names_out_of_all_but_the_working_file(result, tmp_path):
    named = result.renamed(1, "Annabel").renamed(2, "Bob").relabelled(1, "guide", 0, 3)
    assert "Annabel" in named.events[0].caption
    for ending in FORMATS.values():
        content = named.save(tmp_path / f"out{ending}", look="blur", focus=2).read_bytes()
        assert (b"Annabel" in content) == (ending == ".json")
    table = (tmp_path / "out.csv").read_bytes()
    assert b"Bob" in table and b"target 1 is now" in table
    passed_on = named.anonymised().save(tmp_path / "out.json").read_bytes()
    assert b"Annabel" not in passed_on and b"Bob" not in passed_on
    with pytest.raises(tracker.OptionError, match="unknown look"):
        named.save(tmp_path / "out.csv", look="Blur")


def track_of(track_id, boxes, label="person", start=0, occluded=()):
    seen = (
        Observation(box, State.OCCLUDED if n in occluded else State.TRACKED, 0.95, label) if box else ABSENT
        for n, box in enumerate(boxes, start)
    )
    return Track(track_id, Target((Keyframe(start, boxes[0]),)), start, tuple(seen))


def record_of(*tracks, frames=100, **more):
    times = tuple(n / RATE for n in range(frames))
    return Record("clip.mp4", frames, WIDTH, HEIGHT, 0, times, "hybrid", "person", "balanced", tracks, **more)


def painted(record, frame, luma, **style):
    chroma = np.full((len(luma) // 2, luma.shape[1] // 2), 128, np.uint8)
    return Concealer(record, Style("blur", **style))(Planes(luma.copy(), chroma, chroma.copy()), frame).y


def shown(record, frame, box, **style):
    """The most that is left of any pixel of the box, and the least: (0, 0) is hidden, and (1, 1) is clear."""
    white = np.full((record.height, record.width), 255, np.uint8)
    luma = region(
        painted(record, frame, white, **style, cover="solid"), box.clipped(record.width, record.height)
    )
    return tuple((x - SOLID_YUV[0]) / (255 - SOLID_YUV[0]) for x in (luma.max(), luma.min()))


HIDDEN, CLEAR = (0, 0), (1, 1)


@pytest.mark.parametrize("scale", [1, 0.5, 1.5])
def test_a_users_cover_is_opaque_to_its_corners_at_any_size_and_place(scale):
    random = np.random.default_rng(0)
    white = np.full((int(HEIGHT * scale), int(WIDTH * scale)), 255, np.uint8)
    for _ in range(60):
        box = Box(*random.uniform(-3, 340, 2), *np.exp(random.uniform(2, 6, 2)))
        record = record_of(covers=(Cover(box, 3, 5),))
        luma = painted(record, 4, white, cover="solid", hide=(7,))
        assert (region(luma, box.clipped(WIDTH, HEIGHT).scaled(scale, scale)) == SOLID_YUV[0]).all()
    assert shown(record, 2, box) == shown(record, 5, box) == CLEAR


def test_the_edge_is_soft():
    luma = painted(
        record_of(track_of(1, [WALKER])), 0, np.full((HEIGHT, WIDTH), 255, np.uint8), cover="solid"
    )
    assert np.abs(np.diff(np.float32(luma[180]))).max() < 0.3 * 255


@pytest.mark.parametrize("cover", COVERS)
def test_a_cover_keeps_too_little_to_be_undone(cover):
    """The cover is linear but for rounding, so its rank is how many numbers it keeps of a picture."""
    random, box = np.random.default_rng(0), Box(200, 100, 80, 80)
    record = record_of(track_of(1, [box], "face"))
    pictures = (cv2.resize(random.integers(0, 256, (36, 48), np.uint8), (WIDTH, HEIGHT)) for _ in range(100))
    covered = np.array([region(painted(record, 0, x, cover=cover), box).ravel() for x in pictures])
    assert np.linalg.matrix_rank(covered, tol=40) <= 30


def test_faces_only_leaves_the_body_clear():
    record = record_of(track_of(1, [WALKER]))
    assert shown(record, 0, FACE_OF_WALKER, part="face") == shown(record, 0, LEGS) == HIDDEN
    assert shown(record, 0, LEGS, part="face") == CLEAR


@pytest.mark.parametrize("label", ["person", "face", "car"])
def test_faces_only_covers_all_of_a_box_that_may_be_a_face(label):
    head = Box(200, 100, 60, 90)
    assert shown(record_of(track_of(1, [head], label)), 0, head, part="face") == HIDDEN


def test_a_mask_is_followed_only_on_a_body_and_unless_it_misses_most_of_its_box():
    box, hip = Box(100, 20, 150, 330), Box(225, 200, 20, 30)
    for label, width, expected in ("person", 70, CLEAR), ("person", 20, HIDDEN), ("car", 70, HIDDEN):
        track = track_of(1, [box], label)
        seen = replace(track.observations[0], mask=Mask.of(np.ones((330, width), bool), 100, 20))
        record = record_of(replace(track, observations=(seen,)))
        assert shown(record, 0, hip) == expected
        assert shown(record, 0, Box(100, 200, 20, 100)) == HIDDEN


def test_the_way_in_and_out_is_covered():
    boxes = [Box(20 + 10 * n, 100, 30, 30) for n in range(40)]
    record = record_of(track_of(1, boxes[10:30], "face", start=10))
    assert all(shown(record, n, boxes[n]) == HIDDEN for n in range(4, 36))
    assert shown(record, 60, Box(0, 0, WIDTH, HEIGHT)) == CLEAR


@pytest.mark.parametrize("astray", [None, Box(20, 300, 30, 30)])
def test_a_gap_is_covered_along_the_way_between_its_ends(astray):
    boxes = [Box(20 + 10 * n, 100, 30, 30) for n in range(40)]
    record = record_of(track_of(1, boxes[:5] + [astray] * 30 + boxes[35:], "face", occluded=range(5, 35)))
    assert all(shown(record, n, box) == HIDDEN for n, box in enumerate(boxes))
    (doubt,) = doubts(record, BLUR)[:1]
    assert (doubt.frames.start, doubt.track_id) == (5, 1) and doubt.frames.stop >= 35
    assert doubt.reason is (Reason.HIDDEN if astray else Reason.LOST)
    assert boxes[20].share_inside(doubt.box) == 1


def test_glimpses_are_covered_unless_the_targets_were_chosen():
    glimpses = Glimpse(5, FAR, "person", 0.15, (FAR,), (FAR,)), Glimpse(5, FACE_OF_WALKER, "face", 0.9)
    record = record_of(track_of(1, [WALKER] * 9), glimpses=glimpses)
    assert [shown(record, n, FAR.grown(0.8)) for n in range(3, 8)] == [CLEAR, HIDDEN, HIDDEN, HIDDEN, CLEAR]
    assert shown(record, 5, FAR, hide=(1,)) == CLEAR
    assert shown(record, 5, FACE_OF_WALKER, hide=(1,)) == HIDDEN


@pytest.mark.parametrize("name", ["person", "guide"])
def test_a_glimpse_covers_a_clear_target_only_if_it_is_somebody_else(name):
    own = (
        Glimpse(0, FACE_OF_WALKER, "face", 0.9),
        Glimpse(0, FACE_OF_WALKER.moved(2, -14), "face", 0.2),
        Glimpse(0, WALKER.grown(1.1), "person", 0.9),
        Glimpse(0, WALKER._replace(h=80), "person", 0.2),
    )
    record = record_of(track_of(1, [WALKER], name), glimpses=own)
    assert shown(record, 0, WALKER, clear=(1,)) == shown(record, 0, WALKER, focus=1) == CLEAR
    over_the_shoulder, in_arms, child = Box(108, 90, 18, 20), Box(120, 160, 20, 22), Box(110, 170, 45, 110)
    for box, label in (over_the_shoulder, "face"), (in_arms, "face"), (child, "person"):
        crowded = replace(record, glimpses=(*own, Glimpse(0, box, label, 0.3)))
        assert shown(crowded, 0, box.grown(0.7), clear=(1,)) == HIDDEN


def test_doubts_are_merged_and_printed(tmp_path, capsys):
    hidden = track_of(1, [WALKER] * 100, occluded=(10, 11, 20, 21, 80))
    glimpses = [Glimpse(n, FAR, "person", 0.8) for n in (40, 45, 50)] + [Glimpse(90, FAR, "person", 0.2)]
    record = record_of(hidden, glimpses=tuple(glimpses))
    assert [(x.frames, x.track_id, x.reason) for x in doubts(record, BLUR)] == [
        (range(10, 22), 1, Reason.HIDDEN),
        (range(40, 51), None, Reason.GLIMPSED),
        (range(80, 81), 1, Reason.HIDDEN),
    ]
    assert doubts(record, Style()) == []
    assert {x.reason for x in doubts(record, Style("blur", clear=(1,)))} == {Reason.REGAINED, Reason.GLIMPSED}
    Outputs(None, [tmp_path / "a.yolo.zip"], BLUR).report(record)
    assert "frames 40-50, at 330,100,50,140: something was seen but not followed" in capsys.readouterr().err


def test_a_track_that_ends_in_the_open_is_doubted_and_one_that_leaves_is_not():
    record = record_of(track_of(1, [WALKER] * 20), track_of(2, [WALKER._replace(x=400)] * 20))
    assert [(x.frames.start, x.track_id, x.reason) for x in doubts(record, BLUR)] == [(20, 1, Reason.ENDS)]


def texture(seed, width=WIDTH, height=HEIGHT):
    random = np.random.default_rng(seed)
    coarse, fine = (random.integers(0, 128, (height // x, width // x, 3), np.uint8) for x in (40, 4))
    return cv2.resize(coarse, (width, height)) + cv2.resize(fine, (width, height))


def test_one_weak_detection_is_carried_both_ways_with_its_thing_and_the_camera(tmp_path):
    ground, thing, images = texture(0, 800), texture(1, 40, 40), []
    boxes = [Box(60 + 6 * n, 100 + 2 * n, 40, 40) for n in range(40)]
    for n, (x, y, w, h) in enumerate(boxes):
        images.append(ground[:, 4 * n : 4 * n + WIDTH].copy())
        images[-1][y : y + h, x : x + w] = thing
    (tmp_path / "det.txt").write_text("21,-1,181,141,40,40,0.2\n")
    clip = write_clip(tmp_path / "clip.mp4", images)
    result = tracker.track(clip, detections=tmp_path / "det.txt", look="blur")
    record = result.record
    near = [n for n in record.frames if abs(record.time(n) - record.time(20)) < 0.35]
    assert not record.tracks and len(near) > 5
    assert all(shown(record, n, boxes[n]) == HIDDEN for n in near)
    assert tracker.load(result.save(tmp_path / "saved.json")).record.glimpses[0].path.keys() >= set(near)
    assert shown(record, near[-1], boxes[near[0]].grown(0.2)) == CLEAR


def test_the_last_frame_of_each_shot_is_seen_and_nothing_is_carried_over_a_cut(tmp_path):
    images = [texture(n // 6) for n in range(12)]
    for n, x in (5, 40), (11, 300):
        images[n][100:140, x : x + 40] = 255

    def detect_white(image):
        box = cv2.boundingRect(cv2.erode(np.uint8(image.min(axis=2) > 240), np.ones((5, 5))))
        return [(*box, 0.9, "plate")] if box[2] else []

    record = tracker.track(
        write_clip(tmp_path / "clip.mp4", images), detector=detect_white, look="blur"
    ).record
    first, second = Box(40, 100, 40, 40), Box(300, 100, 40, 40)
    assert shown(record, 5, first) == shown(record, 11, second) == HIDDEN
    assert shown(record, 6, first) == shown(record, 5, second) == CLEAR


@pytest.mark.parametrize("classes", ["person", "face"])
def test_neither_low_effort_nor_the_limit_on_tracks_uncovers_a_head(classes):
    """These people are far off, and their faces are too small to be found."""
    clip = ASSETS / "examples/pedestrians.mp4"
    people = tracker.detect(clip, 42, classes="person")
    options = {"effort": "fast", "most_targets": 1, "start": 40, "stop": 46, "look": "blur"}
    record = tracker.track(clip, classes=classes, **options).record
    assert len(people) > 3
    for box in (one.box for one in people if one.score > 0.7):
        assert shown(record, 42, box.resized(box.w / 3, box.h)._replace(h=box.h / 7), part="face") == HIDDEN


@pytest.mark.parametrize("classes", ["person", "face"])
def test_no_face_is_found_in_the_blurred_video(tmp_path, classes):
    tile, _ = framed(40, 64, 80)
    crowd = np.tile(tile, (3, 5, 1))
    assert len(find_faces(crowd)) >= 15
    result = tracker.track(write_clip(tmp_path / "clip.mp4", [crowd] * 2), classes=classes, look="blur")
    assert not [x for x in find_faces(frame_of(result, tmp_path, 1, "blur", part="face")) if x.score > 0.5]
