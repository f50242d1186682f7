"""Each data format, as its own ecosystem reads it."""

import csv
import json
import subprocess
import sys
from zipfile import ZipFile

import cv2
import motmetrics
import numpy as np
import pytest
from pycocotools.coco import COCO

from tests.two_targets import BOXES, LABEL, two_targets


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
    cvat, yolo = map(json.loads, read.stdout.splitlines())
    for frames in (cvat, yolo):
        assert [label for label, _, _ in frames["3"]] == [LABEL, "unknown"]
        assert frames["3"][0][1] == pytest.approx(BOXES[3], abs=0.01)
    assert [(cvat[n][0][2]["occluded"], cvat[n][0][2]["outside"]) for n in "568"] == [
        (False, False),
        (True, False),
        (True, True),
    ]
