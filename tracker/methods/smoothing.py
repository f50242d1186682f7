"""Spreading each look's correction over the frames on both sides of it.

Motion from frame to frame is precise but drifts; a look does not drift but is noisy. A
Rauch-Tung-Striebel smoother, on the centre and the log of the size, weighs one against the other.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box
from tracker.methods.loop import Step
from tracker.results import Observation

# Errors in x, y, w and h, relative to the stated ones.
CARRIED_ERRORS = np.array([2.0, 2.0, 3.0, 3.0])
MEASURED_ERRORS = np.array([1.0, 1.0, 2.0, 2.0])


def smoothed(steps: Sequence[Step]) -> list[Observation]:
    """Each unbroken run of carried frames is smoothed by itself."""
    starts = [index for index, step in enumerate(steps) if not (index and step.carried)]
    seen = [step.seen for step in steps]
    for start, stop in zip(starts, [*starts[1:], len(steps)], strict=True):
        if stop - start > 1:
            for index, box in enumerate(_smooth_run(steps[start:stop]), start):
                shown = box.intersection(steps[index].view or box)
                seen[index] = replace(seen[index], box=shown if shown.area else box)
    return seen


def _smooth_run(steps: Sequence[Step]) -> list[Box]:
    states = _states([step.box for step in steps if step.box])
    # The smoother works on corrections to the boxes that the loop gave.
    filtered, variance = np.zeros_like(states), np.zeros_like(states)
    predicted, spread = np.zeros_like(states), np.zeros_like(states)
    carried = _states([step.carried.box if step.carried else Box(0, 0, 1, 1) for step in steps]) - states
    measured = _states([step.measured.box if step.measured else Box(0, 0, 1, 1) for step in steps]) - states
    for now, step in enumerate(steps):
        if step.carried and now:
            predicted[now] = filtered[now] = filtered[now - 1] + carried[now]
            spread[now] = variance[now] = variance[now - 1] + (step.carried.error * CARRIED_ERRORS) ** 2
        if step.measured:
            noise = (step.measured.error * MEASURED_ERRORS) ** 2
            gain = spread[now] / (spread[now] + noise) if now else 1.0
            filtered[now] += gain * (measured[now] - filtered[now])
            variance[now] = gain * noise
    for now in reversed(range(len(steps) - 1)):
        filtered[now] += variance[now] / spread[now + 1] * (filtered[now + 1] - predicted[now + 1])
    states += filtered
    sizes = np.exp(states[:, 2:])
    return [Box(*row) for row in np.hstack([states[:, :2] - sizes / 2, sizes]).tolist()]


def _states(boxes: Sequence[Box]) -> NDArray[np.float64]:
    rows = np.array(boxes)
    return np.hstack([rows[:, :2] + rows[:, 2:] / 2, np.log(rows[:, 2:])])
