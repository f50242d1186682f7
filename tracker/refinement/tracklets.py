"""A tracklet is one unbroken run of a causal tracker on one object. Tracks are pieced together from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile

from tracker.boxes import TOUCHING, Box
from tracker.methods.settings import Settings
from tracker.refinement.smoothing import bridged, smoothed
from tracker.results import ABSENT, Observation, State
from tracker.tracking.steps import Step, Steps

REJOIN_OVERLAP, REJOIN_FRAMES = 0.7, 5
BACKTRACK_PATIENCE = 2  # frames
TRIAL_SECONDS, HELD = 0.5, 0.8  # a find that is dropped on more of that time's frames was probably a mistake


@dataclass(eq=False)
class DrawnTracklet:
    """It runs one way from one box."""

    track_id: int
    box: Box
    frames: range  # from the box's frame; it counts down on a backward tracklet
    earlier: Steps = field(default_factory=dict)  # a path through these frames: it ends on rejoining that
    wary: bool = False  # it runs over frames on which the target was judged missing, and soon gives up
    steps: list[Step] = field(default_factory=list)
    _agreed_for: int = 0
    _backtracks: Sequence["DrawnTracklet"] = ()

    @property
    def rejoined(self) -> bool:
        return self._agreed_for >= REJOIN_FRAMES

    @property
    def ended(self) -> bool:
        gave_up = self.wary and not any(step.box for step in self.steps[-BACKTRACK_PATIENCE:])
        return len(self.steps) == len(self.frames) or self.rejoined or gave_up

    def record(self, step: Step) -> None:
        before = self._seen_earlier(self.frames[len(self.steps)]).box
        box = step.seen.box if step.seen.state is State.TRACKED else None
        self._agreed_for = self._agreed_for + 1 if box and before and box.iou(before) > REJOIN_OVERLAP else 0
        self.steps.append(step)

    def box_on(self, frame: int) -> Box | None:
        """Where it tracked its target, if it did."""
        return self.steps[self.frames.index(frame)].box if frame in self.frames[: len(self.steps)] else None

    def backtracks(self, times: Sequence[float], settings: Settings) -> Sequence["DrawnTracklet"]:
        """A target is often back some time before it is found. These follow it back into each gap."""

        def seconds(first: int, last: int) -> float:
            return abs(times[self.frames[last]] - times[self.frames[first]])

        def is_held(since: int) -> bool:
            trial = list(
                takewhile(lambda x: seconds(since, x) < TRIAL_SECONDS, range(since, len(self.steps)))
            )
            return sum(self.steps[index].box is not None for index in trial) >= HELD * len(trial)

        sightings = [(index, step.box) for index, step in enumerate(self.steps) if step.box]
        self._backtracks = [
            DrawnTracklet(self.track_id, box, self.frames[after:before:-1], wary=True)
            for (before, _), (after, box) in pairwise(sightings)
            if after > before + 1
            and 0 < settings.backtrack_seconds < seconds(before, after)
            and is_held(after)
        ]
        return self._backtracks

    def refined(self) -> Steps:
        steps = dict(zip(self.frames, self.steps, strict=False))
        for tracklet in self._backtracks:
            for frame, step, seen in zip(
                tracklet.frames, tracklet.steps, smoothed(tracklet.steps), strict=False
            ):
                if step.box and not steps[frame].box:
                    steps[frame] = replace(step, seen=seen, predicted=None, measured=None)  # it is smooth now
        refined = bridged(smoothed(list(steps.values())))
        return self._no_worse(
            {frame: replace(steps[frame], seen=seen) for frame, seen in zip(steps, refined, strict=True)}
        )

    def _no_worse(self, steps: Steps) -> Steps:
        """Where it is doubtful and the earlier path was sure, the earlier path stands.

        Not so for a moment's doubt amid frames on which it is sure that the earlier path was astray.
        """

        def is_worse(frame: int) -> bool:
            return self._seen_earlier(frame).is_sure and not steps[frame].seen.is_sure

        def contradicts(frame: int) -> bool:
            new, old = steps.get(frame, Step(ABSENT)).seen, self._seen_earlier(frame)
            return bool(new.is_sure and new.box and old.box and new.box.iou(old.box) < TOUCHING)

        kept: Steps = {}
        for worse, run in groupby(list(steps)[1:], is_worse):
            frames = list(run)
            is_brief = len(frames) < REJOIN_FRAMES
            if worse and not (is_brief and contradicts(min(frames) - 1) and contradicts(max(frames) + 1)):
                kept |= {frame: self.earlier[frame] for frame in frames}
        return steps | kept

    def _seen_earlier(self, frame: int) -> Observation:
        return self.earlier[frame].seen if frame in self.earlier else ABSENT
