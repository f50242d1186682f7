"""A leg is one run of the loop, one way from one box. A track is pieced together from its legs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tracker.boxes import Box
from tracker.methods.hindsight import refine_boxes
from tracker.methods.loop import Loop, Step
from tracker.methods.recipe import Recipe
from tracker.methods.smoothing import smoothed
from tracker.results import ABSENT, Image, Observation, State

Steps = dict[int, Step]  # by frame

REJOIN_OVERLAP, REJOIN_FRAMES = 0.7, 5
RETRACE_PATIENCE = 2
TRIAL_FRAMES, HELD = 15, 0.8


@dataclass(eq=False)
class Leg:
    track_id: int
    box: Box
    frames: range  # from the box's frame; it counts down on a backward leg
    earlier: Steps = field(default_factory=dict)  # a path through these frames: the leg ends on rejoining it
    patience: int | None = None  # it ends after so many frames without its target
    bounds: Box | None = None  # it ends when its box is no longer inside them
    wary: bool = False  # it runs over frames on which the target was judged missing
    steps: list[Step] = field(default_factory=list)
    missing_for: int = 0
    ended: bool = False
    _agreed_for: int = 0
    _loop: Loop | None = None
    _retracings: Sequence["Leg"] = ()

    @property
    def seen(self) -> Observation:
        return self.steps[-1].seen if self.steps else Observation(self.box, State.TRACKED, 1.0)

    @property
    def last_sighting(self) -> Box:
        return (self.steps[-1 - self.missing_for].seen.box if self.steps else None) or self.box

    @property
    def rejoined(self) -> bool:
        return self._agreed_for >= REJOIN_FRAMES

    def advance(self, recipe: Recipe, image: Image, taken: Sequence[Box]) -> None:
        if self._loop is None:
            self.steps.append(self._start(recipe, image, self.box))
        else:
            self.steps.append(self._loop.step(image, taken))
        frame, box = self.frames[len(self.steps) - 1], self.seen.box
        before = self.earlier.get(frame, Step(ABSENT)).seen.box
        self.missing_for = 0 if self.seen.state is State.TRACKED else self.missing_for + 1
        agrees = box and before and not self.missing_for and box.iou(before) > REJOIN_OVERLAP
        self._agreed_for = self._agreed_for + 1 if agrees else 0
        is_out = box and self.bounds and box.share_inside(self.bounds) < 0.999
        if frame == self.frames[-1] or is_out or self.rejoined or self.missing_for == self.patience:
            self.end()

    def restart(self, recipe: Recipe, image: Image, box: Box) -> None:
        """Replace the latest step, and the model of the target, from a better box."""
        self.steps[-1], self.missing_for = self._start(recipe, image, box), 0

    def offer(self, image: Image, box: Box) -> bool:
        """Take up the box, on the latest frame, if it holds the missing target."""
        if self._loop and (step := self._loop.offer(image, box)):
            self.steps[-1], self.missing_for = step, 0
        return not self.missing_for

    def give_up(self, last_frame: int) -> None:
        """End, and forget what was seen after a frame."""
        del self.steps[self.frames.index(last_frame) + 1 :]
        self.end()

    def end(self) -> None:
        self.ended, self._loop = True, None

    def box_on(self, frame: int) -> Box | None:
        """Where it tracked its target, if it did."""
        return self.steps[self.frames.index(frame)].box if frame in self.frames[: len(self.steps)] else None

    def retracings(self, recipe: Recipe) -> Sequence["Leg"]:
        """A target is often back some time before it is found. These legs follow it back into each gap."""
        shortest = recipe.settings.retrace_after
        sightings = [(index, step.box) for index, step in enumerate(self.steps) if step.box]
        self._retracings = [
            Leg(self.track_id, box, self.frames[after:before:-1], patience=RETRACE_PATIENCE, wary=True)
            for (before, _), (after, box) in pairwise(sightings)
            if 0 < shortest < after - before and _held(self.steps[after : after + TRIAL_FRAMES])
        ]
        return self._retracings

    def refined(self, recipe: Recipe) -> Steps:
        steps = dict(zip(self.frames, self.steps, strict=False))
        for leg in self._retracings:
            for frame, step, seen in zip(leg.frames, leg.steps, smoothed(leg.steps), strict=False):
                if step.box and not steps[frame].box:
                    steps[frame] = replace(step, seen=seen, carried=None, measured=None)  # it is smooth now
        return dict(zip(steps, refine_boxes(list(steps.values()), recipe), strict=True))

    def _start(self, recipe: Recipe, image: Image, box: Box) -> Step:
        # What a spotter found, it will propose again; searching everywhere would only find look-alikes.
        self._loop = Loop(recipe, image, box, sweeps=self.patience is None, wary=self.wary)
        return self._loop.first


def _held(steps: Sequence[Step]) -> bool:
    """A find that is soon dropped again was probably a mistake."""
    return sum(step.box is not None for step in steps) >= HELD * len(steps)
