"""A user's choices of method, class set, effort and settings, checked and loaded."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tracker.errors import OptionError
from tracker.files import PathLike
from tracker.methods.protocol import Method
from tracker.methods.registry import DEFAULT_EFFORT, DEFAULT_METHOD, EFFORTS, load_method
from tracker.methods.settings import Settings, changed
from tracker.recognition.class_sets import NONE, ClassSet, shipped_set, subset
from tracker.recognition.classifier import Classifier
from tracker.results import Record

Classes = ClassSet | PathLike | Sequence[str]


@dataclass(frozen=True)
class Recipe:
    name: str
    method: Method
    class_set: ClassSet
    settings: Settings

    @classmethod
    def choose(
        cls,
        method: str = DEFAULT_METHOD,
        classes: Classes = "voc",
        effort: str = DEFAULT_EFFORT,
        settings: Mapping[str, object] | None = None,
    ) -> Recipe:
        if effort not in EFFORTS:
            raise OptionError(f"unknown effort {effort!r}; choose from {', '.join(EFFORTS)}")
        parts = load_method(method)
        return cls(method, parts, _class_set(classes), changed(parts.efforts[effort], settings or {}))

    @classmethod
    def recall(cls, record: Record) -> Recipe:
        """The choices behind a saved record. A user's own classes are not saved with it."""
        return cls.choose(record.method, shipped_set(record.classes) or NONE, record.effort)

    @cached_property
    def classifier(self) -> Classifier | None:
        return Classifier(self.method.describer(), self.class_set) if self.class_set.kinds else None


def _class_set(classes: Classes) -> ClassSet:
    """Class names come before paths, so a folder named "car" is given as "./car"."""
    if isinstance(classes, ClassSet):
        return classes
    if isinstance(classes, str):
        if shipped := shipped_set(classes):
            return shipped
        if not os.path.exists(classes):  # noqa: PTH110, as Path.exists can raise
            return subset(classes.split(","))  # raises, naming the unknown class
    elif isinstance(classes, Sequence):
        return subset(classes)
    from tracker.recognition.own_classes import load_classes  # its picture readers are slow to import

    return load_classes(classes)
