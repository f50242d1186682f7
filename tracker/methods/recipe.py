"""A user's choices of method, class set, effort and settings, checked and loaded."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tracker.detection.opinion import opinion
from tracker.detection.protocol import ObjectModel
from tracker.errors import OptionError
from tracker.files import PathLike
from tracker.methods.protocol import Method
from tracker.methods.registry import (
    DEFAULT_CLASSES,
    DEFAULT_EFFORT,
    DEFAULT_METHOD,
    check_effort,
    load_method,
)
from tracker.methods.settings import Settings, changed
from tracker.network.embedding import EmbeddingExtractor
from tracker.recognition.class_sets import BUILT_IN, NONE, ClassSet, shipped_set, subset
from tracker.recognition.classifier import Classifier
from tracker.recognition.pooled import PooledClassifier
from tracker.recognition.prototypes import prototype_classifier
from tracker.recognition.recogniser import Recogniser
from tracker.results import Detection, Image, Record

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
        classes: Classes = DEFAULT_CLASSES,
        effort: str = DEFAULT_EFFORT,
        settings: Mapping[str, object] | None = None,
        foreign: Collection[str] = (),
    ) -> Recipe:
        """`foreign` are the class names of a user's detector."""
        parts = load_method(method)
        check_effort(method, effort)
        return cls(
            method, parts, _class_set(classes, foreign), changed(parts.efforts[effort], settings or {})
        )

    @classmethod
    def recall(cls, record: Record) -> Recipe:
        """The choices behind a saved record."""
        settings = known_settings(record.method, record.settings)
        return cls.choose(record.method, saved_classes(record), record.effort, settings)

    @cached_property
    def classifier(self) -> Classifier | None:
        """The exemplar classifier, if that is what names the targets."""
        if self.class_set.pictures and self.method.extractor is EmbeddingExtractor:
            return prototype_classifier(self.class_set)
        extractor = self.method.hand_extractor if self.class_set.square else self.method.extractor
        return (
            Classifier(extractor(), self.class_set) if self.class_set.kinds and not self._is_pooled else None
        )

    def target_classifier(self) -> Classifier | PooledClassifier | None:
        """For the crops of one target."""
        return PooledClassifier(self.class_set, opinion) if self._is_pooled else self.classifier

    def recogniser(self) -> Recogniser | None:
        """A fresh one, for one target."""
        if not self.class_set.kinds:
            return None
        return Recogniser(
            self.class_set.labels, self.settings, changing=self.class_set.changing, calibrated=self._is_pooled
        )

    def category(self, label: str) -> str | None:
        """The label, if it is one that a locator can use: a class that the models know."""
        is_known = self.classifier.knows(label) if self.classifier else label in self.class_set.kinds
        return label if is_known else None

    def find(self, image: Image, kinds: Collection[str], detail: float = 1) -> list[Detection]:
        """Objects of those of these kinds that the method's model knows, best first.

        `detail` scales the number of pixels that the model sees.
        """
        known = set(kinds).intersection(self.objects.kinds)
        return self.objects.find(image, known, detail * self.settings.megapixels * 1e6) if known else []

    @property
    def _is_pooled(self) -> bool:
        """The kind model needs the network's embedding, and knows only the shipped kinds."""
        has_shipped_kinds = bool(self.class_set.kinds) and not self.class_set.is_recognised
        return has_shipped_kinds and self.method.extractor is EmbeddingExtractor

    @cached_property
    def objects(self) -> ObjectModel:
        return self.method.objects()


def saved_classes(record: Record) -> ClassSet:
    """No classes, if they were those of a user's detector, or their own and saved without the pictures."""
    if not record.own_classes:
        return shipped_set(record.classes) or NONE
    from tracker.recognition.own_classes import unpacked

    return unpacked(record.own_classes)


def known_settings(method: str, settings: Mapping[str, object]) -> dict[str, object]:
    """Those that this method has. The rest were changed for another."""
    defaults = load_method(method).efforts[DEFAULT_EFFORT]
    return {name: value for name, value in settings.items() if name in vars(defaults)}


def _class_set(classes: Classes, foreign: Collection[str]) -> ClassSet:
    """Class names come before paths, so a folder named "car" is given as "./car"."""
    if isinstance(classes, ClassSet):
        return classes
    if isinstance(classes, str):
        if classes in BUILT_IN:
            return BUILT_IN[classes]
        try:
            return subset(classes.split(","), foreign)
        except OptionError:
            if not os.path.exists(classes):  # noqa: PTH110, as Path.exists can raise
                raise
    elif isinstance(classes, Sequence):
        return subset(classes, foreign)
    from tracker.recognition.own_classes import load_classes  # its picture readers are slow to import

    return load_classes(classes)
