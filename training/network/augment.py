"""Random draws and picture degradations, a batch at a time."""

import torch
import torch.nn.functional as F
from torch import Tensor


def uniform(reach: float, *shape: int) -> Tensor:
    return (torch.rand(*shape) * 2 - 1) * reach


def normal(sigma: float, *shape: int) -> Tensor:
    return torch.randn(*shape) * sigma


def chance(p: float, n: int) -> Tensor:
    return torch.rand(n) < p


def quarter_turns(p: float, n: int) -> Tensor:
    return torch.randint(1, 4, (n,)) * (torch.pi / 2) * chance(p, n)


def each(value: Tensor) -> Tensor:
    return value.view(len(value), -1, 1, 1)


def axis(n: int) -> Tensor:
    return (torch.arange(n) + 0.5) / n - 0.5


def box_mask(centre: Tensor, size: Tensor, n: int, sharpness: float) -> Tensor:
    x, y = (
        ((size[..., None] / 2 - (axis(n) - centre[..., None]).abs()) * sharpness + 0.5).clamp(0, 1)
    ).unbind(1)
    return (y[:, :, None] * x[:, None])[:, None]


def degrade(x: Tensor, grey: Tensor) -> Tensor:
    """Colour, exposure, resolution, motion blur and noise, as video has them."""
    b, n = len(x), x.shape[-1]
    luma = x.mean(1, keepdim=True)
    x = torch.lerp(luma, x, each((1 + uniform(0.4, b)) * ~grey))
    x = torch.lerp(x.mean((1, 2, 3), keepdim=True), x, each(uniform(0.4, b).exp()))
    x = x * each(uniform(0.4, b, 1).exp() * (1 + uniform(0.08, b, 3) * ~grey[:, None]))
    order = torch.randperm(b)
    half, quarter, across, down = (
        order[int(b * lo) : int(b * hi)] for lo, hi in ((0, 0.2), (0.2, 0.32), (0.32, 0.4), (0.4, 0.44))
    )
    for some, factor in ((half, 2), (quarter, 4)):
        x[some] = F.interpolate(F.avg_pool2d(x[some], factor, ceil_mode=True), (n, n), mode="bilinear")
    for some, kernel in ((across, (1, 9)), (down, (9, 1))):
        x[some] = F.avg_pool2d(x[some], kernel, 1, (kernel[0] // 2, kernel[1] // 2), count_include_pad=False)
    return (x + torch.randn_like(x) * each(torch.rand(b) ** 3 * 0.04)).clamp(0, 1)
