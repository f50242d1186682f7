"""A track with its masks, and with boxes that the masks have improved."""

from collections.abc import Mapping
from dataclasses import replace

from tracker.masks import Mask
from tracker.results import Track


def with_masks(track: Track, masks: Mapping[int, Mask]) -> Track:
    keys = {key.frame: key.box for key in track.drawn}
    observations = []
    for frame, seen in track:
        mask = masks.get(frame, seen.mask or Mask())
        if seen.mask is None and mask and seen.box and keys and frame not in keys:
            seen = replace(seen, box=seen.box.towards(mask.box, 0.9))
        observations.append(replace(seen, mask=mask))
    return replace(track, observations=tuple(observations))
