"""Reading the public picture sets, in their usual layouts under one data folder."""

import xml.etree.ElementTree as ET
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from tracker.boxes import Box
from tracker.network.kinds import VOC_KINDS
from tracker.results import Image

KIND_BY_VOC_NAME = {kind.replace(" ", ""): kind for kind in VOC_KINDS}
HELD_OUT = 1000  # the end of VOC's test list, which nothing is trained on


class Thing(NamedTuple):
    picture: Path
    box: Box
    kind: str
    truncated: bool = False
    difficult: bool = False


def load(path: Path) -> Image:
    return cast(Image, cv2.imread(str(path)))


def voc_names(data: Path, split: str) -> list[str]:
    """`split` is "trainval", "test", or "held-out"."""
    if split == "held-out":
        return voc_names(data, "test")[-HELD_OUT:]
    return (data / f"VOC2007/ImageSets/Main/{split}.txt").read_text().split()


def voc_things(data: Path, name: str) -> list[Thing]:
    """The annotated objects of one VOC picture."""
    things = []
    for item in ET.parse(data / f"VOC2007/Annotations/{name}.xml").findall("object"):
        left, top, right, bottom = (
            float(item.findtext(f"bndbox/{edge}", "")) for edge in ("xmin", "ymin", "xmax", "ymax")
        )
        things.append(
            Thing(
                data / f"VOC2007/JPEGImages/{name}.jpg",
                Box.from_corners(left - 1, top - 1, right, bottom),
                KIND_BY_VOC_NAME[item.findtext("name", "")],
                item.findtext("truncated") == "1",
                item.findtext("difficult") == "1",
            )
        )
    return things
