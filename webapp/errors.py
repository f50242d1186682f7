"""What the page refuses, beyond what the library does. Each message says what to do."""

from tracker.errors import TrackerError


class PageError(TrackerError):
    status = 400


class LockedError(PageError):
    status = 401


class GoneError(PageError):
    status = 404


class LimitError(PageError):
    status = 413


class WorkerError(PageError):
    """A worker crashed or hung on this task."""

    status = 422


class BusyError(PageError):
    status = 429


class StoppedError(PageError):
    status = 409


class DiskError(PageError):
    status = 507

    @classmethod
    def caused_by(cls, error: OSError) -> PageError:
        """Without the path that the system's own message holds."""
        if isinstance(error, FileNotFoundError):
            return GoneError("this has expired or was deleted")
        return cls(f"the server's disk is full or failing ({error.strerror}); try again later")
