"""The hybrid method's settings, for each effort."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from tracker.methods.settings import Count, Period, Settings, Share

Amount = Annotated[float, Interval(ge=0, le=100)]


@dataclass(frozen=True)
class HybridSettings(Settings):
    cells: Annotated[int, Interval(ge=5, le=8)] = 6  # across the template
    room: Amount = 1.2  # that a glance takes in on each side of the box, in box sides
    widen_below: Share = 0.8  # a glance with a lower confidence is followed by a wide look
    shape_every: Period = 40  # frames between checks by the recognised category's detector
    # A look is due after the longest gap, in frames, or after the shortest if either limit is passed.
    shortest_gap: Count = 1
    longest_gap: Count = 14
    most_disagreement: Amount = 0.035  # among the flow's points, in box sides
    most_change: Amount = 0.12  # in the box since the last look: 1 minus the correlation

    follow_above: Share = 0.001
    hold_above: Share = 0.12
    regain_above: Share = 0.5
    learn_above: Share = 0.7
    regain_elsewhere_above: Share = 0.95
    search_every: Count = 2
    detect_every: Period = 20
    recognise_every: Count = 25


EFFORTS = {
    "fast": HybridSettings(
        cells=5, room=1.0, widen_below=0.4, shape_every=0, shortest_gap=3, longest_gap=24, most_change=0.2,
        search_every=4, detect_every=0, recognise_every=50, find_every=1.0,
    ),
    "balanced": HybridSettings(),
    "best": HybridSettings(
        cells=7, room=1.4, widen_below=0.8, shape_every=8, shortest_gap=1, longest_gap=2, most_change=0.04,
        search_every=1, recognise_every=10, find_every=0.3,
    ),
}  # fmt: skip
