"""Masks for VOC's pictures, from SAM 2: python -m training.outline.masks DATA MASKS

VOC's own boxes prompt most of them. A few random points add things of no class.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from numpy.typing import NDArray
from torch import Tensor
from transformers import Sam2Config, Sam2Model

from tracker.results import Image
from training.stills import Thing, load, voc_names, voc_things

TEACHER = "facebook/sam2.1-hiera-tiny"
SIDE = 384  # its masks are nearly as good as at its own 1024, in a tenth of the time
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
LEAST_SIDE, MOST_THINGS, POINTS = 40, 6, 3
NO_BOX = (0.0, 0.0, 0.0, 0.0)


def open_teacher() -> Sam2Model:
    config = Sam2Config.from_pretrained(TEACHER)
    config.prompt_encoder_config.image_size = SIDE
    config.vision_config.backbone_config.image_size = [SIDE, SIDE]
    config.vision_config.backbone_feature_sizes = [[SIDE // stride] * 2 for stride in (4, 8, 16)]
    return Sam2Model.from_pretrained(TEACHER, config=config, attn_implementation="eager").eval().bfloat16()


@torch.no_grad()
@torch.autocast("cpu", torch.bfloat16)
def label(teacher: Sam2Model, picture: Image, things: list[Thing]) -> dict[str, NDArray]:
    """Logits that span the whole picture, and for each VOC's box or `NO_BOX`."""
    rgb = torch.as_tensor(cv2.resize(picture, (SIDE, SIDE))).flip(2) / 255
    seen = teacher.get_image_embeddings(((rgb - MEAN) / DEVIATION).permute(2, 0, 1)[None].bfloat16())
    corners = [thing.box.scaled(SIDE / picture.shape[1], SIDE / picture.shape[0]).corners for thing in things]
    boxed = teacher(image_embeddings=seen, input_boxes=torch.tensor([corners]), multimask_output=False)
    pointed = teacher(image_embeddings=seen, input_points=(0.1 + 0.8 * torch.rand(1, POINTS, 1, 2)) * SIDE)
    masks = list(boxed.pred_masks[0, :, 0])
    for mask in _distinct_things(pointed.pred_masks[0].flatten(0, 1), pointed.iou_scores.flatten()):
        if all(_overlap(mask, other) < 0.7 for other in masks):
            masks.append(mask)
    return {
        "logits": torch.stack(masks).clamp(-8, 8).half().numpy(),
        "boxes": np.array([thing.box for thing in things] + [NO_BOX] * (len(masks) - len(things))),
    }


def _distinct_things(masks: Tensor, scores: Tensor) -> Iterator[Tensor]:
    """Sure, sharp-edged, not tiny, and clear of the border, which sky and ground are not."""
    for mask, score in zip(masks, scores, strict=True):
        area = (mask > 0).sum()
        is_sharp = (mask > 1).sum() > 0.85 * (mask > -1).sum()
        if score > 0.75 and is_sharp and area > 50 and area == (mask[1:-1, 1:-1] > 0).sum():
            yield mask


def _overlap(first: Tensor, second: Tensor) -> Tensor:
    return (first.minimum(second) > 0).sum() / (first.maximum(second) > 0).sum()


def main(data: Path, masks: Path, part: int = 0, parts: int = 1) -> None:
    """Several processes can each take one of the `parts`."""
    teacher = open_teacher()
    masks.mkdir(parents=True, exist_ok=True)
    for name in voc_names(data, "trainval")[part::parts]:
        torch.manual_seed(int(name))
        things = [x for x in voc_things(data, name) if not x.difficult and min(x.box[2:]) >= LEAST_SIDE]
        if not all(thing.truncated for thing in things):
            found = label(teacher, load(things[0].picture), things[:MOST_THINGS])
            np.savez_compressed(masks / f"{name}.npz", allow_pickle=False, **found)


if __name__ == "__main__":
    typer.run(main)
