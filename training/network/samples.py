"""Training samples for the three heads, cut from still pictures on the training device.

Boxes are corners as fractions of their picture. A view's own coordinates run from -0.5 to 0.5.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from tracker.network.heads import PATCH
from tracker.network.kinds import VOC_KINDS
from tracker.recognition.class_sets import HANDS
from training.network.augment import axis, box_mask, chance, degrade, each, normal, quarter_turns, uniform
from training.stills import Thing, load

STORED, MOST_OBJECTS, GREY = 384, 24, 0.45
KINDS = [*VOC_KINDS, *HANDS.kinds]


def read_picture(path: Path) -> tuple[np.ndarray, tuple[int, int]]:
    picture = load(path)
    return cv2.resize(picture, (STORED, STORED))[..., ::-1], (picture.shape[1], picture.shape[0])


def object_rows(things: list[Thing], width: int, height: int) -> list[list[float]]:
    rows = [
        [KINDS.index(t.kind), *t.box.scaled(1 / width, 1 / height).corners] for t in things if not t.difficult
    ]
    return rows[:MOST_OBJECTS]


class Samples:
    def __init__(self, annotated: list[list[Thing]], crops: list[Path]) -> None:
        """`annotated` holds the objects of each picture; `crops` are pictures that are already cut."""
        pictures = [things[0].picture for things in annotated]
        pixels, sizes = zip(*ThreadPoolExecutor().map(read_picture, pictures + crops), strict=True)
        self.pixels = torch.as_tensor(np.stack(pixels)).permute(0, 3, 1, 2).contiguous()
        root = torch.tensor([width / height for width, height in sizes]).sqrt()
        self.unit = torch.stack([root, 1 / root], 1)
        self.labelled = len(pictures)
        self.crop_kind = torch.tensor(
            [KINDS.index(p.parent.name) if p.parent.name in KINDS else -1 for p in crops]
        )
        self.whole = torch.tensor([0.0, 0, 1, 1])
        objects = [object_rows(things, *size) for things, size in zip(annotated, sizes, strict=False)]
        self.objects = torch.tensor(
            [rows + [[-1, 0, 0, 0, 0]] * (MOST_OBJECTS - len(rows)) for rows in objects]
        )
        flat = torch.tensor(sorted(
            [*row, i, sum(other[0] == row[0] for other in rows) == 1]
            for i, rows in enumerate(objects) for row in rows if min(row[3] - row[1], row[4] - row[2]) > 0.04
        ))  # fmt: skip
        self.kind, self.box, self.picture, self.alone = (
            flat[:, 0].long(),
            flat[:, 1:5],
            flat[:, 5].long(),
            flat[:, 6] > 0,
        )
        self.count = torch.bincount(self.kind)
        self.first = self.count.cumsum(0) - self.count
        fills_picture = (self.box[:, 2:] - self.box[:, :2]).prod(1) > 0.4
        self.weight = self.count[self.kind].float() ** -0.4 * torch.where(fills_picture, 0.35, 1.0)

    def view(
        self,
        i: Tensor,
        box: Tensor,
        side: Tensor,
        n: int,
        offset: Tensor,
        turn: Tensor,
        flip: Tensor,
        warp: float = 0,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """An n x n view `side` wide round each box: its pixels, where the picture is, and the box's size."""
        b, unit = len(i), self.unit[i]
        grid = torch.stack(torch.meshgrid(axis(n), axis(n), indexing="xy"), 0) - each(offset)
        if warp:
            grid = grid + F.interpolate(
                normal(warp, b, 2, 5, 5) * each(torch.rand(b)), (n, n), mode="bilinear"
            )
        x, y = (grid * each(side)).unbind(1)
        cos, sin, sign = (v.view(b, 1, 1) for v in (turn.cos(), turn.sin(), 1 - 2 * flip.float()))
        grid = torch.stack([(x * cos - y * sin) * sign, x * sin + y * cos], -1) * (2 / unit)[:, None, None]
        grid = grid + (box[:, :2] + box[:, 2:] - 1)[:, None, None]
        source, step = self.pixels[i].float(), (side / unit / n / 2)[:, None, None]
        pixels = sum(
            F.grid_sample(source, grid + d, padding_mode="border", align_corners=False) for d in (step, -step)
        )
        size = (box[:, 2:] - box[:, :2]) * unit
        size = torch.hypot(size * cos[:, 0], size.flip(1) * sin[:, 0])
        return pixels / 510, (grid.abs().amax(-1) <= 1)[:, None], size / side

    def square(self, box: Tensor, context: Tensor, stretch: Tensor | float) -> Tensor:
        side = ((box[:, 2:] - box[:, :2]).prod(1).sqrt() * context)[:, None]
        ratio = (torch.randn(len(box)) * stretch).exp()[:, None]
        return side * torch.cat([ratio, 1 / ratio], 1)

    def parts(self, box: Tensor, chosen: Tensor) -> Tensor:
        """Swap the chosen boxes for a part of their object, so that any region can be a target."""
        b, size = len(box), box[:, 2:] - box[:, :2]
        part = (size.prod(1, keepdim=True).sqrt() * (0.2 + 0.35 * torch.rand(b, 1))).clamp(
            min=0.07
        ) * uniform(0.3, b, 2).exp()
        centre = box[:, :2] + size * (0.1 + 0.8 * torch.rand(b, 2))
        return torch.where(
            chosen[:, None], torch.cat([centre - part / 2, centre + part / 2], 1).clamp(0, 1), box
        )

    def match(self, b: int, cells: int) -> tuple[Tensor, ...]:
        """Template, its cell cover, search region, target box in pixels, target present, same instance."""
        nz, nx, twin = cells * PATCH, 2 * cells * PATCH, torch.arange(b) ^ 1
        k = torch.multinomial(self.weight, b // 2, replacement=True)
        kind = self.kind[k]
        k = torch.stack(
            [k, self.first[kind] + (torch.rand(b // 2) * 0.9999 * self.count[kind]).long()], 1
        ).flatten()
        i, part, flip, grey = self.picture[k], chance(0.22, b), chance(0.5, b), chance(0.12, b)
        box = self.parts(self.box[k], part)
        side = self.square(box, 2 * normal(0.04, b).exp(), 0.18 - 0.08 * part)
        turn = normal(0.22, b) + quarter_turns(0.08, b)
        z, z_real, z_size = self.view(
            i, box, side, nz, normal(0.012, b, 2), turn, flip ^ (chance(0.3, b) & ~part), 0.06
        )
        offset = uniform(0.36, b, 2) * torch.rand(b, 1).sqrt()
        side = self.square(box, 4 * normal(0.25, b).exp(), 0.1)
        x, x_real, size = self.view(i, box, side, nx, offset, normal(0.1, b) + quarter_turns(0.05, b), flip)
        x = torch.where(x_real, x, torch.where(each(chance(0.6, b)), x.roll(5, 0), GREY))
        # In a still the context matches exactly, so half of the templates get another one.
        keep = box_mask(0 * offset, z_size * (1 + 0.25 * torch.rand(b, 1)), nz, 25).maximum(
            each(chance(0.5, b)).float()
        )
        z = torch.lerp(z.roll(7, 0), torch.where(z_real, z, GREY), keep)
        # A distractor of the same class: pasted beside the target, or the target pasted beside it.
        mask = box_mask(offset, size * (1.05 + 0.35 * torch.rand(b, 1)), nx, 40)
        crowded = chance(0.5, b) & (((offset - offset[twin]).abs() / (size + size[twin])).amax(1) > 0.35)
        mixed = torch.where(
            each(chance(0.5, b)), torch.lerp(x[twin], x, mask), torch.lerp(x, x[twin], mask[twin])
        )
        x = torch.where(each(crowded), mixed, x)
        cover = box_mask(offset + uniform(0.6, b, 2) * size, size * (0.3 + 0.7 * torch.rand(b, 2)), nx, 100)
        x = torch.lerp(x, x.roll(9, 0), cover * each(chance(0.3, b)))
        # Another instance of the class stands in for a change of view; another class, for absence.
        stand_in = chance(0.8, b) & self.alone[k] & ~part & ~part[twin] & ~crowded
        stranger = torch.arange(b).roll(2)
        absent = chance(0.1, b) & (self.kind[k[stranger]] != self.kind[k])
        shown = torch.where(absent, stranger, torch.where(stand_in, twin, torch.arange(b)))
        inside = F.avg_pool2d(box_mask(0 * offset, z_size[shown], nz, nz), PATCH).flatten(2).transpose(1, 2)
        target = (torch.cat([offset - size / 2, offset + size / 2], 1) + 0.5) * nx
        return degrade(z[shown], grey), inside, degrade(x, grey), target, ~absent, ~absent & ~stand_in

    def detect(self, b: int, n: int) -> tuple[Tensor, Tensor, Tensor]:
        """Pictures, their boxes in pixels, and classes (-1 pads)."""
        i, flip = self.picture[torch.multinomial(self.weight, b, replacement=True)], chance(0.5, b)
        whole = self.whole.expand(b, 4)
        offset = uniform(0.2, b, 2)
        x, real, size = self.view(
            i, whole, self.square(whole, 1.15 * uniform(0.6, b).exp(), 0.08), n, offset, torch.zeros(b), flip
        )
        kind, box = self.objects[i, :, 0].long(), self.objects[i, :, 1:] - 0.5
        x0, y0, x1, y1 = box.unbind(-1)
        box = torch.where(flip[:, None, None], torch.stack([-x1, y0, -x0, y1], -1), box)
        box = (box * size.repeat(1, 2)[:, None] + offset.repeat(1, 2)[:, None] + 0.5) * n
        seen = box.clamp(0, n)
        visible = (seen[..., 2:] - seen[..., :2]).prod(-1) > 0.25 * (box[..., 2:] - box[..., :2]).prod(-1)
        return degrade(torch.where(real, x, GREY), chance(0.1, b)), seen, torch.where(visible, kind, -1)

    def embed(self, b: int) -> tuple[Tensor, Tensor, Tensor]:
        """A degraded crop for the student, a larger clean one for the teacher, and its kind or -1."""
        k, crop = (
            torch.multinomial(self.weight, b, replacement=True),
            torch.randint(len(self.crop_kind), (b,)),
        )
        precut, anywhere = chance(0.2, b), chance(0.12, b)
        part = ~precut & (anywhere | chance(0.15, b))
        box = self.parts(
            torch.where((precut | anywhere)[:, None], self.whole * 0.9 + 0.05, self.box[k]), part
        )
        i = torch.where(precut, self.labelled + crop, self.picture[k])
        kind = torch.where(precut, self.crop_kind[crop], torch.where(part, -1, self.kind[k]))
        side = (box[:, 2:] - box[:, :2]) * self.unit[i] * 1.1 * normal(0.1, b, 2).exp()
        turn = normal(0.12, b) + torch.where(
            precut, uniform(torch.pi, b) * chance(0.5, b), quarter_turns(0.08, b)
        )
        clean = self.view(i, box, side, 168, normal(0.04, b, 2), turn, chance(0.5, b))[0]
        small = F.interpolate(clean, (112, 112), mode="bilinear")
        return torch.where(each(chance(0.7, b)), degrade(small, chance(0.15, b)), small), clean, kind
