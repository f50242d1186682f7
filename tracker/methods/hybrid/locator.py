"""When to look, and what to make of a look."""

import math

from tracker.boxes import Box
from tracker.methods.hybrid.flow import Carried, Flow
from tracker.methods.hybrid.matcher import Look, Matcher
from tracker.methods.hybrid.presence import Presence
from tracker.methods.hybrid.settings import HybridSettings
from tracker.methods.hybrid.shape import ShapeCheck
from tracker.methods.protocol import Estimate, Proposal
from tracker.recognition.classifier import Classifier
from tracker.results import Image

LEAST_FLOW_ERROR, MOST_FLOW_ERROR = 0.005, 0.5  # in box sides
STEADY_DRIFT = 0.15  # the summed flow error at which the carried box is 1/e as much evidence
STILL = 0.004  # a smaller change is noise, and another look would only add jitter
URGENT = 0.1  # a disagreement that cannot wait for the shortest gap
SMALL = 36  # pixels; the flow of a smaller box is mostly the background's, so it is looked at more
SURE = 0.9
RENEW_FRAMES, RENEW_SCORE = 5, 0.5


class HybridLocator:
    reach = 1.4

    def __init__(
        self, frame: Image, box: Box, settings: HybridSettings, classifier: Classifier | None
    ) -> None:
        self._settings, self._classifier = settings, classifier
        self._shape, self._since_shape = ShapeCheck(), settings.shape_every
        self._matcher = Matcher(frame, box, settings)
        self._presence = Presence(frame, box)
        self._flow = Flow()
        self._flow.start(frame, box)
        self._flow.remember()
        self._confidence = 1.0
        self._since_look = self._since_renewal = 0
        self._drift = 0.0

    def locate(self, frame: Image, prior: Box, category: str | None) -> Proposal:
        flow = self._flow.carry(frame)
        box = flow.box
        carried = Estimate(box, min(MOST_FLOW_ERROR, math.hypot(LEAST_FLOW_ERROR, flow.disagreement)))
        self._since_look += 1
        self._since_renewal += 1
        self._since_shape += 1
        self._drift += carried.error
        if not self._look_is_due(flow):
            return Proposal(box, self._confidence, carried=carried)
        steadiness = math.exp(-self._drift / STEADY_DRIFT)
        box = self._whole_object(frame, box, category) or box
        look = self._glance = self._matcher.look(frame, box, steadiness=steadiness)
        confidence = self._presence.at_a_glance(look)
        if confidence < self._settings.widen_below:
            second = self._matcher.look(frame, box, steadiness=steadiness, wide=True)
            confidence = self._presence.on_inspection(frame, second)
            if look.box.iou(second.box) < 0.5 or look.score < 0.4:
                look = second
        return self._proposal(box, look, confidence, carried)

    def search(self, frame: Image, guess: Box, category: str | None) -> Proposal:
        look = self._matcher.look(frame, guess, wide=True)
        return self._proposal(guess, look, self._presence.on_inspection(frame, look), None)

    def accept(self, frame: Image, proposal: Proposal) -> None:
        self._flow.start(frame, proposal.box)
        if proposal.measured:
            self._flow.remember()
            self._confidence, self._since_look, self._drift = proposal.confidence, 0, 0.0

    def learn(self, frame: Image, proposal: Proposal) -> None:
        if not (proposal.measured and proposal.carried):  # only from a look that continues a track
            return
        self._presence.trust(self._glance)
        if self._since_renewal >= RENEW_FRAMES and self._score > RENEW_SCORE:
            self._since_renewal = 0
            self._matcher.renew(frame, proposal.box)
            self._presence.renew(frame, proposal.box)

    def _whole_object(self, frame: Image, box: Box, category: str | None) -> Box | None:
        if not (self._classifier and category and 0 < self._settings.shape_every <= self._since_shape):
            return None
        self._since_shape = 0
        return self._shape.whole_object(frame, box, self._classifier.class_set.kinds[category])

    def _look_is_due(self, flow: Carried) -> bool:
        settings = self._settings
        gap = settings.longest_gap * min(1, flow.box.side / SMALL) ** 2
        if self._confidence <= SURE:
            gap *= 0.4
        if flow.disagreement > URGENT or (self._since_look >= gap and flow.change > STILL):
            return True
        is_doubtful = flow.disagreement > settings.most_disagreement or flow.change > settings.most_change
        return is_doubtful and self._since_look >= settings.shortest_gap

    def _proposal(self, guess: Box, look: Look, confidence: float, carried: Estimate | None) -> Proposal:
        self._score = look.score
        size = guess.towards(look.box, 0.9 * look.score)[2:]
        measured = Estimate(look.box, 0.12 * (1.05 - look.score))
        return Proposal(
            look.box.resized(*size), confidence, identity=look.identity, carried=carried, measured=measured
        )
