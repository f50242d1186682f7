"""When to look, and what to make of a look."""

import math

from tracker.boxes import Box
from tracker.methods.hybrid.flow import Flow
from tracker.methods.hybrid.matcher import Look, Matcher
from tracker.methods.hybrid.presence import Presence
from tracker.methods.hybrid.settings import HybridSettings
from tracker.methods.protocol import Estimate, Proposal
from tracker.recognition.classifier import Classifier
from tracker.results import Image

LEAST_FLOW_ERROR, MOST_FLOW_ERROR = 0.005, 0.5  # in box sides
STEADY_DRIFT = 0.15  # the summed flow error at which the carried box is 1/e as much evidence
STILL = 0.004  # a smaller change is noise, and another look would only add jitter
SURE = 0.9
RENEW_FRAMES, RENEW_SCORE = 10, 0.5


class HybridLocator:
    reach = 1.4

    def __init__(
        self, frame: Image, box: Box, settings: HybridSettings, classifier: Classifier | None
    ) -> None:
        self._settings = settings
        self._matcher = Matcher(frame, box, settings)
        self._presence = Presence(frame, box, classifier, settings.category_weight)
        self._flow = Flow()
        self._flow.start(frame, box)
        self._flow.remember()
        self._confidence = 1.0
        self._since_look = self._since_renewal = 0
        self._drift = 0.0

    def locate(self, frame: Image, prior: Box, category: str | None) -> Proposal:
        box, disagreement, change = self._flow.carry(frame)
        carried = Estimate(box, min(MOST_FLOW_ERROR, math.hypot(LEAST_FLOW_ERROR, disagreement)))
        self._since_look += 1
        self._since_renewal += 1
        self._drift += carried.error
        if not self._look_is_due(disagreement, change):
            return Proposal(box, self._confidence, carried=carried)
        steadiness = math.exp(-self._drift / STEADY_DRIFT)
        look = self._matcher.look(frame, box, steadiness=steadiness)
        confidence = self._presence.glance(frame, look)
        if confidence < self._settings.widen_below:
            second = self._matcher.look(frame, box, steadiness=steadiness, wide=True)
            confidence = self._presence.chance(frame, second, category, missing=False)
            if look.box.iou(second.box) < 0.5 or look.score < 0.4:
                look = second
        return self._proposal(box, look, confidence, carried)

    def search(self, frame: Image, guess: Box, category: str | None) -> Proposal:
        look = self._matcher.look(frame, guess, wide=True)
        return self._proposal(guess, look, self._presence.chance(frame, look, category, missing=True), None)

    def accept(self, frame: Image, proposal: Proposal) -> None:
        self._flow.start(frame, proposal.box)
        if proposal.measured:
            self._flow.remember()
            self._confidence, self._since_look, self._drift = proposal.confidence, 0, 0.0

    def learn(self, frame: Image, proposal: Proposal) -> None:
        if (
            proposal.measured
            and self._since_renewal >= self._settings.renew
            and self._look.score > RENEW_SCORE
        ):
            self._since_renewal = 0
            if self._look.score > self._settings.renew_above:
                self._matcher.renew(frame, proposal.box)
            self._presence.renew(frame, proposal.box)

    def _look_is_due(self, disagreement: float, change: float) -> bool:
        settings = self._settings
        if (
            self._since_look < settings.shortest_gap
            and disagreement < settings.urgent * settings.most_disagreement
        ):
            return False
        gap = settings.longest_gap * (1 if self._confidence > SURE else 0.4)
        is_stale = self._since_look >= gap and change > STILL
        return is_stale or disagreement > settings.most_disagreement or change > settings.most_change

    def _proposal(self, guess: Box, look: Look, confidence: float, carried: Estimate | None) -> Proposal:
        self._look = look
        size = guess.towards(look.box, 0.9 * look.score)[2:]
        measured = Estimate(look.box, 0.12 * (1.05 - look.score))
        return Proposal(look.box.resized(*size), confidence, carried=carried, measured=measured)
