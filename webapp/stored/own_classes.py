"""Looking into a project's own classes. A worker wrote their file, so the server may read it."""

from zipfile import ZipFile

from tracker.recognition.own_classes import MANIFEST, Manifest
from webapp.errors import GoneError
from webapp.stored.projects import Project


def counts(project: Project) -> dict[str, int] | None:
    """How many pictures each class has."""
    if not project.classes.exists():
        return None
    with ZipFile(project.classes) as archive:
        return {label: len(entries) for label, entries in _entries(archive).items()}


def picture(project: Project, label: str, place: int) -> bytes:
    with ZipFile(project.classes) as archive:
        try:
            return archive.read(_entries(archive)[label][place])
        except LookupError:
            raise GoneError("these classes have no such picture") from None


def _entries(archive: ZipFile) -> dict[str, list[str]]:
    return Manifest.model_validate_json(archive.read(MANIFEST)).classes
