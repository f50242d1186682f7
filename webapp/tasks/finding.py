"""Finding objects on one frame, and the classes to find them among."""

from collections.abc import Mapping
from pathlib import Path

import tracker
from tracker.files import ASSETS
from tracker.methods.recipe import saved_classes
from tracker.methods.registry import DEFAULT_METHOD, METHODS
from tracker.recognition.class_sets import BUILT_IN, ClassSet, subset
from tracker.results import Detection
from webapp.errors import PageError
from webapp.job_requests import OWN_CLASSES, Detect
from webapp.stored.projects import Project
from webapp.tasks.editing import current

SAMPLE = ASSETS / "examples/bottle.mp4"  # to warm up on


def prepare(method: str = DEFAULT_METHOD) -> None:
    """Load the models that a job with this method needs, and compile its kernels."""
    tracker.warm_up(method)
    tracker.detect(SAMPLE, method=method)


def prepare_every_method() -> None:
    """This leaves the compiled kernels on disk, where the other workers find them."""
    for method in METHODS:
        prepare(method)
    print("Every method is warmed up.", flush=True)


def class_set(project: Project, classes: str) -> ClassSet:
    if classes != OWN_CLASSES:
        return BUILT_IN.get(classes) or subset(classes.split(","))
    if not project.classes.exists():
        raise PageError("add pictures of your own classes first, or choose another class set")
    return tracker.load_classes(project.classes)


def detect(project: Project, request: Detect) -> list[Detection]:
    classes = class_set(project, request.classes)
    return tracker.detect(project.clip, request.frame, method=request.method, classes=classes)


def keep_classes(project: Project, source: Path | Mapping[str, list[Path]]) -> None:
    """Make the project's own classes from a saved set, a folder or pictures."""
    own = tracker.load_classes(source) if isinstance(source, Path) else tracker.classes_from_pictures(source)
    tracker.save_classes(own, project.classes)


def keep_classes_of_result(project: Project) -> None:
    if not (classes := saved_classes(current(project).record)).pictures:
        raise PageError("this result has no classes of its own")
    tracker.save_classes(classes, project.classes)
