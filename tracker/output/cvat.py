"""A record as CVAT for video 1.1."""

import json
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from tracker.boxes import Box
from tracker.output.classes import class_of, classes_in
from tracker.output.formats import strided
from tracker.output.mask_codes import run_lengths
from tracker.output.palette import hex_colour_of
from tracker.results import Record, State, Track

NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
TOLERANCE = 0.03  # of a box's width or height: how far CVAT's interpolation may put an edge from ours

Shapes = dict[int, dict[str, str]]  # the attributes of a track's elements, by frame


def write_cvat(record: Record, path: Path, *, every: int = 1) -> None:
    """Its tracks have one label each, so a change of label starts another. `every` thins only the masks."""
    root = ET.Element("annotations")
    labels = [
        {"name": NOT_XML.sub("", name), "color": hex_colour_of(number), "type": "any", "attributes": []}
        for number, name in enumerate(classes_in(record), 1)
    ]
    # CVAT takes no labels from an upload to a task. A comment may not hold two hyphens in a row.
    pasted = json.dumps(labels).replace("-", r"\u002d")
    root.append(ET.Comment(f" Paste this into the Raw tab of the task's labels:\n{pasted}\n"))
    ET.SubElement(root, "version").text = "1.1"
    task = ET.SubElement(ET.SubElement(root, "meta"), "task")
    _add_texts(task, name=record.clip_name, size=record.clip_frames, mode="interpolation")
    _add_texts(task, start_frame=0, stop_frame=record.clip_frames - 1)
    _add_texts(ET.SubElement(task, "original_size"), width=record.width, height=record.height)
    listed = ET.SubElement(task, "labels")
    for label in labels:
        _add_texts(ET.SubElement(listed, "label"), **label | {"attributes": ""})
    for number, (track, name, tag, shapes) in enumerate(_pieces(record, strided(record.frames, every))):
        element = ET.SubElement(root, "track", id=str(number), label=NOT_XML.sub("", name), source="auto")
        element.set("group_id", str(track.id))
        for frame, shape in shapes.items():
            ET.SubElement(element, tag, shape, frame=str(frame), outside="0")
            if frame + 1 not in shapes and frame + 1 < record.clip_frames:
                ET.SubElement(element, tag, shape, frame=str(frame + 1), outside="1", keyframe="1")
    ET.indent(root)
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _pieces(record: Record, masked: range) -> Iterator[tuple[Track, str, str, Shapes]]:
    """Each of CVAT's tracks: ours, its label, its kind of shape, and its shapes."""
    for track in record.tracks:
        classes = {frame: class_of(track, seen) for frame, seen in track}
        for name, run in groupby(classes, classes.__getitem__):
            clipped = ((n, box.clipped(record.width, record.height)) for n in run if (box := track.at(n).box))
            if boxes := {frame: box for frame, box in clipped if box.area}:
                yield track, name, "box", _box_shapes(track, boxes)
        # CVAT cannot track a mask. It stores each as a track of one frame, and imports that as a shape.
        for frame, seen in track:
            if (mask := seen.mask) and frame in masked:
                place = {side: str(getattr(mask, side)) for side in ("left", "top", "width", "height")}
                rle = ", ".join(map(str, run_lengths(mask.bits())))
                shape = {"rle": rle, **place, "keyframe": "1", "occluded": "0"}
                yield track, classes[frame], "mask", {frame: shape}


def _box_shapes(track: Track, boxes: dict[int, Box]) -> Shapes:
    """The importer keeps only the keyframes. The rest are for readers that do not interpolate."""
    keyframes = _keyframes(track, boxes)
    return {
        frame: {
            **dict(zip(("xtl", "ytl", "xbr", "ybr"), (f"{edge:.2f}" for edge in box.corners), strict=True)),
            "keyframe": str(int(frame in keyframes)),
            "occluded": str(int(track.at(frame).state is State.OCCLUDED)),
        }
        for frame, box in boxes.items()
    }


def _keyframes(track: Track, boxes: dict[int, Box]) -> set[int]:
    """The user's, the ends of each run and each change of state; then Douglas and Peucker's in between."""
    drawn = {key.frame for key in track.target.keyframes}
    frames, corners = list(boxes), np.array([box.corners for box in boxes.values()])
    allowed = np.maximum(TOLERANCE * np.tile(corners[:, 2:] - corners[:, :2], 2), 0.5)
    kept = [
        index
        for index, frame in enumerate(frames)
        if frame in drawn
        or not (frame - 1 in boxes and frame + 1 in boxes)
        or track.at(frame).state is not track.at(frame - 1).state
    ]
    spans = list(pairwise(kept))
    while spans:
        first, last = spans.pop()
        straight = np.linspace(corners[first], corners[last], last - first + 1)
        errors = (abs(corners[first : last + 1] - straight) / allowed[first : last + 1]).max(axis=1)
        if errors.max() > 1:
            kept.append(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    return {frames[index] for index in kept}


def _add_texts(parent: ET.Element, **children: object) -> None:
    for tag, value in children.items():
        ET.SubElement(parent, tag).text = NOT_XML.sub("", str(value))
