"""The closed loop that every method runs.

    frame -> locate (given the category so far) -> crop -> class costs -> Viterbi -> category
                ^------------------------------------------------------------------------'

The loop alone owns the states, when to learn, and when to search again.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from tracker.boxes import Box
from tracker.features.cuts import CUT, STIRRED, change
from tracker.methods.absence import Absence, is_leaving
from tracker.methods.protocol import Estimate, Proposal
from tracker.methods.recipe import Recipe
from tracker.methods.strangers import Doubt, Strangers
from tracker.methods.sweep import Sweep
from tracker.network.kinds import VOC_KINDS
from tracker.recognition.recogniser import Naming, Recogniser
from tracker.results import OTHER, UNKNOWN, Floats, Image, Inside, Observation, State

SMALLEST_SIDE = 2.0
SAME_OBJECT = 0.6  # IoU with another target's box
RECENT_FRAMES, DWINDLED = 10, 0.65  # of the largest area in those frames
VELOCITY_RATE = 0.2  # how fast the estimate follows the target
PROMISING = 0.3  # a confidence that earns a far guess a second look
APART, APART_AT_THE_EDGE = 0.02, 0.2  # IoU from one frame to the next
MOST_LEADS = 4  # of the finder's, that are looked at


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

    def __init__(
        self, recipe: Recipe, frame: Image, box: Box, *, sweeps: bool = True, wary: bool = False
    ) -> None:
        """Unless it `sweeps` the frame for a missing target, it relies on being offered places to look."""
        settings = self._settings = recipe.settings.wary() if wary else recipe.settings
        self._classifier, self._finder = recipe.classifier, recipe.method.finder
        self._locator = recipe.method.locator(frame, box, settings, recipe.classifier)
        self._view, self._sweeps = Box(0, 0, frame.shape[1], frame.shape[0]), sweeps
        self._recent = deque([box], maxlen=RECENT_FRAMES)  # the accepted boxes
        self._strangers = Strangers(self._locator, frame, box, settings.regain_elsewhere_above)
        self._velocity = np.zeros(2)
        self._absence: Absence | None = None
        self._taken: Sequence[Box] = ()
        self._known_frame = frame  # the last with the target
        self._recogniser, self._naming, self._recognise_in = recogniser_for(recipe), Naming(), 0
        self.first = self._tracked(frame, Proposal(box, 1.0))

    def step(self, frame: Image, taken: Sequence[Box] = ()) -> Step:
        """Other targets hold the `taken` boxes on this frame."""
        self._taken = taken
        return self._search(frame, self._absence) if self._absence else self._follow(frame)

    def offer(self, frame: Image, box: Box) -> Step | None:
        """Another step for the latest frame, if what is at `box` is the missing target."""
        found = self._locator.search(frame, box, self._category)
        if self._absence and found.box.iou(box) > 0.25 and self._is_regained(frame, found, self._absence):
            self._velocity = self._absence.velocity
            return self._accept(frame, found)
        return None

    def _follow(self, frame: Image) -> Step:
        last, settings = self._recent[-1], self._settings
        proposal = self._locator.locate(frame, last, self._category)
        level = settings.regain_above if self._is_dwindling else settings.hold_above
        is_a_jump = self._is_a_jump(proposal)
        if self._is_convincing(frame, proposal, level, Doubt(0, is_a_jump, is_far_fetched=is_a_jump)):
            self._velocity += VELOCITY_RATE * (np.subtract(proposal.box.centre, last.centre) - self._velocity)
            return self._accept(frame, proposal)
        whole = last.resized(*self._fullest[2:]) if self._is_dwindling else last
        sweep = Sweep(*self._strangers.last_sure, self._locator.reach) if self._sweeps else None
        self._absence = Absence(whole, self._velocity, self._view, settings, sweep)
        return self._missing(proposal, self._absence)

    def _search(self, frame: Image, absence: Absence) -> Step:
        absence.is_view_fixed = absence.is_view_fixed and change(self._known_frame, frame) < STIRRED
        near = None
        for guess in chain(absence.guesses(frame), self._leads(frame, absence)):
            found = self._locator.search(frame, guess, self._category)
            if guess is absence.expected:
                near = found
                if found.confidence > self._settings.learn_above and not self._is_free(found.box):
                    break  # it is here, behind another target
            elif PROMISING < found.confidence < self._settings.regain_elsewhere_above:
                found = self._locator.search(frame, found.box, self._category)  # centred, it is seen better
            if self._is_regained(frame, found, absence):
                self._velocity = absence.velocity if found is near else np.zeros(2)
                return self._accept(frame, found)
        return self._missing(near, absence)

    def _leads(self, frame: Image, absence: Absence) -> Iterator[Box]:
        period = self._settings.detect_every
        if absence.is_long and period and absence.frames % period == 0:
            yield from self._its_kind(frame)

    def _its_kind(self, frame: Image) -> Iterator[Box]:
        """Things of the target's category. Unlike the sweep's guesses, they come at their own size."""
        if self._sweeps and self._classifier and self._category and self._settings.detect_every:
            kinds = set(self._classifier.class_set.kinds[self._category]) & set(VOC_KINDS)
            found = self._finder().find(frame, kinds, self._fullest.side) if kinds else []
            yield from (one.box for one in found[:MOST_LEADS])

    @property
    def _category(self) -> str | None:
        return None if self._naming.label in (UNKNOWN, OTHER) else self._naming.label

    @property
    def _fullest(self) -> Box:
        return max(self._recent, key=lambda box: box.area)

    @property
    def _is_dwindling(self) -> bool:
        """As the box does while its target goes behind something, or out of the picture."""
        return self._recent[-1].area < DWINDLED * self._fullest.area

    def _is_a_jump(self, proposal: Proposal) -> bool:
        """As the box makes to a neighbour when its target is hidden, or leaves."""
        last, box = self._recent[-1], proposal.box
        if is_leaving(last, self._velocity, self._view):
            return box.iou(last) < APART_AT_THE_EDGE
        return max(box.iou(last), box.iou(proposal.carried.box) if proposal.carried else 0) < APART

    def _is_credible(self, proposal: Proposal, level: float) -> bool:
        box = proposal.box
        return proposal.confidence >= level and self._is_free(box) and box.share_inside(self._view) > 0.25

    def _is_free(self, box: Box) -> bool:
        return all(box.iou(other) < SAME_OBJECT for other in self._taken)

    def _is_regained(self, frame: Image, proposal: Proposal, absence: Absence) -> bool:
        return self._is_convincing(frame, proposal, self._settings.regain_above, absence.doubt(proposal.box))

    def _is_convincing(self, frame: Image, proposal: Proposal, level: float, doubt: Doubt) -> bool:
        """Far from where the target was expected, or after a cut, a stranger is as likely as the target."""
        elsewhere = self._settings.regain_elsewhere_above
        is_beyond_doubt = proposal.confidence >= elsewhere and proposal.identity == 1
        if not is_beyond_doubt and change(self._known_frame, frame) > CUT:
            doubt = Doubt(1, 1)
        level += doubt.surprise * (elsewhere - level)
        is_credible = self._is_credible(proposal, level)
        return is_credible and not self._strangers.may_be(frame, proposal, doubt, self._its_kind)

    def _accept(self, frame: Image, proposal: Proposal) -> Step:
        box = proposal.box
        w, h = min(max(box.w, SMALLEST_SIDE), self._view.w), min(max(box.h, SMALLEST_SIDE), self._view.h)
        if (w, h) != (box.w, box.h):
            proposal = replace(proposal, box=box.resized(w, h))
        self._absence, self._known_frame = None, frame
        self._recent.append(proposal.box)
        self._locator.accept(frame, proposal)
        if proposal.confidence >= self._settings.learn_above and not self._is_dwindling:
            self._locator.learn(frame, proposal)
            if proposal.box.share_inside(self._view) > 0.9:
                self._strangers.saw_target(frame, proposal.box, self._taken)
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

    def _missing(self, near: Proposal | None, absence: Absence) -> Step:
        """`near` is what a look where it was expected gave, if there was one."""
        proposal = near or Proposal(absence.expected, 0.0)
        is_a_trace = self._is_credible(proposal, self._settings.follow_above)
        absence.advance(proposal if is_a_trace else None, looked=near is not None)
        is_lost = absence.is_long or not absence.is_in_view
        box, state = (None, State.LOST) if is_lost else (absence.expected, State.OCCLUDED)
        return Step(Observation(box, state, float(proposal.confidence), *self._naming, proposal.inside))


def recogniser_for(recipe: Recipe) -> Recogniser | None:
    if recipe.classifier is None:
        return None
    return Recogniser(recipe.classifier.labels, recipe.settings, morphing=recipe.class_set.morphing)
