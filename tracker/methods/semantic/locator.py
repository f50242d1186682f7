"""One frame of the tracking procedure (section III.B)."""

import numpy as np

from tracker.boxes import Box
from tracker.methods.protocol import Proposal
from tracker.methods.semantic.colours import ColourModel, contrasts
from tracker.methods.semantic.points import PointModel
from tracker.methods.semantic.region import Region
from tracker.methods.semantic.search import Term, minimise
from tracker.methods.semantic.template import CELL, Template
from tracker.results import Inside
from scipy.fft import next_fast_len

DEBUG = False


class EnergyLocator:
    reach = 0.6

    def __init__(self, frame, box, settings, classifier) -> None:
        self.s = s = settings
        aspect = np.clip(box.w / box.h, 1 / 4, 4) ** 0.5
        target = s.working_side * np.array([aspect, 1 / aspect])
        cells = [
            2 * next_fast_len(round(x / CELL / 2), real=False) for x in target + s.margin * s.working_side
        ]
        self._size = cells[0] * CELL, cells[1] * CELL
        self._spread = np.array(self._size) / target
        xs, ys = np.meshgrid(*(np.arange(n) / n - 0.5 for n in cells))
        self._shifts = np.stack([xs.ravel(), ys.ravel()], 1)
        self._far = ((self._shifts * self._size / s.working_side) ** 2).sum(1)
        self._ok = np.flatnonzero((abs(self._shifts) * 2 < 1 - 0.8 / self._spread).all(1))
        region = Region(frame, self._area(box), self._size)
        self._colours = ColourModel(region, box, s)
        chance = self._colours.chance(region)
        self._points = PointModel(region, box, s, chance)
        self._template = Template(region, box, s, chance)
        self._offline = None
        if classifier:
            from tracker.methods.semantic.offline import OfflineModel

            self._offline = OfflineModel(classifier, s)
        self.usual = None
        self.v = np.zeros(2)

    def _area(self, box):
        return box.resized(*(self._spread * box[2:]))

    def locate(self, frame, prior, category, searching=False):
        s = self.s
        self.prior = None if searching else prior
        if not searching:
            prior = prior.moved(*(s.vel * self.v))
        self._region = region = Region(frame, self._area(prior), self._size)
        self._chance = self._colours.chance(region)
        response = self._template.respond(region, self._chance)
        table = self._colours.contrast_table(region)
        matches = self._points.match(region)
        shifted = np.tile(prior, (len(self._ok), 1))
        shifted[:, :2] += self._shifts[self._ok] * region.area[2:]
        score = (
            (s.filter_weight > 0) * response.values.ravel()[self._ok]
            + s.mix * contrasts(table, region, shifted)
            - s.far * self._far[self._ok]
        )
        if s.a and len(matches.points):
            d = ((shifted[:, None, :2] - prior[:2] - matches.motions(prior)) ** 2).sum(-1) / prior.area
            score += s.a * (np.exp(-d / 0.01) @ matches.weights) / (matches.weights.sum() + 2)
        expected = Box(*shifted[score.argmax()].tolist())
        matches = matches.agreeing_with(expected, s.tol)
        if len(matches.points):
            expected = expected.moved(*matches.motions(expected).mean(0))

        def size(b):
            l = np.log(b[:, 2:] / prior[2:])
            return (l[:, 0] + l[:, 1]) ** 2 + s.aspect * (l[:, 0] - l[:, 1]) ** 2

        terms = [
            Term("points", matches.energies, s.points_weight if len(matches.points) else 0, 0.5),
            Term("colour", lambda b: self._colours.histogram_energies(region, b), s.colour_weight, 0.02),
            Term("filter", lambda b: -response.at(b), s.filter_weight),
            Term(
                "contrast",
                lambda b: -contrasts(table, region, b) * b[:, 2] * b[:, 3] / prior.area,
                s.contrast_weight,
            ),
            Term("size", size, s.size_weight),
            Term("layout", lambda b: self._template.layout_energies(region, b), s.layout_weight, costly=True),
        ]
        if self._offline and s.models != "online":
            terms += self._offline.terms(frame, expected, category)
        best = minimise([t for t in terms if t.weight], expected, matches.inner_boundary(), s.shortlist)
        b = np.array([best.box])
        peak = float(response.at(b)[0])
        gap = self._colours.inside - self._colours.ring
        con = float(contrasts(table, region, b)[0]) + s.tau * gap
        ev = max(peak + s.b * con, 0)
        self.ev = ev
        conf = min(1, ev / (self.usual or 0.6))
        self.log = peak, con, gap, len(matches.points), conf
        return Proposal(
            best.box,
            conf,
            inside=Inside(values=dict(zip(("peak", "contrast", "gap", "matches", "confidence"), self.log)))
            if s.inside or DEBUG
            else None,
        )

    def search(self, frame, guess, category):
        return self.locate(frame, guess, category, True)

    def accept(self, frame, proposal):
        self._points = PointModel(self._region, proposal.box, self.s, self._chance)
        self.usual = (self.usual or 0.6) + self.s.c * (self.ev - (self.usual or 0.6))
        self.v = (
            self.v + 0.5 * (np.subtract(proposal.box.centre, self.prior.centre) - self.v)
            if self.prior
            else np.zeros(2)
        )

    def learn(self, frame, proposal):
        self._colours.learn(self._region, proposal.box, self.s.crate, self.s.hrate)
        self._template.learn(self._region, proposal.box, self._area(proposal.box), self._chance)
