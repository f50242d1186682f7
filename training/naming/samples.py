"""Show still pictures to the models as a tracker would: python -m training.naming.samples DATA SAMPLES.npz"""

import zlib
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import chain
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
import typer

from tracker.boxes import Box
from tracker.detection.opinion import opinion, surroundings
from tracker.features.crops import crop, grey
from tracker.network.embedding import EmbeddingExtractor
from tracker.results import Image
from training.naming import sources
from training.stills import Thing, load, voc_names

LEAST_SIDE = 28  # pixels
HELD_OUT_EVERY = 5  # pictures


def chosen_things(data: Path, random: np.random.Generator) -> list[Thing]:
    """The numbers set the model's prior: people are the commonest target, and a fifth are of no kind."""

    def some(things: Iterable[Thing], most: int, least: int = 0) -> list[Thing]:
        """So many of each kind. Those of a rare kind are repeated."""
        by_kind = defaultdict(list)
        for thing in things:
            if thing.box.side > LEAST_SIDE and min(thing.box[2:]) > 8 and not thing.difficult:
                by_kind[thing.kind].append(thing)
        return [
            kin[i]
            for kin in by_kind.values()
            for i in np.resize(random.permutation(len(kin)), np.clip(len(kin), least, most))
        ]

    coco, voc, unseen = sources.coco(data), sources.voc(data, "trainval"), sources.voc(data, "held-out")
    in_coco, in_voc, in_unseen = (list(chain(*pictures)) for pictures in (coco, voc, unseen))
    thumbnails = list(sources.thumbnails(data))
    whole = [thing for thing in in_voc if not thing.truncated]
    return [
        *some(in_coco, 150, least=70),
        *some(in_voc, 170),
        *some((thing for thing in in_coco + whole if thing.kind == "person"), 1400),
        *some((thing for thing in whole if thing.kind == "car"), 300),
        *some(sources.walkers(data), 200),
        *some((one for things in coco + voc for one in sources.with_riders(things)), 120),
        *some(sources.faces(data), 800),
        *(thing for source in sources.PORTRAITS for thing in sources.portraits(data, source)),
        *some((thing for thing in thumbnails if thing.kind != sources.UNLISTED), 80),
        *some((thing for thing in thumbnails if thing.kind == sources.UNLISTED), 1200),
        *some(chain(*map(sources.with_gear, coco)), 400),
        *some((thing for thing in in_unseen if thing.kind != "person"), 22),
        *some((thing for thing in in_unseen if thing.kind == "person" and not thing.truncated), 100),
        *some(chain(*map(sources.with_riders, unseen)), 20),
        *some(sources.parts(unseen, random), 150),
        *some(sources.parts(voc, random), 900),
        *some(sources.scenery(data, coco, random), 1000),
    ]


def as_video_shows_it(picture: Image, box: Box, random: np.random.Generator) -> tuple[Image, Box]:
    """A tracker's box is loose, now and then very loose, and its target is often small or colourless."""
    error = 0.1 if random.random() < 0.2 else 0.04
    box = box.moved(*random.normal(0, error, 2) * box[2:])
    box = box.resized(*np.exp(random.normal(0, 2 * error, 2)) * box[2:])
    shrink = min(1.0, np.exp(random.uniform(np.log(24), np.log(240))) / box.side)
    view = surroundings(box.scaled(shrink, shrink)).scaled(1 / shrink, 1 / shrink)
    view = view.clipped(picture.shape[1], picture.shape[0])
    size = max(4, round(view.w * shrink)), max(4, round(view.h * shrink))
    small = crop(picture, view, size)
    if random.random() < 0.12:
        small = np.dstack([grey(small)] * 3)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 95))])[1]
    inside = box.intersection(view).moved(-view.x, -view.y).scaled(size[0] / view.w, size[1] / view.h)
    shown = cast(Image, cv2.imdecode(packed, cv2.IMREAD_COLOR))
    if random.random() < 0.06:  # things tumble, and cameras are held sideways
        return np.ascontiguousarray(shown.swapaxes(0, 1)), Box(inside.y, inside.x, inside.h, inside.w)
    return shown, inside


def is_held_out(picture: Path, unseen: Container[str]) -> bool:
    """The network knows VOC too well, but for the `unseen`. A thumbnail gives the detectors no context."""
    if "VOC2007" in picture.parts:
        return picture.stem in unseen
    if "tiny-imagenet-200" in picture.parts:
        return False
    return zlib.crc32(picture.name.encode() + picture.parent.name.encode()) % HELD_OUT_EVERY == 0


def main(data: Path, samples: Path) -> None:
    """Every crop is embedded. The slower detectors see only those of the held-out pictures."""
    random, columns = np.random.default_rng(0), defaultdict[str, Any](list)
    unseen = set(voc_names(data, "held-out"))
    for thing in sorted(chosen_things(data, random)):
        view = as_video_shows_it(load(thing.picture), thing.box, random)
        columns["kinds"].append(thing.kind)
        columns["pictures"].append(str(thing.picture))
        columns["embeddings"].append(EmbeddingExtractor().describe(*view))
        columns["held_out"].append(held_out := is_held_out(thing.picture, unseen))
        if held_out:
            columns["opinions"].append(opinion(*view))
    np.savez(samples, **columns)


if __name__ == "__main__":
    typer.run(main)
