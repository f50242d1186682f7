from dataclasses import dataclass

from tracker.methods.settings import Count, Settings


@dataclass(frozen=True)
class HybridSettings(Settings):
    cells: int = 6
    longest_gap: Count = 6


EFFORTS = {
    "fast": HybridSettings(cells=5),
    "balanced": HybridSettings(),
    "best": HybridSettings(longest_gap=1),
}
