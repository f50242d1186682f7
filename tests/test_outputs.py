"""The looks, and each data format as its own ecosystem reads it."""

import csv
import errno
import json
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import cv2
import motmetrics
import numpy as np
import pytest
from pycocotools.coco import COCO

import tracker
from tests.clips import gliding, write_clip
from tracker import Box, Keyframe, Observation, State, Target, Track
from tracker.api.result import Result
from tracker.output import tables
from tracker.output.formats import FORMATS
from tracker.output.lettering import text_mask
from tracker.output.palette import colour_of
from tracker.results import ABSENT, Inside, Record
from tracker.styles import LOOKS

BOXES = [Box(60.5 + 4 * n, 100, 60, 70) for n in range(12)]
STILL = Box(220, 30, 60, 50)
LABEL = '=1+1 <b>&"犬"'


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """The first target is tracked on frames 0-5 and 10-11, occluded on 6 and 7, and lost on 8 and 9."""
    clip = tracker.open_clip(write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", gliding(BOXES)))
    seen = [
        Observation(box, State.OCCLUDED if n in (6, 7) else State.TRACKED, 0.9, LABEL, 0.8)
        for n, box in enumerate(BOXES)
    ]
    seen[8:10] = [replace(ABSENT, label=LABEL)] * 2
    moving = Track(1, Target((Keyframe(0, BOXES[0]),), "@name"), 0, tuple(seen))
    still = Track(2, Target((Keyframe(0, STILL),)), 0, (Observation(STILL, State.TRACKED, 1.0),) * 12)
    return Result(
        Record("clip.mp4", 12, 320, 240, 0, clip.times, "hybrid", "voc", "balanced", (moving, still)), clip
    )


def frame_of(result, tmp_path, number, look="boxes", **options):
    return tracker.open_clip(result.render(tmp_path / "out.mp4", look, **options)).image(number)


def region(image, box):
    left, top, right, bottom = map(round, box.corners)
    return np.float32(image[top:bottom, left:right])


def detail(image, box):
    return np.abs(cv2.Laplacian(region(image, box), -1)).mean()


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


@pytest.mark.parametrize("number", [0, 7, 9])
def test_blur_covers_the_target_even_while_it_is_occluded_or_briefly_lost(result, tmp_path, number):
    blurred, source = frame_of(result, tmp_path, number, "blur", focus=2), result.clip.image(number)
    assert detail(blurred, BOXES[number].grown(1.2)) < 0.2 * detail(source, BOXES[number].grown(1.2))
    assert detail(blurred, STILL) > 0.7 * detail(source, STILL)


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
    middle = cv2.resize(
        region(frame_of(result, tmp_path, 5, "crop"), Box(100, 50, 120, 140)),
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
    assert not np.array_equal(text_mask(letter, 20), text_mask("\U0010ffff", 20))


def test_methods_are_compared_side_by_side(result, tmp_path, monkeypatch):
    monkeypatch.chdir(result.clip.path.parent)
    comparison = tracker.compare("clip.mp4", targets=iter(BOXES[:1]), methods=["hybrid", "structured"])
    monkeypatch.chdir(tmp_path)  # it must still find its clip
    assert [one.tracks[0].at(0).box for one in comparison.results.values()] == [pytest.approx(BOXES[0])] * 2
    assert list(comparison.speeds) == ["hybrid", "structured"]
    assert tracker.open_clip(comparison.render(tmp_path / "out.mp4")).width == 640


def test_csv(result, tmp_path):
    text = result.save(tmp_path / "out.csv").read_text(encoding="utf-8")
    assert text.startswith("\N{BYTE ORDER MARK}frame,time,id,x,y,w,h,state,confidence,label,label_confidence")
    rows = list(csv.reader(text.splitlines()))
    assert len(rows) == 1 + 2 * 12
    assert rows[3][:12] == [
        "1",
        "0.0400",
        "1",
        "64.50",
        "100.00",
        "60.00",
        "70.00",
        "tracked",
        "0.900",
        f"'{LABEL}",
        "0.800",
        "'@name",
    ]
    assert rows[17][:8] == ["8", "0.3200", "1", "", "", "", "", "lost"]


def test_mot_by_motmetrics(result, tmp_path):
    table = motmetrics.io.loadtxt(result.save(tmp_path / "out.txt"), "mot15-2D")
    assert len(table) == 22
    assert table.loc[(4, 1), ["X", "Y", "Width", "Height"]].tolist() == list(BOXES[3])


def test_coco_by_pycocotools(result, tmp_path):
    ZipFile(result.save(tmp_path / "out.coco.zip")).extractall(tmp_path)
    coco = COCO(tmp_path / "annotations/instances_default.json")
    first = coco.loadAnns(coco.getAnnIds(imgIds=4))[0]
    assert (first["bbox"], first["track_id"], coco.cats[first["category_id"]]["name"]) == (
        list(BOXES[3]),
        1,
        LABEL,
    )
    assert len(coco.anns) == 8 + 12
    picture = cv2.imread(str(tmp_path / "images/default" / coco.imgs[4]["file_name"]))
    assert np.abs(np.float32(picture) - result.clip.image(3)).mean() < 5


@pytest.mark.parametrize("ending", ["coco.zip", "yolo.zip"])
@pytest.mark.parametrize("number", [0, 7, 9])
def test_a_zip_is_blurred_as_the_video_is(result, tmp_path, ending, number):
    with ZipFile(result.save(tmp_path / f"out.{ending}", look="blur", focus=2)) as archive:
        jpeg = archive.read(f"images/default/frame_{number:06d}.jpg")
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
    picture = cv2.imread(str(tmp_path / "images/default/frame_000000.jpg"))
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


DATUMARO = """
import datumaro, json, sys
for path, name in zip(sys.argv[1::2], sys.argv[2::2]):
    data = datumaro.Dataset.import_from(path, name)
    labels = data.categories()[datumaro.AnnotationType.label]
    print(json.dumps({
        int(item.id[-6:]): [[labels[x.label].name, x.get_bbox(), x.attributes] for x in item.annotations]
        for item in data
    }))
"""


def test_cvat_and_yolo_by_datumaro(result, tmp_path):
    """Datumaro, CVAT's own reader, needs an older OpenCV and so an environment of its own."""
    ZipFile(result.save(tmp_path / "out.yolo.zip")).extractall(tmp_path / "yolo")
    arguments = [result.save(tmp_path / "out.xml"), "cvat", tmp_path / "yolo", "yolo"]
    command = [
        sys.executable,
        "-m",
        "uv",
        "run",
        "--isolated",
        "--no-project",
        "--python",
        sys.executable,
        "--with",
        "datumaro>=1.13,<2",
        "python",
        "-c",
        DATUMARO,
    ]
    read = subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert read.returncode == 0, read.stderr
    cvat, yolo = map(json.loads, read.stdout.splitlines())
    for frames in (cvat, yolo):
        assert [label for label, _, _ in frames["3"]] == [LABEL, "unknown"]
        assert frames["3"][0][1] == pytest.approx(BOXES[3], abs=0.01)
    assert [(cvat[n][0][2]["occluded"], cvat[n][0][2]["outside"]) for n in "568"] == [
        (False, False),
        (True, False),
        (True, True),
    ]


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
