"""Moving a mask's edge onto the picture's, which the network sees four times too coarsely."""

import cv2
import numpy as np

from tracker.features.crops import crop
from tracker.results import Floats, Image
from tracker.segmentation.soft import SURE, SoftMask

WINDOW = 11  # pixels of the crop: about three of the network's logits
GAIN = 2.5  # the logit that a pixel earns by having exactly the object's colour
SMOOTHING = 1.5  # pixels of the crop, or texture would fray the edge
NOISE = 1000  # a squared difference of colour that tells little


def snapped(mask: SoftMask, image: Image, side: int) -> SoftMask:
    """A pixel leans to the object or the background, whichever has more nearly its colour close by."""
    logits = mask.over(mask.region, (side, side)).clip(-SURE, SURE)
    colours = crop(image, mask.region, (side, side)).transpose(2, 0, 1).astype(np.float32, order="C")
    is_on = (logits > 0).astype(np.float32)
    share = _mean(is_on)
    is_edge = (share > 1e-3) & (share < 1 - 1e-3)
    share, on = share[is_edge], np.stack([_mean(channel * is_on)[is_edge] for channel in colours])
    off = np.stack([_mean(channel)[is_edge] for channel in colours]) - on
    inside, outside = on / share, off / (1 - share)
    contrast = inside - outside
    lean = ((2 * colours[:, is_edge] - inside - outside) * contrast).sum(0) / ((contrast**2).sum(0) + NOISE)
    logits[is_edge] += GAIN * lean.clip(-1, 1)
    return SoftMask(mask.region, np.asarray(cv2.GaussianBlur(logits, (0, 0), SMOOTHING)))


def _mean(plane: Floats) -> Floats:
    return np.asarray(cv2.blur(plane, (WINDOW, WINDOW)))
