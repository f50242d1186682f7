"""Each data format, as its own ecosystem reads it."""

import csv
import json
import subprocess
import sys
import xml.etree.ElementTree as ET
from dataclasses import replace
from zipfile import ZipFile

import cv2
import motmetrics
import numpy as np
import pytest
import yaml
from pycocotools.coco import COCO

import tracker
from tests.clips import gliding, write_clip
from tests.made_records import made_record, made_track
from tests.two_targets import BOXES, LABEL, STILL, two_targets
from tracker import Box, Result
from tracker.analysis.events import with_events
from tracker.masks import Mask
from tracker.output import adapters, cvat, labelling
from tracker.output.classes import SHIPPED_IDS
from tracker.output.stills import stills
from tracker.results import Track
from tracker.styles import Style


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return two_targets(tmp_path_factory.mktemp("clip"))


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
    tracks, yolo = map(json.loads, read.stdout.splitlines())
    for frames, labels in (tracks, [LABEL, "object"]), (yolo, [LABEL]):
        assert [label for label, _, _ in frames["3"]] == labels
        assert frames["3"][0][1] == pytest.approx(BOXES[3], abs=0.01)
    assert [(tracks[n][0][2]["occluded"], tracks[n][0][2]["outside"]) for n in "568"] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def unzipped(write, result, folder, **options):
    record, path = result.record, folder / "out.zip"
    write(record, path, stills(record, result.clip, Style(), None), **options)
    ZipFile(path).extractall(folder)
    return folder


def with_tracks(result, *tracks):
    return Result(replace(result.record, tracks=tracks), result.clip)


def test_the_csv_has_a_track_only_within_its_life(tmp_path):
    record = made_record(made_track(1, [STILL] * 50), made_track(2, [STILL, None, STILL], start=20))
    rows = csv.DictReader(Result(record).save(tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["frame"], row["state"]) for row in rows if row["id"] == "2"] == [
        ("20", "tracked"), ("21", "lost"), ("22", "tracked"),
    ]  # fmt: skip


def test_events_read_a_track_no_more_often_for_being_many(monkeypatch):
    reads = []
    monkeypatch.setattr(Track, "label", property(lambda _: reads.append(1) or "person"))
    blinking = made_track(1, ([STILL] + [None] * 15) * 40)
    assert len(with_events(made_record(blinking)).events) > 70
    assert len(reads) < 5


def test_yolo_zips_of_two_clips_with_one_name_merge(result, tmp_path):
    other = tracker.open_clip(write_clip(tmp_path / "clip.mp4", gliding(BOXES[::-1])))
    people = with_tracks(result, made_track(1, BOXES), made_track(2, [STILL] * 12, "other"))
    mixed = with_tracks(
        Result(result.record, other), made_track(1, BOXES, "car"), made_track(2, [STILL] * 12)
    )
    for one in people, mixed:
        unzipped(labelling.write_yolo, one, tmp_path, every=2)
    settings = yaml.safe_load((tmp_path / "data.yaml").read_text("utf-8"))
    train, val = ({path.stem for path in (tmp_path / settings[part]).iterdir()} for part in ("train", "val"))
    assert sorted(int(stem[-6:]) for stem in train) == [0, 0, 2, 2, 4, 4, 6, 6]
    assert sorted(int(stem[-6:]) for stem in val) == [8, 8, 10, 10]
    rows = [row for path in tmp_path.glob("labels/*/*.txt") for row in path.read_text().splitlines()]
    assert sorted(settings["names"][int(row.split()[0])] for row in rows) == ["car"] * 6 + ["person"] * 12
    assert not {"other", "unknown", "object"} & set(settings["names"].values())


def test_the_shipped_classes_keep_their_numbers():
    names = ("person", "car", "dog", "clock", "face", "quadruped", "rock", "paper")
    assert [SHIPPED_IDS[name] for name in names] == [0, 2, 11, 79, 80, 81, 82, 83]


def test_a_target_with_no_class_exports_under_its_name(result, tmp_path):
    named = with_tracks(result, made_track(1, BOXES, "other", name="Rex"), made_track(2, [STILL] * 12))
    unzipped(labelling.write_yolo, named, tmp_path, names=["Tom", "Rex"])
    assert yaml.safe_load((tmp_path / "data.yaml").read_text())["names"] == {0: "Tom", 1: "Rex"}
    assert {path.read_text()[:2] for path in tmp_path.glob("labels/*/*.txt")} == {"1 "}
    coco = COCO(unzipped(labelling.write_coco, named, tmp_path) / "annotations/instances_default.json")
    assert [one["name"] for one in coco.cats.values()] == ["person", "Rex"]
    assert ET.parse(named.save(tmp_path / "out.xml")).find("track").get("label") == "Rex"
    with pytest.raises(tracker.OutputError, match="give each a name"):
        with_tracks(result, made_track(1, BOXES, "other")).save(tmp_path / "out.yolo.zip")


