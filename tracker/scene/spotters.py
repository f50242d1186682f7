"""Proposing objects to follow: with the method's finder, by skin colour, or by motion."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from tracker.boxes import Box
from tracker.errors import OptionError
from tracker.methods.recipe import Recipe
from tracker.network.kinds import VOC_KINDS
from tracker.recognition.classifier import Classifier
from tracker.results import OTHER, Detection, Image
from tracker.scene.motion import MotionSpotter
from tracker.scene.skin import find_hands
from tracker.video.clip import Clip

AUTO_MODES = ("detect", "motion")
LEAST_SCORE = 0.5
MOST_PROPOSALS = 16  # that are shown to the classifier
SURE = 0.8  # the classifier's chance above which it overrules the finder
HAND_INTERVAL = 0.1


class Spotter(Protocol):
    interval: float  # seconds between its looks
    least_score: float  # a weaker proposal can confirm a track, but not start one
    holds: bool  # whether its boxes are to be believed over the tracker's

    @property
    def warning(self) -> str | None: ...

    def spot(self, time: float, image: Image) -> list[Detection] | None:
        """None if it cannot tell."""


class ObjectSpotter:
    """Objects of the chosen classes, labelled as the class set names them."""

    least_score, warning = LEAST_SCORE, None

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.holds = recipe.class_set.morphing
        self.interval = HAND_INTERVAL if self.holds else recipe.settings.find_every

    def spot(self, time: float, image: Image) -> list[Detection]:
        class_set, classifier = self._recipe.class_set, self._recipe.classifier
        if classifier and class_set.morphing:
            return [_named(classifier, image, box) for box in find_hands(image)]
        finder = self._recipe.method.finder()
        if classifier and class_set.pictures:
            proposals = finder.find(image, VOC_KINDS)[:MOST_PROPOSALS]
            return [_named(classifier, image, one.box) for one in proposals]
        found = finder.find(
            image, [kind for kinds in class_set.kinds.values() for kind in kinds] or VOC_KINDS
        )
        return [Detection(one.box, class_set.label_of(one.label) or one.label, one.score) for one in found]


def find_objects(recipe: Recipe, image: Image) -> list[Detection]:
    """What an automatic start would follow in one frame, best first."""
    class_set, classifier = recipe.class_set, recipe.classifier
    found = [one for one in ObjectSpotter(recipe).spot(0, image) if one.score >= LEAST_SCORE]
    is_named_by_finder = not (class_set.morphing or class_set.pictures)
    if classifier and is_named_by_finder:
        found = [_with_second_opinion(classifier, image, one) for one in found]
    return sorted(found, key=lambda one: -one.score)


def spotter_for(auto: str, recipe: Recipe, clip: Clip, span: range) -> Spotter:
    if auto not in AUTO_MODES:
        raise OptionError(f"unknown automatic start {auto!r}; choose from {', '.join(AUTO_MODES)}")
    return MotionSpotter(clip, span) if auto == "motion" else ObjectSpotter(recipe)


def _with_second_opinion(classifier: Classifier, image: Image, found: Detection) -> Detection:
    named = _named(classifier, image, found.box)
    return replace(found, label=named.label) if named.score > SURE else found


def _named(classifier: Classifier, image: Image, box: Box) -> Detection:
    """With its likeliest class, scored by the chance that it is not `other`."""
    chances = dict(zip(classifier.labels, np.exp(-classifier.costs(image, box)), strict=True))
    score = float(1 - chances.pop(OTHER))
    return Detection(box, max(chances, key=chances.__getitem__), score)
