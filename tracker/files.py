"""Where the shipped files are, and how an output reaches the disk."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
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
        folder = _followed(path).parent
        if path.is_dir():
            raise OutputError(f"{path} is a folder; give a file name")
        if path.exists() and not path.is_file():
            raise OutputError(f"{path} is a device or a pipe; give a file name")
        if not folder.is_dir():
            raise OutputError(f"cannot write {path}: the folder {folder} does not exist")
        if not os.access(folder, os.W_OK):
            raise OutputError(f"cannot write {path}: the folder is read-only")
        if path.exists() and any(Path(source).exists() and path.samefile(source) for source in inputs):
            raise OutputError(f"{path} is the input; choose another name for the output")
    return path


@contextmanager
def whole_file(path: PathLike, *inputs: PathLike) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block ends well.

    As if it were written in place, a file keeps its mode and its owner, and a symlink stays one.
    """
    path = check_writable(path, *inputs)
    target = _followed(path)
    with _write_errors(path), _scratch(target.parent, path.suffix) as scratch:
        if target.exists():
            scratch.touch(0o600)  # what replaces a private file is private from its first byte
        yield scratch
        with suppress(OSError):  # there may be no earlier file, and only root may give one away
            shutil.copymode(target, scratch)
            if hasattr(os, "chown"):
                os.chown(scratch, -1, target.stat().st_gid)
                os.chown(scratch, target.stat().st_uid, -1)
        scratch.replace(target)


def write_new(path: Path, write: Callable[[Path], object]) -> Path:
    """Has `write` make a file, and gives it `free_name(path)`. Two at once get different names."""
    with _write_errors(path), _scratch(path.parent, path.suffix) as scratch:
        write(scratch)
        while True:
            with suppress(FileExistsError):
                (name := free_name(path)).touch(exist_ok=False)
                return scratch.replace(name)


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {path}: {error.strerror}") from None
    return path


def free_name(path: Path) -> Path:
    """The first of NAME.EXT, NAME-2.EXT and so on that nothing has yet."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextmanager
def _scratch(folder: Path, suffix: str) -> Iterator[Path]:
    scratch = folder / f".{secrets.token_hex(8)}.part{suffix}"
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
