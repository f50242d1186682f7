"""Rounding weights to few levels, so that they deflate well and the masks change least.

The rounding is GPTQ's (Frantar and others, 2023). The steps are those of reverse water-filling: each output's
step is set so that rounding any weight costs the masks the same.
"""

from typing import NamedTuple

import torch
from torch import Tensor

MOST_LEVEL = 63  # a reduced range cannot saturate on processors without VNNI
DAMPING = 0.015  # of the inputs' mean square; the samples do not show every input
BLOCK = 128


class Rounded(NamedTuple):
    levels: Tensor  # inputs x outputs, in int8
    steps: Tensor
    bias: Tensor


def rounded(weight: Tensor, bias: Tensor, moments: Tensor, fisher: Tensor, coarseness: float) -> Rounded:
    count = moments[-1, -1]
    mean = moments[-1, :-1].double() / count
    covariance = moments[:-1, :-1].double() / count - mean.outer(mean)
    order = covariance.diagonal().argsort(descending=True)
    damping = DAMPING * moments.diagonal()[:-1].mean() / count
    covariance = covariance[order][:, order] + damping * torch.eye(len(order))
    spread = torch.linalg.cholesky(covariance.inverse(), upper=True).float()
    unexplained = spread.diagonal().pow(-2).mean()  # the variance of an input, given those after it
    steps = coarseness * ((fisher + fisher.mean()) * unexplained).rsqrt()
    # No layer is rounded away, however little the samples asked of it.
    steps = steps.minimum(weight.std() * 1.2).maximum(weight.abs().amax(1) / MOST_LEVEL).half().float()
    levels = _levels(weight.T[order], steps, spread)[order.argsort()]
    return Rounded(levels.to(torch.int8), steps, bias + mean.float() @ (weight.T - levels * steps))


def _levels(weight: Tensor, steps: Tensor, spread: Tensor) -> Tensor:
    """Round one input's weights at a time, and let those still to come make up for the error."""
    levels, errors = torch.empty_like(weight), torch.empty_like(weight)
    for start in range(0, len(weight), BLOCK):
        stop = min(start + BLOCK, len(weight))
        weight[start:stop] -= spread[:start, start:stop].T @ errors[:start]
        for row in range(start, stop):
            wanted = weight[row] - spread[start:row, row] @ errors[start:row]
            levels[row] = (wanted / steps).round().clamp(-MOST_LEVEL, MOST_LEVEL)
            errors[row] = (wanted - levels[row] * steps) / spread[row, row]
    return levels
