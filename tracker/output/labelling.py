"""A record in the formats of training tools: COCO, YOLO, and masks as pictures."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import cv2
import numpy as np

from tracker.analysis.frames import by_frame
from tracker.boxes import Box
from tracker.errors import OutputError
from tracker.masks import Mask
from tracker.output.classes import OBJECT, class_ids, class_of, classes_in
from tracker.output.formats import strided
from tracker.output.mask_codes import polygon, run_lengths
from tracker.output.stills import Stills
from tracker.results import Image, Record, State

VALIDATION_SHARE = 0.2


class Instance(NamedTuple):
    track_id: int
    label: str
    box: Box
    mask: Mask | None


def write_coco(record: Record, path: Path, stills: Stills, *, every: int = 1) -> None:
    ids, instances = class_ids(record), _instances(record)
    images: list[dict[str, object]] = []
    annotations: list[dict[str, object]] = []
    with ZipFile(path, "w") as archive:
        for frame, image in stills(strided(record.frames, every)):
            name = f"frame_{frame:06d}.jpg"
            archive.writestr(f"images/default/{name}", _jpeg(image))
            images.append(
                {"id": frame + 1, "file_name": name, "width": record.width, "height": record.height}
            )
            for track_id, label, box, mask in instances[frame]:
                annotations.append({
                    "id": len(annotations) + 1, "image_id": frame + 1, "track_id": track_id,
                    "category_id": ids[label] + 1, "bbox": [round(value, 2) for value in box],
                    "area": round(box.area, 2), "iscrowd": 0,
                    **({} if mask is None else _coco_mask(mask, record)),
                })  # fmt: skip
        categories = [
            {"id": ids[label] + 1, "name": label} for label in sorted(classes_in(record), key=ids.__getitem__)
        ]
        content = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
        archive.writestr("annotations/instances_default.json", json.dumps(content))


def write_yolo(
    record: Record, path: Path, stills: Stills, *, every: int = 1, names: Sequence[str] = ()
) -> None:
    """Ultralytics' layout, which several clips can share. `names` are the only classes to keep, in order."""
    names = list(dict.fromkeys(names)) or [label for label in class_ids(record) if label != OBJECT]
    if not set(names).intersection(classes_in(record)):
        raise OutputError("no target has a class for YOLO to learn; give each a name or a label first")
    instances, frames, stem = _instances(record), strided(record.frames, every), None
    has_masks = any(one.mask for on_frame in instances.values() for one in on_frame)
    # Neighbouring frames are nearly the same picture, so validation gets the end and not a random few.
    training = frames[: max(1, int(len(frames) * (1 - VALIDATION_SHARE)))]
    with ZipFile(path, "w") as archive:
        for frame, image in stills(frames):
            stem = stem or _unique_stem(record, image)
            name = f"{'train' if frame in training else 'val'}/{stem}_{frame:06d}"
            rows = (
                f"{names.index(one.label)} {_yolo_shape(one, record, has_masks)}\n"
                for one in instances[frame]
                if one.label in names
            )
            archive.writestr(f"images/{name}.jpg", _jpeg(image))
            archive.writestr(f"labels/{name}.txt", "".join(rows))
        # A JSON string is a YAML string too, whatever the name holds.
        listed = "".join(f"  {n}: {json.dumps(label, ensure_ascii=False)}\n" for n, label in enumerate(names))
        archive.writestr("data.yaml", f"train: images/train\nval: images/val\nnames:\n{listed}")


def write_masks(record: Record, path: Path, *, every: int = 1) -> None:
    """A grey PNG for each frame, whose pixels are track ids: of 8 bits, or of 16 if an id needs them."""
    depth = np.min_scalar_type(max((track.id for track in record.tracks), default=0))
    if depth.itemsize > 2:
        raise OutputError("a PNG cannot hold an id over 65535")
    alive = by_frame(record)
    with ZipFile(path, "w") as archive:
        for frame in strided(record.frames, every):
            ids = np.zeros((record.height, record.width), depth)
            for track, seen in alive[frame]:
                if seen.mask:
                    ids[seen.mask.window][seen.mask.bits()] = track.id
            archive.writestr(f"{frame:05d}.png", cv2.imencode(".png", ids)[1].tobytes())


def _instances(record: Record) -> dict[int, list[Instance]]:
    """A detector must not be taught the predicted box of something that cannot be seen."""
    return {
        frame: [
            Instance(track.id, class_of(track, seen), box, seen.mask)
            for track, seen in alive
            if seen.box and seen.state is State.TRACKED
            if (box := seen.box.clipped(record.width, record.height)).area
        ]
        for frame, alive in by_frame(record).items()
    }


def _jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def _coco_mask(mask: Mask, record: Record) -> dict[str, object]:
    counts = run_lengths(mask.in_frame(record.width, record.height).T)  # COCO's runs go down the columns
    return {
        "segmentation": {"size": [record.height, record.width], "counts": counts},
        "area": sum(counts[1::2]),
    }


def _yolo_shape(one: Instance, record: Record, as_polygon: bool) -> str:
    """A data set may not mix boxes with polygons, so there a box stands in for a mask that is missing."""
    left, top, right, bottom = one.box.corners
    if not as_polygon:
        points = np.array([one.box.centre, one.box[2:]])
    elif not one.mask or len(points := polygon(one.mask)) < 3:
        points = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return " ".join(f"{value:.6f}" for value in (points / (record.width, record.height)).flat)


def _unique_stem(record: Record, first: Image) -> str:
    """Cameras give different clips the same name, so their pictures tell them apart."""
    pictures = b"".join([first.tobytes(), *(thumbnail.luma for thumbnail in record.fingerprint)])
    digest = hashlib.sha256(record.clip_name.encode() + pictures).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(record.clip_name).stem)[:40].strip('-') or 'clip'}-{digest}"
