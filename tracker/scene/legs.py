"""A leg is one run of the loop, one way from one box. A track is pieced together from its legs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tracker.boxes import Box
from tracker.methods.hindsight import refine_boxes
from tracker.methods.loop import Loop, Step
from tracker.methods.recipe import Recipe
from tracker.results import ABSENT, Image, Observation, State

Steps = dict[int, Step]  # by frame

REJOIN_OVERLAP, REJOIN_FRAMES = 0.7, 5


@dataclass(eq=False)
class Leg:
    track_id: int
    box: Box
    frames: range  # from the box's frame; it counts down on a backward leg
    earlier: Steps = field(default_factory=dict)  # a path through these frames: the leg ends on rejoining it
    patience: int | None = None  # it ends after so many frames without its target
    leads: Sequence[Box] | None = None  # see `Loop.step`
    steps: list[Step] = field(default_factory=list)
    missing_for: int = 0
    ended: bool = False
    _agreed_for: int = 0
    _loop: Loop | None = None

    @property
    def seen(self) -> Observation:
        return self.steps[-1].seen if self.steps else Observation(self.box, State.TRACKED, 1.0)

    @property
    def rejoined(self) -> bool:
        return self._agreed_for >= REJOIN_FRAMES

    def advance(self, recipe: Recipe, image: Image, taken: Sequence[Box]) -> None:
        if self._loop is None:
            self._loop = Loop(recipe, image, self.box)
            self.steps.append(self._loop.first)
        else:
            self.steps.append(self._loop.step(image, taken, self.leads))
        frame, box = self.frames[len(self.steps) - 1], self.seen.box
        before = self.earlier.get(frame, Step(ABSENT)).seen.box
        self.missing_for = 0 if self.seen.state is State.TRACKED else self.missing_for + 1
        agrees = box and before and not self.missing_for and box.iou(before) > REJOIN_OVERLAP
        self._agreed_for = self._agreed_for + 1 if agrees else 0
        if frame == self.frames[-1] or self.rejoined or self.missing_for == self.patience:
            self.end()

    def end(self) -> None:
        self.ended, self._loop = True, None

    def refined(self, recipe: Recipe) -> Steps:
        return dict(zip(self.frames, refine_boxes(self.steps, recipe), strict=False))
