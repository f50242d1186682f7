"""Making one track's masks: by the network on some frames, and by optical flow between them."""

from collections.abc import Mapping
from dataclasses import dataclass

from tracker.results import Image, Keyframe, State, Track
from tracker.segmentation.edges import snapped
from tracker.segmentation.interpolation import Outlined, between
from tracker.segmentation.prompts import boxed, clicked
from tracker.segmentation.propagation import Propagator
from tracker.segmentation.soft import SoftMask
from tracker.video.clip import Clip


@dataclass(frozen=True)
class Effort:
    side: int  # of the crop that the network sees
    seconds: float  # between the frames that it always sees
    least_agreement: float  # it sees a frame between them if the flow's two masks have a lower IoU


class Outliner:
    def __init__(self, track: Track, clip: Clip, effort: Effort) -> None:
        self.track, self._clip, self._effort = track, clip, effort
        unmasked = ((frame, seen) for frame, seen in track if seen.mask is None)
        self.wanted = {
            frame: seen.box for frame, seen in unmasked if seen.box and seen.state is State.TRACKED
        }
        self._keys = {key.frame: key for key in track.drawn}
        self._propagator: Propagator | None = None
        self._masks: dict[int, SoftMask] = {}  # of the frames in hand

    def outline(self, images: Mapping[int, Image]) -> dict[int, SoftMask]:
        """The wanted masks of the next few frames. `images` begin with the last frame of the call before."""
        self._masks = masks = {frame: mask for frame, mask in self._masks.items() if frame in images}
        frames = [frame for frame in images if frame in self.wanted and frame not in masks]
        for frame in frames:
            continues, goes_on = frame - 1 in self.wanted, frame + 1 in self.wanted and frame + 1 in images
            if frame in self._keys or not (continues and goes_on):
                before, masks[frame] = max(masks, default=frame), self._see(frame, images[frame])
                if continues:
                    self._fill(before, frame, images)
        side = self._effort.side
        return {x: masks[x] if x in self._keys else snapped(masks[x], images[x], side) for x in frames}

    def _see(self, frame: int, image: Image) -> SoftMask:
        box = self.wanted[frame]
        if frame in self._keys:
            self._propagator = self._from(self._keys[frame], image)
            return self._propagator.first
        if self._propagator is None:
            if not self._keys:
                self._propagator = Propagator(image, box, None, self._effort.side)
                return self._propagator.first
            nearest = self._keys[min(self._keys, key=lambda other: abs(other - frame))]
            self._propagator = self._from(nearest, self._clip.image(nearest.frame))
        return self._propagator.outline(image, box, is_back=frame - 1 not in self.wanted)

    def _from(self, key: Keyframe, image: Image) -> Propagator:
        mask = clicked(image, key.clicks) if key.clicks else boxed(image, key.box)
        return Propagator(image, key.box, mask, self._effort.side)

    def _fill(self, before: int, after: int, images: Mapping[int, Image]) -> None:
        """By halves, so that the network is asked only where the flow fails."""
        if after - before < 2 or self._propagator is None:
            return
        middle = (before + after) // 2
        start, end = (Outlined(images[frame], self._masks[frame]) for frame in (before, after))
        mask, agreement = between(start, images[middle], end, (middle - before) / (after - before))
        if agreement < self._effort.least_agreement:
            mask = self._propagator.check(images[middle], self.wanted[middle], mask.box)
        self._masks[middle] = mask
        self._fill(before, middle, images)
        self._fill(middle, after, images)
