"""The result of each example, kept from its first run so that the next visitor need not wait for it.

A visitor gets a copy. What is kept is copied from a job that did exactly what the example asks, before
its visitor could edit it.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import tracker
from tracker.files import MODELS
from webapp import examples
from webapp.job_requests import Track
from webapp.settings import Settings
from webapp.stored.projects import MADE_EARLIER, SUMMARY, Project, new_token, remove


class ExampleResults:
    def __init__(self, settings: Settings) -> None:
        self._home = settings.example_results / _edition(settings)
        self._home.mkdir(parents=True, exist_ok=True)
        for outdated in set(self._home.parent.iterdir()) - {self._home}:
            remove(outdated)

    def supply(self, name: str, project: Project) -> None:
        """Give an example's new project the kept result, or else ask for its own to be kept."""
        kept = self._home / name
        if not kept.exists():
            project.example_note.write_text(str(kept), encoding="utf-8")
            return
        with project.replacing("result") as folder:
            _copy(kept, folder)
            (folder / MADE_EARLIER).write_text(str((kept / SUMMARY).stat().st_mtime))


def keep_if_example(project: Project, request: Track) -> None:
    """Called by a job, once it has made the project's result."""
    with suppress(OSError):  # it is no example, another job was first, or there is no room
        kept = Path(project.example_note.read_text(encoding="utf-8"))
        if request == examples.EXAMPLES[kept.name].request:
            partial = kept.with_name(new_token())
            try:
                _copy(project.result, partial)
                partial.rename(kept)
            finally:
                remove(partial)


def _copy(source: Path, folder: Path) -> None:
    """Without the files' times, or a new project would look old to the sweep."""
    shutil.copytree(source, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)


def _edition(settings: Settings) -> str:
    """It changes with anything that could change a result: the code, a model, a clip or a limit."""
    folders = (Path(tracker.__file__).parent, Path(examples.__file__).parent, MODELS, examples.FOLDER)
    files = sorted(
        path for folder in folders for path in folder.rglob("*.*") if "__pycache__" not in path.parts
    )
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime) for path in files]
    return hashlib.sha256(repr((stamps, settings.result_lines, settings.found_targets)).encode()).hexdigest()[
        :16
    ]
