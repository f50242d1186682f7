"""Boxes on still pictures, each of one of the model's kinds or of none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, permutations
from pathlib import Path

import numpy as np
from PIL import Image

from tracker.boxes import Box
from tracker.network.kinds import WORN, respelt
from tracker.recognition.class_sets import BACKGROUND
from training.faces.pictures import wider
from training.stills import Thing, voc_names, voc_things

PART, UNLISTED = "part", "unlisted"  # with BACKGROUND, the three ways to be none of the kinds
RIDDEN = ("bicycle", "horse", "motorbike")
INRIA_PERSON = Box(29, 30, 38, 100)  # where the person stands in a 96 x 160 window
MOST_PORTRAITS = 22  # of one name
PORTRAITS = {
    "caltech": "101_ObjectCategories/*/*.jpg",
    "imagenet": "imagenet/*.JPEG",
    "imagen": "imagen/*.jpg",
}
WORDS = Path(__file__).parent


def coco(data: Path) -> list[list[Thing]]:
    """The things in each picture. A line of the list is a path, then left,top,right,bottom,class for each."""
    kinds = [respelt(name) for name in (WORDS / "coco.txt").read_text().splitlines()]
    pictures = []
    for line in (data / "coco/val2017.txt").read_text().splitlines():
        name, *fields = line.split()
        path, rows = data / "coco/images" / Path(name).name, [map(int, x.split(",")) for x in fields]
        if path.exists() and rows:
            pictures.append([Thing(path, Box.from_corners(*edges), kinds[kind]) for *edges, kind in rows])
    return pictures


def voc(data: Path, split: str) -> list[list[Thing]]:
    return [voc_things(data, name) for name in voc_names(data, split)]


def walkers(data: Path) -> list[Thing]:
    windows = sorted((data / "INRIAPerson/96X160H96/Train/pos").iterdir())
    return [Thing(path, INRIA_PERSON, "person") for path in windows]


def faces(data: Path) -> Iterator[Thing]:
    """People draw round the whole head as often as round the face."""
    for picture in chain(wider(data, "tuning"), wider(data, "training")):
        for number, row in enumerate(picture.boxes[picture.valid][:4].tolist()):
            box = Box(*row)
            yield Thing(picture.path, box.grown(1.3).moved(0, -0.1 * box.h) if number % 2 else box, "face")


def portraits(data: Path, source: str) -> Iterator[Thing]:
    """Pictures of one thing each, which is taken to fill their middle. Most are of none of the kinds."""
    pictures = defaultdict(list)
    for path in sorted(data.glob(PORTRAITS[source])):
        pictures[path.parent.name if source == "caltech" else re.sub(r"n\d+_(\d+_)?", "", path.stem)].append(
            path
        )
    for line in (WORDS / "portraits.txt").read_text().splitlines():
        heading, names = line.split(": ")
        its_source, kind = heading.split(" ", 1)
        for name in names.split() if its_source == source else ():
            yield from (portrait(path, kind) for path in pictures[name][:MOST_PORTRAITS])


def thumbnails(data: Path) -> Iterator[Thing]:
    """Tiny ImageNet, whose pictures are about as coarse as a target in a clip."""
    for sample in portraits(data, "imagenet"):
        synset = sample.picture.name.split("_")[0]
        for table in data.glob(f"tiny-imagenet-200/train/{synset}/{synset}_boxes.txt"):
            for name, *edges in map(str.split, table.read_text().splitlines()):
                yield Thing(table.parent / "images" / name, Box.from_corners(*map(int, edges)), sample.kind)


def portrait(path: Path, kind: str) -> Thing:
    with Image.open(path) as picture:
        return Thing(path, Box(0, 0, *picture.size).grown(0.85), kind)


def with_riders(things: list[Thing]) -> Iterator[Thing]:
    """A rider has a box apart. People draw one box round both, which is named for what is ridden."""
    for mount, rider in permutations(things, 2):
        a, b = mount.box, rider.box
        is_astride = a.x < b.centre[0] < a.x + a.w and b.y < a.y and b.y + b.h < a.y + a.h and a.iou(b) > 0.15
        if mount.kind in RIDDEN and rider.kind == "person" and is_astride and not mount.truncated:
            yield mount._replace(box=a.hull(b))


def with_gear(things: list[Thing]) -> Iterator[Thing]:
    """One box round a person and what they hold or stand on, such as a racket or skis, is a person."""
    for person, gear in permutations(things, 2):
        both = person.box.hull(gear.box)
        is_theirs = gear.box.share_inside(person.box) > 0.1 and 0.3 < person.box.iou(both) < 0.8
        if (
            person.kind == "person"
            and gear.kind in WORN
            and is_theirs
            and person.box.area > gear.box.area / 2
        ):
            yield person._replace(box=both)


def parts(annotated: list[list[Thing]], random: np.random.Generator) -> Iterator[Thing]:
    """Small pieces of large things, other than the top of a person, which may be a face."""
    for things in annotated:
        whole = max(things, key=lambda thing: thing.box.area)
        x, y, w, h = whole.box
        if whole.box.side > 150 and not whole.truncated:
            across, down = random.uniform(0.15, 0.4, 2)
            top = random.uniform(0.35 if whole.kind == "person" else 0, 1 - down)
            box = Box(x + w * random.uniform(0, 1 - across), y + h * top, w * across, h * down)
            if all(box.iou(thing.box) < 0.2 for thing in things):
                yield Thing(whole.picture, box, PART)


def scenery(data: Path, annotated: list[list[Thing]], random: np.random.Generator) -> Iterator[Thing]:
    """Regions of the natural scenes, and regions of annotated pictures that are clear of their objects."""
    scenes = [(path, list[Thing]()) for path in sorted((data / "scenes").iterdir())[::2]]
    for path, things in scenes + [(things[0].picture, things) for things in annotated]:
        with Image.open(path) as picture:
            width, height = picture.size
        w, h = random.uniform(0.12, 0.45) * min(width, height) * np.exp(random.uniform(-0.4, 0.4, 2))
        box = Box(random.uniform(0, width - w), random.uniform(0, height - h), w, h)
        if all(box.share_inside(thing.box) < 0.1 and thing.box.share_inside(box) < 0.3 for thing in things):
            yield Thing(path, box, BACKGROUND)
