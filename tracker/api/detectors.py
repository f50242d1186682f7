"""From a user's choices to a recipe and the detector that goes with it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tracker.detection.foreign import ForeignDetector
from tracker.detection.motion import MotionDetector, background_of
from tracker.detection.protocol import AUTO_MODES, Detector
from tracker.detection.shipped import HandDetector, ObjectDetector, OwnClassDetector
from tracker.detection.stored import StoredDetections
from tracker.detection.subjects import subjects
from tracker.detection.yolo import Yolo
from tracker.errors import OptionError
from tracker.files import PathLike
from tracker.methods.recipe import Classes, Recipe
from tracker.network.kinds import FACE
from tracker.results import Image
from tracker.video.clip import Clip

FACE_DETECTIONS = 3  # for the cost of one of other things

OwnDetector = PathLike | Callable[[Image], object]


def choose(
    method: str,
    classes: Classes,
    effort: str,
    settings: Mapping[str, object] | None,
    auto: str | None,
    detector: OwnDetector | None,
    detections: PathLike | None = None,
    footage: tuple[Clip, range] | None = None,
    thorough: bool = False,
) -> tuple[Recipe, Detector]:
    if auto not in (None, *AUTO_MODES):
        raise OptionError(f"unknown automatic start {auto!r}; choose from {', '.join(AUTO_MODES)}")
    if (auto == "motion") + (detector is not None) + (detections is not None) > 1:
        raise OptionError(
            "give only one of: a detector, stored detections, and the automatic start by motion"
        )
    function = detector if detector is None or callable(detector) else Yolo(Path(detector))
    recipe = Recipe.choose(method, classes, effort, settings, _foreign_names(function, classes))
    if isinstance(model := function, Yolo) and model.is_general and recipe.class_set.is_general:
        return recipe, ForeignDetector(lambda image: subjects(model(image), image), recipe.class_set)
    if function:
        return recipe, ForeignDetector(function, recipe.class_set)
    if detections is not None and footage:
        return recipe, StoredDetections(Path(detections), footage[0].times)
    if auto == "motion":
        return recipe, MotionDetector(background_of(*footage) if footage else None)
    return recipe, _shipped(recipe)


def _shipped(recipe: Recipe) -> Detector:
    class_set = recipe.class_set
    if class_set.is_recognised and (classifier := recipe.classifier):
        return HandDetector(classifier) if class_set.changing else OwnClassDetector(recipe.find, classifier)
    detector = ObjectDetector(recipe.find, class_set, recipe.objects.kinds)
    if list(class_set.kinds) == [FACE]:
        detector.interval = recipe.settings.find_every / FACE_DETECTIONS
    return detector


def _foreign_names(function: Callable[[Image], object] | None, classes: Classes) -> list[str]:
    """A function does not list its classes, so it is taken to have any that are asked for in a list."""
    if isinstance(function, Yolo):
        return function.names
    return list(classes) if function and isinstance(classes, list | tuple) else []
