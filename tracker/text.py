"""Text that users bring: files of it, and names."""

from pathlib import Path

from tracker.errors import DataError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from None


def one_line(name: str) -> str:
    """Fit to store, even if it comes from a file name that is not valid UTF-8."""
    return " ".join(name.encode(errors="replace").decode().split())
