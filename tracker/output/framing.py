"""The steady crop: a virtual camera that keeps one target in view."""

import numpy as np

from tracker.boxes import Box
from tracker.results import Record, Track

ROOM = 1.7  # the view's size over the target's
MOST_ZOOM = 4
PAN_SECONDS, ZOOM_SECONDS = 0.25, 1.0  # the Gaussians that smooth the camera


def steady_views(record: Record, track: Track) -> list[Box]:
    """A view with the clip's shape for each frame of the record. It waits where the target is lost."""
    known = {frame: seen.box for frame, seen in track if seen.box}
    whole = Box(0, 0, record.width, record.height)
    if not known:
        return [whole] * len(record.frames)
    x, y, w, h = (
        np.interp(record.frames, list(known), column) for column in np.transpose(list(known.values()))
    )
    rate = len(record.times) / max(record.times[-1] - record.times[0], 0.01)
    needed = np.maximum(w / whole.w, h / whole.h) * ROOM
    share = _smoothed(needed, ZOOM_SECONDS * rate).clip(1 / MOST_ZOOM, 1)
    widths, heights = share * whole.w, share * whole.h
    lefts = (_smoothed(x + w / 2, PAN_SECONDS * rate) - widths / 2).clip(0, whole.w - widths)
    tops = (_smoothed(y + h / 2, PAN_SECONDS * rate) - heights / 2).clip(0, whole.h - heights)
    return [Box(*view) for view in np.column_stack([lefts, tops, widths, heights]).tolist()]


def _smoothed(values: np.ndarray, sigma: float) -> np.ndarray:
    reach = int(3 * sigma) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.convolve(np.pad(values, reach, "edge"), kernel / kernel.sum(), "valid")
