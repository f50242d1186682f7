import numpy as np

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.features.overlap import iou
from tracker.methods.hybrid.flow import Flow
from tracker.methods.protocol import Proposal
from tracker.network.heads import GREY, PATCH, match, template_tokens


class HybridLocator:
    reach = 1.4

    def __init__(self, frame, box, settings, classifier):
        self.s = settings
        n, side = settings.cells, 2 * box.side
        edges = np.abs((np.arange(n) + 0.5) - n / 2)
        cx, cy = ((v / side * n / 2 - edges + 0.5).clip(0, 1) for v in (box.w, box.h))
        self.template = template_tokens(
            crop(frame, box.resized(side, side), (n * PATCH,) * 2, GREY), np.outer(cy, cx)
        )
        self.flow = Flow()
        self.flow.start(frame, box)
        self.since, self.confidence = 0, 1.0

    def locate(self, frame, prior, category):
        carried = self.flow.carry(frame)
        self.since += 1
        if self.since < self.s.longest_gap and carried.disagreement < 0.02:
            return Proposal(carried.box, self.confidence, looked=False)
        found = self.search(frame, carried.box, category)
        return Proposal(found.box, found.confidence, carried=carried.box)

    def search(self, frame, guess, category):
        n, side = 2 * self.s.cells, 4 * guess.side
        region = guess.resized(side, side)
        boxes, scores = match(self.template, crop(frame, region, (n * PATCH,) * 2, GREY))
        boxes = boxes * (side / n / PATCH) + (region.x, region.y, 0, 0)
        hann = np.hanning(n + 2)[1:-1]
        change = np.abs(np.log(boxes[:, 2:] / guess[2:])).sum(1)
        best = (scores[:, 0] * np.outer(hann, hann).ravel() * np.exp(-0.3 * change)).argmax()
        box = Box(*np.average(boxes, 0, (iou(boxes, boxes[best]) > 0.6) * scores[:, 0] ** 2).tolist())
        score = float(scores[best, 0])
        self.since, self.confidence = 0, min(1, 1.3 * score)
        return Proposal(box.resized(*guess.towards(box, 0.9 * score)[2:]), self.confidence)

    def accept(self, frame, proposal):
        self.flow.start(frame, proposal.box)

    def learn(self, frame, proposal):
        pass
