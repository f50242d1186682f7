"""The data formats, and which one a file name asks for."""

from pathlib import Path

from tracker.errors import OptionError, OutputError
from tracker.files import PathLike

FORMATS = {
    "csv": ".csv",
    "json": ".json",
    "mot": ".txt",
    "cvat": ".xml",
    "coco": ".coco.zip",
    "yolo": ".yolo.zip",
    "masks": ".masks.zip",
}
WITH_PICTURES = ("coco", "yolo")


def format_of(path: PathLike) -> str:
    name = "." + Path(path).name.lower()
    for data_format, ending in FORMATS.items():
        if name.endswith(ending):
            return data_format
    raise OutputError(
        f"cannot tell the format of {Path(path).name}; end its name with {', '.join(FORMATS.values())}"
    )


def strided(frames: range, every: int) -> range:
    if every < 1:
        raise OptionError(f"every must be a whole number, 1 or more; got {every!r}")
    return frames[::every]


def check_ending(path: PathLike, *endings: str) -> str:
    if (ending := Path(path).suffix.lower()) not in endings:
        raise OutputError(f"cannot write {Path(path).name}; end its name with {' or '.join(endings)}")
    return ending
