"""Where to look for a target that has gone missing."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from tracker.boxes import Box


def sweep(last: Box, reach: float, width: int, height: int) -> Iterator[Box]:
    """Guesses whose surroundings tile the frame, nearest to the `last` box first, over and over."""
    columns, rows = (math.ceil(length / (2 * reach * last.side)) for length in (width, height))
    xs, ys = np.meshgrid(
        (np.arange(columns) + 0.5) * width / columns, (np.arange(rows) + 0.5) * height / rows
    )
    xs, ys = xs.ravel(), ys.ravel()
    for tile in cycle(np.hypot(xs - last.centre[0], ys - last.centre[1]).argsort()):
        yield Box.from_centre(xs[tile], ys[tile], last.w, last.h)
