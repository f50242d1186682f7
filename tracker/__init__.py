"""Follow and name anything in a video.

import tracker

result = tracker.track("clip.mp4", box=(120, 80, 64, 48))
result.render("annotated.mp4")
result.save("tracks.csv")

live = tracker.create("hybrid")
live.init(first_frame, (120, 80, 64, 48))
seen = live.update(next_frame)  # .box .state .confidence .label

many = tracker.create_multi(classes="person")
for seen in many.update(frame):  # .id too
    ...
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from tracker.boxes import Box
from tracker.errors import (
    ArgumentTypeError,
    BoxError,
    ClipError,
    DataError,
    MissingPackageError,
    NothingFoundError,
    OptionError,
    OutputError,
    TrackerError,
)

if TYPE_CHECKING:
    from tracker.api.batch import track_batch
    from tracker.api.clips import open_clip
    from tracker.api.comparison import Comparison, compare
    from tracker.api.live import LiveMultiTracker, LiveTracker, create, create_multi, warm_up
    from tracker.api.measuring import Measurement, measure
    from tracker.api.result import Result, load
    from tracker.api.selecting import Selection, select
    from tracker.api.tracking import detect, track
    from tracker.covers import Cover
    from tracker.gauges import Gauges, Line, Ruler, Zone
    from tracker.masks import Mask
    from tracker.recognition.class_sets import ClassSet
    from tracker.recognition.own_classes import classes_from_pictures, load_classes, save_classes
    from tracker.results import (
        Click,
        Detection,
        Event,
        Keyframe,
        Observation,
        Progress,
        State,
        Target,
        Track,
        TrackedObject,
    )
    from tracker.styles import Style

__all__ = [
    "ArgumentTypeError", "Box", "BoxError", "ClassSet", "Click", "ClipError", "Comparison", "Cover",
    "DataError", "Detection", "Event", "Gauges", "Keyframe", "Line", "LiveMultiTracker", "LiveTracker",
    "Mask", "Measurement", "MissingPackageError", "NothingFoundError", "Observation", "OptionError",
    "OutputError", "Progress", "Result", "Ruler", "Selection", "State", "Style", "Target", "Track",
    "TrackedObject", "TrackerError", "Zone", "classes_from_pictures", "compare", "create", "create_multi",
    "detect", "load", "load_classes", "measure", "open_clip", "save_classes", "select", "track",
    "track_batch", "warm_up",
]  # fmt: skip

# ONNX Runtime reads this as it is imported. Nothing later stops it from sending telemetry and storing a
# device identifier. Child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Searched in this order, lightest first, when a name is first used, so that `import tracker` is quick.
_HOMES = (
    "styles", "gauges", "results", "recognition.class_sets", "api.clips", "api.live", "api.result",
    "api.tracking", "api.measuring", "api.comparison", "api.batch", "api.selecting",
    "recognition.own_classes",
)  # fmt: skip


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"tracker.{home}"), name, None):
            return found
    raise AttributeError(f"module 'tracker' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
