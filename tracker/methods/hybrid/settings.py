"""The hybrid method's settings, for each effort."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from annotated_types import Ge, Interval

from tracker.methods.settings import Count, Seconds, Settings, Share

Amount = Annotated[float, Interval(ge=0, le=100)]


@dataclass(frozen=True)
class HybridSettings(Settings):
    cells: Annotated[int, Interval(ge=5, le=8)] = 6  # across the template
    cache_template: bool = False  # a quarter quicker a search, but the template no longer sees the region
    room: Amount = 0.8  # that a local search takes in on each side of the box, in box sides
    widen_below: Share = 0.5  # a local search with a lower confidence is followed by a wide one
    outline_cells: Annotated[int, Interval(ge=10, le=14)] = 11  # across the outline head's crop
    outline_above: Share = 0.75  # it runs only where its fusion weight would be this high; 1 is never
    # A search is due after the longest gap, in frames, or after the shortest if either limit is passed.
    shortest_gap: Count = 3
    longest_gap: Count = 28
    most_disagreement: Amount = 0.045  # among the flow's points, in box sides
    most_change: Amount = 0.22  # in the box since the last search: 1 minus the correlation

    follow_above: Share = 0.001
    hold_above: Share = 0.12
    regain_above: Share = 0.4
    learn_above: Share = 0.6
    regain_elsewhere_above: Share = 0.65
    search_seconds: Seconds = 0.1
    trace_seconds: Seconds = 0.1
    redetect_seconds: Seconds = 2 / 3
    backtrack_seconds: Seconds = 0.18
    recognise_seconds: Seconds = 0.6
    switch_cost: Annotated[float, Ge(0)] = 12.0

    def wary(self) -> Self:
        return replace(super().wary(), widen_below=1, shortest_gap=1)


EFFORTS = {
    "fast": HybridSettings(
        cells=5, room=0.65, widen_below=0.4, outline_cells=10, outline_above=0.9, longest_gap=8,
        most_disagreement=0.04, most_change=0.3, search_seconds=4 / 15, trace_seconds=2 / 15,
        redetect_seconds=0, recognise_seconds=2, find_every=0.6, megapixels=0.2, cache_template=True,
    ),
    "balanced": HybridSettings(),
    "best": HybridSettings(
        cells=7, room=1.2, widen_below=0.8, outline_cells=14, outline_above=0.4, shortest_gap=1,
        longest_gap=5, most_disagreement=0.03, most_change=0.06, search_seconds=0, trace_seconds=0,
        recognise_seconds=1 / 3, find_every=0.13, megapixels=0.44, cache_template=True,
    ),
}  # fmt: skip