def test_cvats_keyframes_are_few_and_give_the_path_back(tmp_path):
    boxes = [Box(100 + 80 * np.sin(n / 40), 50 + n / 3, 40, 80) for n in range(300)]
    record = made_record(made_track(1, boxes, "a--b"))
    path = Result(record).save(tmp_path / "out.xml")
    keys = ET.parse(path).findall("track/box[@keyframe='1']")
    assert len(keys) < 40
    frames, lefts = ([float(key.get(name)) for key in keys] for name in ("frame", "xtl"))
    assert np.interp(range(300), frames, lefts) == pytest.approx([box.x for box in boxes], abs=1.25)
    pasted = json.loads(path.read_text().splitlines()[3])
    assert [label["name"] for label in pasted] == [ET.parse(path).findtext(".//label/name")] == ["a--b"]


@pytest.fixture(scope="module")
def masked(result):
    """Target 300 is a ring with an island beside it, and target 2 has no pixel."""
    bits = np.zeros((240, 320), np.uint8)
    cv2.circle(bits, (90, 130), 25, 1, 14)
    bits[120:135, 126:140] = 1
    tracks = (made_track(300, BOXES, mask=Mask.of(bits > 0)), made_track(2, [STILL] * 12, mask=Mask()))
    return with_tracks(result, *tracks), bits > 0


def test_masks_in_coco_by_pycocotools(masked, tmp_path):
    result, bits = masked
    coco = COCO(
        unzipped(labelling.write_coco, result, tmp_path, every=5) / "annotations/instances_default.json"
    )
    assert list(coco.imgs) == [1, 6, 11]
    ring, empty = coco.imgToAnns[6]
    assert np.array_equal(coco.annToMask(ring), bits) and ring["area"] == bits.sum()
    assert not coco.annToMask(empty).any()


def test_masks_in_yolo_are_one_polygon_each(masked, tmp_path):
    result, bits = masked
    labels = next(unzipped(labelling.write_yolo, result, tmp_path).glob("labels/val/*.txt"))
    ring, box = (np.reshape(np.float32(row.split()[1:]), (-1, 2)) for row in labels.read_text().splitlines())
    drawn = cv2.fillPoly(np.zeros(bits.shape, np.uint8), [np.int32(ring * (320, 240))], 1)
    assert (drawn != bits).sum() < 0.02 * bits.sum()
    assert len(box) == 4


def test_masks_in_cvat_are_tracks_of_one_frame(masked, tmp_path):
    result, bits = masked
    cvat.write_cvat(result.record, tmp_path / "out.xml", every=6)
    tracks = ET.parse(tmp_path / "out.xml").findall("track[mask]")
    assert [[(x.get("frame"), x.get("outside")) for x in track] for track in tracks] == [
        [("0", "0"), ("1", "1")], [("6", "0"), ("7", "1")],
    ]  # fmt: skip
    left, top, width, height = (int(tracks[0][0].get(name)) for name in ("left", "top", "width", "height"))
    runs = list(map(int, tracks[0][0].get("rle").split(",")))
    read = np.repeat(np.arange(len(runs)) % 2, runs).reshape(height, width)
    assert np.array_equal(read, bits[top : top + height, left : left + width]) and read.sum() == bits.sum()


@pytest.mark.parametrize(("track_id", "depth"), [(255, np.uint8), (300, np.uint16)])
def test_masks_as_pictures(masked, tmp_path, track_id, depth):
    result, bits = masked
    record = with_tracks(result, replace(result.tracks[0], id=track_id)).record
    labelling.write_masks(record, tmp_path / "out.masks.zip")
    with ZipFile(tmp_path / "out.masks.zip") as archive:
        assert archive.namelist() == [f"{n:05d}.png" for n in range(12)]
        ids = cv2.imdecode(np.frombuffer(archive.read("00003.png"), np.uint8), cv2.IMREAD_UNCHANGED)
    assert ids.dtype == depth and np.array_equal(ids, bits * track_id)


def test_pandas_has_the_csvs_rows_with_numbers_as_numbers(result):
    table = adapters.to_pandas(result.record)
    first = table[table.id == 1].set_index("frame")
    assert (len(table), first.x[1], first.label[1], first.name[1]) == (24, 64.5, LABEL, "@name")
    assert np.isnan(first.x[8]) and first.state[8] == "lost"
    assert list(adapters.to_pandas(with_tracks(result).record).columns) == list(table.columns)


def test_supervision_draws_the_detections(result, masked):
    import supervision

    assert adapters.to_supervision(result.record, 6).tracker_id.tolist() == [2]
    assert adapters.to_supervision(with_tracks(result).record, 6).is_empty()
    found = adapters.to_supervision(masked[0].record, 3)
    assert (found.xyxy[0].tolist(), found["class_name"][0]) == (list(BOXES[3].corners), "person")
    drawn = supervision.MaskAnnotator().annotate(np.zeros((240, 320, 3), np.uint8), found)
    assert np.array_equal(drawn.any(axis=2), masked[1])
    with pytest.raises(tracker.OptionError, match="frame 12 was not tracked"):
        adapters.to_supervision(result.record, 12)


def test_a_missing_package_is_named(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(tracker.TrackerError, match="pip install pandas"):
        adapters.to_pandas(result.record)
