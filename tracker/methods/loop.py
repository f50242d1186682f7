"""The closed loop that every method runs.

    frame -> locate (given the category so far) -> crop -> class costs -> Viterbi -> category
                ^------------------------------------------------------------------------'

The loop alone owns the states, when to learn, and when to search again.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tracker.boxes import Box
from tracker.methods.protocol import Estimate, Proposal
from tracker.methods.recipe import Recipe
from tracker.methods.sweep import Sweep, likeness_patch
from tracker.network.kinds import VOC_KINDS
from tracker.recognition.recogniser import Naming, Recogniser
from tracker.results import OTHER, UNKNOWN, Floats, Image, Inside, Observation, State

SMALLEST_SIDE = 2.0
RECENT_FRAMES, DWINDLED = 10, 0.65  # of the largest area in those frames
PROMISING = 0.3  # a confidence that earns a far guess a second look
MOST_LEADS = 4  # of the finder's, that are looked at
EAGER_FRAMES = 5  # a target that has just gone missing is looked for on every frame, but only nearby
SAME_OBJECT = 0.6  # IoU
EXPECTED_WITHIN = (0.5, 1.5)  # box sides from the prediction: fully, and not at all
VELOCITY_RATE = 0.2  # how fast the estimate follows the target
VELOCITY_DECAY = 0.95  # per frame of prediction


@dataclass(frozen=True, slots=True)
class Step:
    """What the loop saw on one frame, and what hindsight needs to improve on it."""

    seen: Observation
    box: Box | None = None  # while tracked: the whole box, of which `seen` has the part in `view`
    view: Box | None = None
    carried: Estimate | None = None
    measured: Estimate | None = None
    costs: Floats | None = None


class Loop:
    """Follows and names one target, seeing only the past."""

    def __init__(self, recipe: Recipe, frame: Image, box: Box, *, sweeps: bool = True) -> None:
        """Unless it `sweeps` the frame for a missing target, it relies on being offered places to look."""
        self._sweeps, self._finder = sweeps, recipe.method.finder
        self._settings, self._classifier = recipe.settings, recipe.classifier
        self._locator = recipe.method.locator(frame, box, recipe.settings, recipe.classifier)
        self._view = Box(0, 0, frame.shape[1], frame.shape[0])
        self._box = box
        self._recent = deque([box], maxlen=RECENT_FRAMES)
        self._likeness = likeness_patch(frame, box), box
        self._velocity = np.zeros(2)
        self._missing_for = 0
        self._recogniser = recogniser_for(recipe)
        self._naming = Naming()
        self._recognise_in = 0
        self.first = self._tracked(frame, Proposal(box, 1.0))

    def step(self, frame: Image, taken: Sequence[Box] = ()) -> Step:
        """Other targets hold the `taken` boxes on this frame."""
        self._taken = taken
        if self._missing_for:
            return self._search(frame)
        proposal = self._locator.locate(frame, self._box, self._category)
        level = self._settings.regain_above if self._is_dwindling else self._settings.hold_above
        if not self._is_credible(proposal, level):
            if self._is_dwindling:
                self._box = self._box.resized(*self._fullest[2:])
            self._sweep = Sweep(*self._likeness, self._locator.reach, frame.shape[1], frame.shape[0])
            return self._missing(proposal)
        motion = np.subtract(proposal.box.centre, self._box.centre)
        self._velocity += VELOCITY_RATE * (motion - self._velocity)
        return self._accept(frame, proposal)

    def offer(self, frame: Image, box: Box) -> Step | None:
        """Another step for the latest frame, if what is at `box` is the missing target."""
        found = self._locator.search(frame, box, self._category)
        return self._accept(frame, found) if found.box.iou(box) > 0.25 and self._is_regained(found) else None

    @property
    def _category(self) -> str | None:
        return None if self._naming.label in (UNKNOWN, OTHER) else self._naming.label

    @property
    def _fullest(self) -> Box:
        return max(self._recent, key=lambda box: box.area)

    @property
    def _is_dwindling(self) -> bool:
        """As the box does while its target goes behind something, or out of the picture."""
        return self._box.area < DWINDLED * self._fullest.area

    def _is_credible(self, proposal: Proposal, level: float) -> bool:
        box = proposal.box
        is_free = all(box.iou(other) < SAME_OBJECT for other in self._taken)
        return proposal.confidence >= level and is_free and box.share_inside(self._view) > 0.25

    def _is_regained(self, proposal: Proposal) -> bool:
        """The further it is from where the target was expected, the likelier it is a stranger."""
        near, far = self._settings.regain_above, self._settings.regain_elsewhere_above
        distance = proposal.box.distance(self._box) / self._box.side
        return self._is_credible(proposal, float(np.interp(distance, EXPECTED_WITHIN, (near, far))))

    def _search(self, frame: Image) -> Step:
        near = Proposal(self._box, 0.0)
        for guess in self._guesses(frame):
            found = self._locator.search(frame, guess, self._category)
            if guess is self._box:
                near = found
            elif PROMISING < found.confidence < self._settings.regain_elsewhere_above:
                found = self._locator.search(frame, found.box, self._category)  # centred, it is seen better
            if self._is_regained(found):
                if guess is not self._box:
                    self._velocity[:] = 0
                return self._accept(frame, found)
        return self._missing(near)

    def _guesses(self, frame: Image) -> Iterator[Box]:
        """Where to look on this frame. The longer the target is gone, the less the prediction is worth."""
        settings, gone = self._settings, self._missing_for
        turn, idle = divmod(gone, settings.search_every)
        is_eager = gone <= EAGER_FRAMES or (self._has_a_trace and gone <= settings.lost_after)
        if is_eager or not idle:
            is_stale = self._sweeps and gone > settings.lost_after and turn % 3
            yield self._sweep.guess(frame) if is_stale else self._box
            if self._sweeps and gone > EAGER_FRAMES and not idle:
                yield self._sweep.guess(frame)
        is_due = settings.detect_every and gone > settings.lost_after and gone % settings.detect_every == 0
        if is_due and self._sweeps and self._classifier and self._category:
            kinds = set(self._classifier.class_set.kinds[self._category]) & set(VOC_KINDS)
            yield from (one.box for one in (self._finder().find(frame, kinds) if kinds else [])[:MOST_LEADS])

    def _accept(self, frame: Image, proposal: Proposal) -> Step:
        box = proposal.box
        w, h = min(max(box.w, SMALLEST_SIDE), self._view.w), min(max(box.h, SMALLEST_SIDE), self._view.h)
        if (w, h) != (box.w, box.h):
            proposal = replace(proposal, box=box.resized(w, h))
        self._box, self._missing_for = proposal.box, 0
        self._recent.append(proposal.box)
        self._locator.accept(frame, proposal)
        if proposal.confidence >= self._settings.learn_above and not self._is_dwindling:
            self._locator.learn(frame, proposal)
            if proposal.box.share_inside(self._view) > 0.9:
                self._likeness = likeness_patch(frame, proposal.box), proposal.box
        return self._tracked(frame, proposal)

    def _tracked(self, frame: Image, proposal: Proposal) -> Step:
        costs = self._recognise(frame, proposal)
        inside = proposal.inside
        if self._settings.inside and self._classifier and costs is not None:
            inside = inside or Inside()
            named = {f"cost {x}": float(c) for x, c in zip(self._classifier.labels, costs, strict=True)}
            inside = replace(inside, values={**inside.values, **named})
        shown = proposal.box.intersection(self._view)
        seen = Observation(shown, State.TRACKED, float(proposal.confidence), *self._naming, inside)
        return Step(seen, proposal.box, self._view, proposal.carried, proposal.measured, costs)

    def _recognise(self, frame: Image, proposal: Proposal) -> Floats | None:
        self._recognise_in -= 1
        if not (self._classifier and self._recogniser) or self._recognise_in > 0:
            return None
        costs = self._classifier.costs(frame, proposal.box)
        self._naming = self._recogniser.observe(costs)
        urgent = self._naming.label == UNKNOWN or self._classifier.class_set.morphing or self._settings.inside
        self._recognise_in = 1 if urgent else self._settings.recognise_every
        return costs

    def _missing(self, proposal: Proposal) -> Step:
        self._missing_for += 1
        self._has_a_trace = self._is_credible(proposal, self._settings.follow_above)
        if self._has_a_trace:
            self._box = proposal.box.resized(*self._box.towards(proposal.box, proposal.confidence)[2:])
        elif self._box.share_inside(self._view) > 0.5:
            self._box = self._box.moved(*self._velocity)
        self._velocity *= VELOCITY_DECAY
        lost = self._missing_for > self._settings.lost_after or self._box.share_inside(self._view) <= 0.5
        box, state = (None, State.LOST) if lost else (self._box, State.OCCLUDED)
        return Step(Observation(box, state, float(proposal.confidence), *self._naming, proposal.inside))


def recogniser_for(recipe: Recipe) -> Recogniser | None:
    if recipe.classifier is None:
        return None
    return Recogniser(recipe.classifier.labels, recipe.settings, morphing=recipe.class_set.morphing)
