"""The losses of the two dense heads."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from tracker.network.heads import PATCH
from tracker.network.kinds import VOC_KINDS
from training.network.model import decode


def near_centre(centres: Tensor, boxes: Tensor) -> Tensor:
    middle, size = (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]
    return ((centres - middle).abs() <= (0.3 * size).clamp(min=0.55 * PATCH)).all(-1)


def dense_loss(
    boxes: Tensor, logits: Tensor, truth: Tensor, hot: Tensor, weight: Tensor
) -> tuple[Tensor, Tensor]:
    """Generalised IoU on the positive cells, and quality focal loss on all of them."""
    shared = (
        (boxes[..., 2:].minimum(truth[..., 2:]) - boxes[..., :2].maximum(truth[..., :2]))
        .clamp(min=0)
        .prod(-1)
    )
    union = (boxes[..., 2:] - boxes[..., :2]).prod(-1) + (truth[..., 2:] - truth[..., :2]).prod(-1) - shared
    hull = (boxes[..., 2:].maximum(truth[..., 2:]) - boxes[..., :2].minimum(truth[..., :2])).prod(-1)
    iou = shared / union
    quality = iou.detach()[..., None] * hot
    focal = (
        F.binary_cross_entropy_with_logits(logits, quality, reduction="none")
        * (logits.sigmoid() - quality) ** 2
    )
    return 2 * focal.sum() / hot.sum() + 2 * (
        (2 - iou - union / hull) * weight
    ).sum() / weight.sum(), iou.detach()


def match_loss(maps: Tensor, target: Tensor, present: Tensor, same: Tensor) -> tuple[Tensor, Tensor]:
    centres, boxes, logits = decode(maps)
    hot = near_centre(centres, target[:, None]) & present[:, None]
    loss, iou = dense_loss(
        boxes, logits[..., :1], target[:, None], hot[..., None], hot / hot.sum(1, keepdim=True).clamp(min=1)
    )
    asked = hot + logits[..., 0].detach().sigmoid() * ~hot * (iou < 0.2)
    identity = (
        F.binary_cross_entropy_with_logits(logits[..., 1], (hot & same[:, None]).float(), asked)
        / asked.mean()
    )
    best = iou.gather(1, logits[..., 0].argmax(1, keepdim=True))[:, 0]
    return loss + 0.3 * identity, (best * same).sum() / same.sum()


def detect_loss(maps: Tensor, truth: Tensor, kind: Tensor) -> Tensor:
    centres, boxes, logits = decode(maps)
    claims = near_centre(centres[None, :, None], truth[:, None]) & (kind >= 0)[:, None]
    area = (truth[..., 2:] - truth[..., :2]).prod(-1)
    owner, hot = torch.where(claims, area[:, None], math.inf).argmin(-1), claims.any(-1)
    weight = hot / claims.sum(1).clamp(min=1).gather(1, owner).sqrt()
    one_hot = (kind.gather(1, owner)[..., None] == torch.arange(len(VOC_KINDS))) & hot[..., None]
    return dense_loss(boxes, logits, truth.gather(1, owner[..., None].expand(-1, -1, 4)), one_hot, weight)[0]
