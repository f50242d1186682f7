"""A track with its masks, and with boxes that the masks have improved."""

from collections.abc import Mapping
from dataclasses import replace

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.methods.hybrid.margins import Margins
from tracker.refinement.rounding import rounded
from tracker.results import Track

EVEN_SIDE = 128  # pixels; on an object of this size a mask is as good as the tracker's box, and better above
ROOM = 0.2  # round a mask, in its sides, beyond which a box has swollen


def with_masks(track: Track, masks: Mapping[int, Mask]) -> Track:
    """A found track keeps its boxes, since a detector's take in the hidden parts too."""
    every = {frame: masks.get(frame, seen.mask or Mask()) for frame, seen in track}
    drawn = {key.frame: key.box for key in track.drawn if every.get(key.frame)}
    observations = []
    for frame, seen in track:
        if seen.box and seen.mask is None and every[frame] and drawn and frame not in drawn:
            key = min(drawn, key=lambda other: abs(other - frame))
            seen = replace(
                seen, box=rounded(_tightened(seen.box, every[frame].box, drawn[key], every[key].box))
            )
        observations.append(replace(seen, mask=every[frame]))
    return replace(track, observations=tuple(observations))


def _tightened(box: Box, bounds: Box, drawn: Box, bounds_when_drawn: Box) -> Box:
    """A mask is trusted as far as it agreed with the user, who may have meant a part, or several things."""
    fitted = Margins.between(bounds_when_drawn, drawn).add(bounds)
    weight = box.area / (box.area + EVEN_SIDE**2)
    if (trimmed := box.intersection(fitted.padded(ROOM))).area:
        box = box.towards(trimmed, weight)
    return box.towards(fitted, weight * bounds_when_drawn.iou(drawn) ** 3)
