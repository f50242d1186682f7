"""A user's own classes: read from a folder of pictures, and kept as one file of their crops."""

import unicodedata
import zlib
from collections.abc import Collection, Mapping
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import cv2
from pydantic import BaseModel, Field

from tracker.arguments import checked
from tracker.errors import ClipError, DataError, OutputError
from tracker.files import PathLike, check_writable, whole_file
from tracker.recognition.class_sets import ClassSet, shipped_set
from tracker.results import OTHER, UNKNOWN, Image
from tracker.schemas import parse_json
from tracker.text import one_line
from tracker.video.pictures import picture_paths, read_picture

CROP_SIDE = 256  # pictures are kept at most this large; no feature extractor sees more
MOST_CLASSES, MOST_PICTURES = 100, 2000
LONGEST_NAME = 255  # as for a folder
LARGEST_ENTRY = 1_000_000  # bytes
MANIFEST = "classes.json"


class Manifest(BaseModel):
    format: Literal["followspot-classes"]
    version: Literal[1]
    name: Annotated[str, Field(max_length=LONGEST_NAME)]
    classes: dict[Annotated[str, Field(max_length=LONGEST_NAME)], list[str]]  # the zip's entries, by label


@checked
def load_classes(path: PathLike) -> ClassSet:
    """From a folder with a subfolder of pictures for each class, or from a file of `save_classes`."""
    path = Path(path)
    try:
        return _read_folder(path) if path.is_dir() else _read_file(path, path.name)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or error}") from error
    except ClipError as error:
        raise DataError(str(error)) from error


@checked
def save_classes(class_set: ClassSet, path: PathLike) -> Path:
    if not class_set.pictures:
        raise DataError(f"{class_set.name} is built in; only your own classes can be saved")
    if _holds_something_else(check_writable(path)):
        raise OutputError(
            f"{path} exists and is not a saved class set; choose another name, such as pets.zip"
        )
    with whole_file(path) as scratch:
        scratch.write_bytes(packed(class_set))
    return Path(path)


def packed(class_set: ClassSet) -> bytes:
    """The content of its file, which a saved result holds too."""
    manifest = Manifest(format="followspot-classes", version=1, name=class_set.name, classes={})
    with ZipFile(content := BytesIO(), "w") as archive:
        for number, (label, pictures) in enumerate(class_set.pictures.items()):
            # Entries are numbered, so a label never becomes a path.
            manifest.classes[label] = [f"{number}/{place}.png" for place in range(len(pictures))]
            for entry, picture in zip(manifest.classes[label], pictures, strict=True):
                archive.writestr(entry, cv2.imencode(".png", picture)[1].tobytes())
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return content.getvalue()


def unpacked(content: bytes) -> ClassSet:
    return _read_file(BytesIO(content), "the result's own_classes")


@checked
def classes_from_pictures(paths: Mapping[str, Collection[PathLike]], name: str = "my classes") -> ClassSet:
    """A class set from picture files, by label."""
    _check_counts(paths)
    try:
        pictures = {
            label: [_shrunk(read_picture(file, f"{label}/{file.name}")) for file in map(Path, files)]
            for label, files in paths.items()
        }
    except ClipError as error:
        raise DataError(str(error)) from error
    return _class_set(name, pictures)


def _holds_something_else(path: Path) -> bool:
    """A set may have any name, so its ending cannot show that another file was named by mistake."""
    try:
        with ZipFile(path) as archive:
            return MANIFEST not in archive.namelist()
    except (OSError, BadZipFile):
        return path.exists() and path.stat().st_size > 0


def _read_folder(folder: Path) -> ClassSet:
    subfolders = sorted(
        p for p in folder.iterdir() if p.is_dir() and not p.name.startswith((".", "__MACOSX"))
    )
    return classes_from_pictures({sub.name: picture_paths(sub) for sub in subfolders}, folder.resolve().name)


def _read_file(file: Path | BytesIO, name: str) -> ClassSet:
    try:
        with ZipFile(file) as archive:
            manifest = parse_json(Manifest, _entry(archive, MANIFEST), name, "a saved class set")
            _check_counts(manifest.classes)
            pictures = {
                label: [read_picture(BytesIO(_entry(archive, e)), f"{name}: {e}", CROP_SIDE) for e in entries]
                for label, entries in manifest.classes.items()
            }
    except (BadZipFile, KeyError, ValueError, RuntimeError, EOFError, zlib.error) as error:
        raise DataError(f"{name} is not a saved class set, or it is damaged") from error
    return _class_set(manifest.name, pictures)


def _entry(archive: ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    # Python reads no more of a stored or deflated entry than is asked for, whatever its header says.
    if entry.file_size > LARGEST_ENTRY or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise DataError(
            "this class set unpacks to more than a saved one can; make it again from its pictures"
        )
    with archive.open(entry) as file:
        return file.read(LARGEST_ENTRY)


def _check_counts(classes: Mapping[str, Collection[object]]) -> None:
    if not classes:
        raise DataError("there are no classes: give one subfolder of pictures for each")
    for label, pictures in classes.items():
        if not pictures:
            raise DataError(f"the class {label!r} has no pictures")
    if len(classes) > MOST_CLASSES or sum(map(len, classes.values())) > MOST_PICTURES:
        raise DataError(f"a class set has at most {MOST_CLASSES} classes and {MOST_PICTURES} pictures")


def _shrunk(picture: Image) -> Image:
    scale = min(1, CROP_SIDE / max(picture.shape))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(picture.dtype)


def _class_set(name: str, pictures: Mapping[str, list[Image]]) -> ClassSet:
    # macOS stores accents apart from their letters.
    named = {one_line(unicodedata.normalize("NFC", label)): crops for label, crops in pictures.items()}
    if len(named) < len(pictures) or named.keys() & {"", OTHER, UNKNOWN}:
        raise DataError(f"each class needs a name of its own, and not {OTHER!r} or {UNKNOWN!r}")
    if max(map(len, [name, *named])) > LONGEST_NAME:
        raise DataError(f"the name of a class, or of a set, has at most {LONGEST_NAME} characters")
    # The prefix keeps a user's "hands" apart from the built-in set, and their "dog" from the bank's.
    name = one_line(name)
    kinds = {label: (f"own {label}",) for label in named}
    return ClassSet(f"own {name}" if shipped_set(name) else name, kinds, pictures=named)
