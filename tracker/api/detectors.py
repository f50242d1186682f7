"""From a user's choices to a recipe and the detector that goes with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from tracker.covers import PERSON
from tracker.detection.detr import USUAL_PIXELS
from tracker.detection.everyday import EverydayObjects
from tracker.detection.foreign import ForeignDetector
from tracker.detection.motion import MotionDetector, background_of
from tracker.detection.protocol import AUTO_MODES, Detector
from tracker.detection.shipped import HandDetector, ObjectDetector, OwnClassDetector
from tracker.detection.stored import StoredDetections
from tracker.detection.subjects import subjects
from tracker.detection.thorough import (
    FACE_SECONDS,
    OBJECT_SECONDS,
    FaceLookout,
    HeadLookout,
    PersonLookout,
    ThoroughDetector,
)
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
    """A `thorough` detector is for the blur. It does at least what that needs, whatever the effort."""
    if auto not in (None, *AUTO_MODES):
        raise OptionError(f"unknown automatic start {auto!r}; choose from {', '.join(AUTO_MODES)}")
    if (auto == "motion") + (detector is not None) + (detections is not None) > 1:
        raise OptionError(
            "give only one of: a detector, stored detections, and the automatic start by motion"
        )
    function = detector if detector is None or callable(detector) else Yolo(Path(detector))
    recipe = Recipe.choose(method, classes, effort, settings, _foreign_names(function, classes))
    chosen = _given(recipe, function, detections, auto, footage)
    if not thorough:
        return recipe, chosen or _shipped(recipe)
    return recipe, _thorough(recipe, chosen, footage[0].times[footage[1][-1]] if footage else None)


def _given(
    recipe: Recipe,
    function: Callable[[Image], object] | None,
    detections: PathLike | None,
    auto: str | None,
    footage: tuple[Clip, range] | None,
) -> Detector | None:
    """The detector that the user asked for in place of the shipped one."""
    if isinstance(model := function, Yolo) and model.is_general and recipe.class_set.is_general:
        return ForeignDetector(lambda image: subjects(model(image), image), recipe.class_set)
    if function:
        return ForeignDetector(function, recipe.class_set)
    if detections is not None and footage:
        return StoredDetections(Path(detections), footage[0].times)
    return MotionDetector(background_of(*footage) if footage else None) if auto == "motion" else None


def _thorough(recipe: Recipe, given: Detector | None, last_time: float | None) -> Detector:
    megapixels = max(recipe.settings.megapixels, USUAL_PIXELS / 1e6)
    detector = given or _shipped(replace(recipe, settings=replace(recipe.settings, megapixels=megapixels)))
    own = recipe.settings.find_every if detector.interval is None else detector.interval
    longest = FACE_SECONDS if list(recipe.class_set.kinds) == [FACE] else OBJECT_SECONDS
    return ThoroughDetector(detector, min(own, longest), [] if given else _lookouts(recipe), last_time)


def _lookouts(recipe: Recipe) -> list[Detector]:
    """People are looked for by DETR and by their faces, whichever of the two is tracked."""
    class_set, has_detr = recipe.class_set, isinstance(recipe.objects, EverydayObjects)
    wants_faces = not class_set.is_general and class_set.label_of(FACE)
    faces: list[Detector] = [] if wants_faces and has_detr else [FaceLookout()]
    if class_set.is_general or class_set.label_of(PERSON):
        return faces if has_detr else [*faces, PersonLookout()]
    return [*faces, HeadLookout()] if wants_faces else []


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
