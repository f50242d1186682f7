"""SAM 2.1 tiny's own video tracker, timed: python -m benchmarks.sam2 SEQUENCE [--frames N]

It needs the training group's packages. Its cost does not depend on the clip, and is level once its memory is
full, so a few frames tell it.
"""

import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from transformers import Sam2VideoInferenceSession, Sam2VideoModel

import tracker
from tracker.boxes import Box
from tracker.evaluation.sequences import find_sequences
from training.masks.model import DEVIATION, MEAN
from training.masks.weights import SOURCE

SIDE = 1024


@torch.no_grad()
def main(sequence: Path, frames: int = 10) -> None:
    (found,) = find_sequences(sequence)
    clip = tracker.open_clip(found.source)
    images = [cv2.resize(frame.bgr(), (SIDE, SIDE))[..., ::-1] for frame in islice(clip.frames(), frames)]
    video = ((torch.as_tensor(np.stack(images)) / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2)
    model = Sam2VideoModel.from_pretrained(SOURCE).eval()
    session = Sam2VideoInferenceSession(video, clip.height, clip.width, dtype=torch.float32)
    corners = Box(*found.truth[0].tolist()).scaled(SIDE / clip.width, SIDE / clip.height).corners
    prompt = {
        "point_coords": torch.tensor(corners).reshape(1, 1, 2, 2),
        "point_labels": torch.tensor([[[2, 3]]]),
    }
    session.add_point_inputs(session.obj_id_to_idx(1), 0, prompt)
    session.obj_with_new_inputs = [1]
    for number in range(frames):
        start = time.perf_counter()
        logits = model(session, frame_idx=number).pred_masks
        seconds, share = time.perf_counter() - start, (logits > 0).float().mean()
        print(f"frame {number}: {seconds:.2f} s; the mask is {share:.1%} of it")


if __name__ == "__main__":
    typer.run(main)
