"""Proposing objects to follow, on the frames where it is worth looking."""

from typing import Protocol

from tracker.errors import OptionError
from tracker.methods.recipe import Recipe
from tracker.network.kinds import VOC_KINDS
from tracker.results import Detection, Image

AUTO_MODES = ("detect", "motion")


class Spotter(Protocol):
    warning: str | None

    def spot(self, time: float, image: Image) -> list[Detection] | None:
        """None if it did not look at this frame."""


def find_objects(recipe: Recipe, image: Image) -> list[Detection]:
    """Objects of the chosen classes in one frame, labelled as the class set names them."""
    class_set = recipe.class_set
    kinds = [kind for kinds in class_set.kinds.values() for kind in kinds] or VOC_KINDS
    found = recipe.method.finder().find(image, kinds)
    return [Detection(one.box, class_set.label_of(one.label) or one.label, one.score) for one in found]


class ObjectSpotter:
    warning = None

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._due = recipe, 0.0

    def spot(self, time: float, image: Image) -> list[Detection] | None:
        if time < self._due:
            return None
        self._due = time + self._recipe.settings.find_every - 1e-3
        return find_objects(self._recipe, image)


def spotter_for(auto: str, recipe: Recipe) -> Spotter:
    if auto not in AUTO_MODES:
        raise OptionError(f"unknown automatic start {auto!r}; choose from {', '.join(AUTO_MODES)}")
    return ObjectSpotter(recipe)
