"""The errors that a user's input can cause. Each message is one line that names the cause."""


class TrackerError(Exception):
    """Something that the user can put right."""


class ClipError(TrackerError):
    """The clip cannot be read."""


class BoxError(TrackerError, ValueError):
    """A box has no area, is not four numbers, or lies outside the frame."""


class OptionError(TrackerError, ValueError):
    """An argument is unknown or out of range."""


class ArgumentTypeError(OptionError, TypeError):
    """An argument has the wrong type, is missing, or is not one that the call takes."""


class DataError(TrackerError):
    """A saved result, a class set or a ground-truth file cannot be read."""


class OutputError(TrackerError):
    """An output cannot be written."""


class NothingFoundError(TrackerError):
    """An automatic start found nothing to follow."""


class MissingPackageError(TrackerError, ImportError):
    """A call needs an optional package that is not installed."""
