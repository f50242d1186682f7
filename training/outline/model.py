"""The outline head: from the trunk's cells to a mask, and from the mask to the edges of a box."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.network.augment import axis
from training.network.model import WIDTH, Block

FINENESS = 4  # mask pixels across a cell
NARROW, HEADS = 96, 3


class OutlineHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reduce = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, NARROW))
        self.place = nn.Sequential(nn.Linear(4, NARROW), nn.GELU(), nn.Linear(NARROW, NARROW))
        self.blocks = nn.Sequential(Block(NARROW, HEADS), Block(NARROW, HEADS))
        self.convs = nn.Sequential(
            nn.Conv2d(NARROW, NARROW, 3, padding=1), nn.GELU(),
            nn.Conv2d(NARROW, 2 * FINENESS**2, 1), nn.PixelShuffle(FINENESS),
        )  # fmt: skip

    def forward(self, cells: Tensor, rough: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The mask's logits, the edges and their spreads. `cells` is (batch, side, side, WIDTH)."""
        side = cells.shape[1]
        places = torch.stack(torch.meshgrid(axis(side), axis(side), indexing="xy"), -1).flatten(0, 1)
        in_boxes = places / rough[:, None]
        x = self.reduce(cells.flatten(1, 2)) + self.place(2 * torch.cat([in_boxes, in_boxes.abs()], -1))
        x = self.blocks(x).transpose(1, 2).reshape(-1, NARROW, side, side)
        mask, reach = self.convs(x).float().unbind(1)
        return mask, *edges_of(mask + reach)


def edges_of(logits: Tensor) -> tuple[Tensor, Tensor]:
    """Coming in from each side: the mean place at which the object is first met, and its spread."""
    across, down = logits.amax(1), logits.amax(2)
    lines = torch.stack([across, down, across.flip(1), down.flip(1)], 1)
    still_outside = F.logsigmoid(-lines).cumsum(2).exp()
    depth, spread = still_outside.mean(2), (still_outside * (1 - still_outside)).mean(2)
    return torch.cat([depth[:, :2], 1 - depth[:, 2:]], 1), spread
