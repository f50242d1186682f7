"""The hybrid method's settings, for each effort."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from tracker.methods.settings import Count, Settings, Share

Amount = Annotated[float, Interval(ge=0, le=100)]


@dataclass(frozen=True)
class HybridSettings(Settings):
    cells: Annotated[int, Interval(ge=5, le=8)] = 6  # across the template
    room: Amount = 1.25  # that a look takes in on each side of the box, in box sides
    widen_below: Share = 0.7  # a look with a lower score is repeated on the whole search region
    category_weight: Amount = 3.0  # how much looking like the recognised category counts as presence
    motion: float = 1.0
    penalty: float = 0.3
    renew: int = 5
    renew_above: float = 0.5
    urgent: float = 3
    # A look is due after the longest gap, in frames, or sooner if either limit is passed.
    shortest_gap: Count = 1
    longest_gap: Count = 10
    most_disagreement: Amount = 0.03  # among the flow's points, in box sides
    most_change: Amount = 0.08  # in the box since the last look: 1 minus the correlation

    follow_above: Share = 0.003
    hold_above: Share = 0.03
    regain_above: Share = 0.3
    learn_above: Share = 0.7
    regain_elsewhere_above: Share = 0.95
    search_every: Count = 2
    recognise_every: Count = 20


EFFORTS = {
    "fast": HybridSettings(cells=5),
    "balanced": HybridSettings(),
    "best": HybridSettings(longest_gap=1),
}
