"""Where the shipped files are, and how an output reaches the disk."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracker.errors import OutputError

PathLike = str | os.PathLike[str]

# A wheel carries models/ and assets/ inside the package; a checkout has them beside it.
_BUNDLED = Path(__file__).parent / "bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[1]
MODELS = _ROOT / "models"
ASSETS = _ROOT / "assets"


def check_writable(path: PathLike, *inputs: PathLike) -> Path:
    """Refuse, before any work is done, an output that would fail or would replace an input."""
    path = Path(path)
    with _write_errors(path):
        if path.is_dir():
            raise OutputError(f"{path} is a folder; give a file name")
        if not path.parent.is_dir():
            raise OutputError(f"cannot write {path}: the folder {path.parent} does not exist")
        if not os.access(path.parent, os.W_OK):
            raise OutputError(f"cannot write {path}: the folder is read-only")
        if path.exists() and any(Path(source).exists() and path.samefile(source) for source in inputs):
            raise OutputError(f"{path} is the input; choose another name for the output")
    return path


@contextmanager
def whole_file(path: PathLike, *inputs: PathLike) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block ends well."""
    path = check_writable(path, *inputs)
    scratch = path.with_name(f".{secrets.token_hex(8)}.part{path.suffix}")
    try:
        with _write_errors(path):
            yield scratch
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
