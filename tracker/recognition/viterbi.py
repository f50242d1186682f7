"""The likeliest sequence of categories (Eq. 7), where every change of category costs the same."""

import numpy as np
from numpy.typing import NDArray


def advance(totals: NDArray, costs: NDArray, switch_cost: float) -> NDArray:
    """The cheapest path into each category, one frame on."""
    return np.minimum(totals, totals.min() + switch_cost) + costs


def viterbi(costs: NDArray, switch_cost: float, before: int | None = None) -> list[int]:
    """The cheapest category for each row of `costs`, given the category `before` the first, if known."""
    totals = np.zeros(costs.shape[1])
    if before is not None:
        totals = switch_cost * (np.arange(len(totals)) != before)
    history = []
    for row in costs:
        totals = advance(totals, row, switch_cost)
        history.append(totals)
    path = [int(totals.argmin())]
    for totals in reversed(history[:-1]):
        stays = totals[path[-1]] <= totals.min() + switch_cost
        path.append(path[-1] if stays else int(totals.argmin()))
    return path[::-1]
