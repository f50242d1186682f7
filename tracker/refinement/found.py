"""From the causal tracker's steps on found objects to whole, smooth paths."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

import numpy as np

from tracker.boxes import Box
from tracker.covers import Glimpse
from tracker.detection.protocol import STRONG
from tracker.refinement.doubles import merged
from tracker.refinement.glimpses import Carrier, Seen
from tracker.refinement.linking import Timeline, linked
from tracker.refinement.smoothing import smoothed
from tracker.results import State, Track
from tracker.tracking.flow import Grey, object_motions
from tracker.tracking.multi import Moment
from tracker.tracking.steps import Step, Steps

MARGIN_SECONDS = 0.2  # that the flow follows an object before its first detection, and after its last
MOSTLY = 0.5  # of its box must be in the picture for that
LAPSE_SECONDS = 0.55  # an object that was missing for less time was overlooked, not hidden
# Some detectors never score high, so scores count as shares of the clip's best.
EVEN_SHARE, LEAST_SUPPORT = 0.6, 0.5  # support is the sum of what they exceed that by
# A bollard can look somewhat like a person for ever, so what never moves must look more like it.
STILL_SUPPORT, STILL_UPPER_QUARTILE = 0.7, 0.7
SHORT_CLIP = 8  # detections; with fewer than these, less support is asked for


class FoundTracklets:
    def __init__(self, *, are_blobs: bool = False) -> None:
        self._are_blobs = are_blobs
        self._tracklets: dict[int, Steps] = {}
        self._timeline, self._best_score, self._total_weight = Timeline(), 0.0, 0.0
        self._recent: deque[tuple[float, Grey]] = deque()
        self._entrances: dict[tuple[int, Box | None], list[Box]] = {}  # by a tracklet's first frame and box
        self._weights: dict[int, float] = {}  # of the frames that the detector saw, as independent evidence
        self._carrier = Carrier()

    def record(self, frame: int, time: float, moment: Moment) -> None:
        if moment.grey is None:
            return
        self._timeline.times[frame], self._timeline.cameras[frame] = time, moment.camera
        if moment.sightings:
            self._carrier.record(Seen(frame, time, moment.grey, moment.camera), moment.sightings)
        self._recent.append((time, moment.grey))
        while time - self._recent[0][0] > MARGIN_SECONDS:
            self._recent.popleft()
        if moment.weight:
            self._weights[frame] = moment.weight
            self._total_weight += moment.weight
        for key, step in moment.steps.items():
            self._best_score = max(self._best_score, step.seen.confidence)
            if key not in self._tracklets:
                self._entrances[frame, step.box] = self._entrance(step)
            self._tracklets.setdefault(key, {})[frame] = step

    def paths(self, drawn: Sequence[Steps]) -> list[Steps]:
        """One for each object that is no drawn target, in order of arrival and then from the left."""
        paths = list(filter(self._is_credible, linked(list(self._tracklets.values()), self._timeline)))
        if self._are_blobs:  # beside things that travel, one that stays put is a flag or a change of light
            paths = list(filter(self._moves, paths)) or paths
        whole = filter(self._is_credible, merged([self._finished(path) for path in paths], drawn))
        return sorted(whole, key=lambda path: next((frame, x.seen.box or ()) for frame, x in path.items()))

    def glimpses(self, tracks: Sequence[Track]) -> tuple[Glimpse, ...]:
        """The detections that none of these tracks holds."""
        return self._carrier.glimpses(tracks)

    def _entrance(self, first: Step) -> list[Box]:
        """Where it was on the frames before its first detection, the latest first."""
        assert first.box and first.view
        boxes = [first.box]
        for (_, later), (_, earlier) in pairwise(reversed(self._recent)):
            (moved,) = object_motions(later, earlier, boxes[-1:], boxes[-1:])
            if moved is None or moved.box.share_inside(first.view) < MOSTLY:
                break
            boxes.append(moved.box)
        return [box.intersection(first.view) for box in boxes[1:]]

    def _is_credible(self, path: Steps) -> bool:
        detected = [(self._weights[frame], x.detection.score) for frame, x in path.items() if x.detection]
        if not any(score >= STRONG for _, score in detected):
            return False
        weights, shares = (np.array(detected) / (1, self._best_score)).T
        support = weights @ (shares - EVEN_SHARE).clip(0) / min(1, self._total_weight / SHORT_CLIP)
        if self._moves(path):
            return support >= LEAST_SUPPORT
        return support >= STILL_SUPPORT and np.quantile(shares, 0.75) >= STILL_UPPER_QUARTILE

    def _moves(self, path: Steps) -> bool:
        """Over the background, by more than its own size."""
        detected = [(frame, step.detection.box) for frame, step in path.items() if step.detection]
        (first, start), (last, _) = detected[0], detected[-1]
        at_rest = self._timeline.at_rest(start, first, last)
        return any(
            box.distance(at_rest[frame - first]) > max(box.side, start.side) for frame, box in detected
        )

    def _finished(self, path: Steps) -> Steps:
        first, last = next(iter(path)), max(frame for frame, step in path.items() if step.detection)
        is_never_missed = last == next(reversed(self._weights))

        def is_known(frame: int) -> bool:
            step = path[frame]
            is_in_view = step.box and step.view and step.box.share_inside(step.view) > MOSTLY
            is_soon = is_never_missed or self._timeline.seconds(last, frame) <= MARGIN_SECONDS
            return frame <= last or bool(is_in_view and is_soon and step.seen.state is State.TRACKED)

        steps = [path[frame] for frame in takewhile(is_known, path)]
        smooth = {frame: replace(path[frame], seen=seen) for frame, seen in enumerate(smoothed(steps), first)}
        entrance = self._entrances.get((first, path[first].box), [])
        before = {
            first - back: Step(replace(path[first].seen, box=box)) for back, box in enumerate(entrance, 1)
        }
        return dict(reversed(before.items())) | self._without_lapses(smooth)

    def _without_lapses(self, path: Steps) -> Steps:
        for state, run in groupby(list(path), lambda frame: path[frame].seen.state):
            frames = list(run)
            if state is State.OCCLUDED and self._timeline.seconds(frames[0] - 1, frames[-1]) < LAPSE_SECONDS:
                confidence = path[frames[0] - 1].seen.confidence / 2
                for frame in frames:
                    seen = replace(path[frame].seen, state=State.TRACKED, confidence=confidence)
                    path[frame] = replace(path[frame], seen=seen)
        return path
