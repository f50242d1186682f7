"""Position, velocity and acceleration, from a parabola fitted round each frame.

This is Savitzky and Golay's filter for frames that may be unevenly spaced. It leaves a throw as it is.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tracker.analysis.trajectories import Series, runs

REACH_SECONDS = 0.2  # on each side of a frame
LEAST_REACH, MOST_REACH = 3, 50  # frames


@dataclass(frozen=True, eq=False)
class Motion:
    """Of a target's centre, with a row for each frame. It is NaN where the target is not seen."""

    id: int
    label: str
    frames: NDArray[np.int64]
    times: Series
    position: Series  # frames x 2, as are the next two
    velocity: Series
    acceleration: Series

    @property
    def speed(self) -> Series:
        return np.hypot(*self.velocity.T)


class Smoother:
    """The fit's weights depend only on the times, so all tracks share them."""

    def __init__(self, times: Series) -> None:
        step = np.median(np.diff(times)) if len(times) > 1 else 1
        self._times = times
        self._width = 2 * round(np.clip(REACH_SECONDS / max(step, 1e-9), LEAST_REACH, MOST_REACH)) + 1
        self._weights = _weights(times, min(self._width, len(times)))

    def __call__(self, first: int, points: Series) -> Series:
        """Position, velocity and acceleration, as 3 x frames x 2. `first` indexes the times."""
        fitted = np.full((3, *points.shape), np.nan)
        fitted[0] = points
        for start, stop in runs(~np.isnan(points[:, 0])):
            if stop - start >= 3:
                fitted[:, start:stop] = self._fit(first + start, points[start:stop])
        return fitted

    def _fit(self, first: int, points: Series) -> Series:
        count, width = len(points), min(self._width, len(points))
        times = self._times[first : first + count]
        weights = (
            self._weights[first : first + count - width + 1]
            if width == self._width
            else _weights(times, width)
        )
        parabolas = weights @ sliding_window_view(points, (width, 2))[:, 0]
        # Near an end, the last whole window stands in for one that would be cut short.
        window = (np.arange(count) - width // 2).clip(0, count - width)
        (c, b, a), t = parabolas.transpose(1, 2, 0)[..., window], times - times[window + width // 2]
        return np.stack([c + (b + a * t) * t, b + 2 * a * t, 2 * a]).transpose(0, 2, 1)


def _weights(times: Series, width: int) -> Series:
    """For each window, the least-squares map from its samples to c, b and a, in time from its middle."""
    windows = sliding_window_view(times, width)
    length = np.maximum(windows[:, -1:] - windows[:, :1], 1e-9)
    t = (windows - windows[:, width // 2, None]) / length
    powers = np.stack([np.ones_like(t), t, t * t], axis=1)
    normal = powers @ powers.transpose(0, 2, 1) + 1e-14 * np.eye(3)  # frames can share a time
    return np.linalg.solve(normal, powers) / length[..., None] ** np.arange(3)[:, None]
