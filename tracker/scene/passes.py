"""Running any number of legs over a clip that is decoded once for all of them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from tracker.methods.recipe import Recipe
from tracker.results import Image, OnProgress, Progress
from tracker.scene.legs import Leg
from tracker.video.clip import Clip
from tracker.video.frame import Frame
from tracker.video.reading import read_ahead

# Shown each frame and the legs that are under way on it, a watcher may start more.
Watcher = Callable[[Frame, Image, Sequence[Leg]], Iterable[Leg]]

WORTH_A_SEEK = 60  # idle frames


@dataclass
class Runner:
    clip: Clip
    recipe: Recipe
    total: int  # frames that all the passes are expected to take
    on_progress: OnProgress | None = None
    done: int = 0
    _ended: list[Leg] = field(default_factory=list)

    def run(self, legs: Sequence[Leg], frames: range, watcher: Watcher | None = None) -> range:
        """Run the legs that go the same way as `frames`. Returns `frames`, up to where the clip broke."""
        self._ended = []
        frames = self._pass(legs, frames, watcher)
        self._pass([one for leg in self._ended for one in leg.retracings(self.recipe)], frames[::-1], None)
        return frames

    def _pass(self, legs: Sequence[Leg], frames: range, watcher: Watcher | None) -> range:
        waiting = sorted(legs, key=lambda leg: frames.index(leg.frames[0]))
        active: list[Leg] = []
        place = 0
        while place < len(frames) and (waiting or watcher):
            place = place if watcher else frames.index(waiting[0].frames[0])
            with closing(read_ahead(self.clip.over(frames[place:]), Frame.bgr)) as decoded:
                for frame, image in decoded:
                    while waiting and frames.index(waiting[0].frames[0]) <= frames.index(frame.number):
                        active.append(waiting.pop(0))
                    active = self._step(frame, image, active, watcher)
                    place = frames.index(frame.number) + 1
                    idle = abs(waiting[0].frames[0] - frame.number) if waiting else float("inf")
                    if not (active or watcher) and idle > WORTH_A_SEEK:
                        break
                else:
                    self._ended += active
                    return frames[:place]
        return frames

    def _step(self, frame: Frame, image: Image, legs: list[Leg], watcher: Watcher | None) -> list[Leg]:
        # No target may move onto another's box. The least sure moves first, so it is the one to give way.
        legs = sorted(legs, key=lambda leg: (leg.missing_for, leg.seen.confidence))
        for leg in legs:
            taken = [other.last_sighting for other in legs if other is not leg and not other.missing_for]
            if leg.wary:
                others = (other for other in self._ended if other.track_id != leg.track_id)
                taken += filter(None, (other.box_on(frame.number) for other in others))
            leg.advance(self.recipe, image, taken)
        for leg in list(watcher(frame, image, legs)) if watcher else ():
            leg.advance(self.recipe, image, ())
            legs.append(leg)
        self.done += 1
        if self.on_progress:
            seen = {leg.track_id: leg.seen for leg in legs}
            self.on_progress(Progress("tracking", min(self.done, self.total), self.total, image, seen))
        self._ended += [leg for leg in legs if leg.ended]
        return [leg for leg in legs if not leg.ended]
