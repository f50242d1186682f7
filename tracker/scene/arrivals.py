"""Starting a track for each object that a spotter proposes, and ending it when the object goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tracker.boxes import Box
from tracker.methods.recipe import Recipe
from tracker.results import UNKNOWN, Detection, Image, State
from tracker.scene.legs import Leg
from tracker.scene.spotters import Spotter
from tracker.video.clip import Clip
from tracker.video.frame import Frame

MATCH, AGREE = 0.25, 0.55  # IoU at which a proposal confirms a track, and at which it need not correct it
HELD = 0.85  # the same, for a spotter whose boxes are believed
QUICK = 0.3  # seconds; a spotter that looks more often must confirm a track once more
WAIT_SECONDS = 4.0  # for a hidden object to come out again
UNSEEN_SECONDS = 1.2  # before a track that no proposal confirms is doubted
STUCK = 0.3  # of its side: a box that moves less in that time is standing still
WANDER = 1.5  # how far a hidden object may get, in its sides a second


@dataclass
class Arrival:
    label: str
    frame: int  # on which a proposal last confirmed it
    sightings: int = 1
    is_whole: bool = True  # whether its model was made from a box clear of the picture's edge


class Arrivals:
    """A `Watcher`. With `most` at 0 it starts nothing, and only holds drawn targets."""

    def __init__(
        self, spotter: Spotter, recipe: Recipe, clip: Clip, span: range, first_id: int, most: int | None
    ) -> None:
        self.spotter, self._recipe, self._span, self._rate = spotter, recipe, span, clip.rate
        self._first_id, self._most = first_id, most
        self._view = Box(0, 0, clip.width, clip.height)
        self._arrivals: dict[Leg, Arrival] = {}
        self._due, self._looks = 0.0, 0

    def __call__(self, frame: Frame, image: Image, legs: Sequence[Leg]) -> Iterator[Leg]:
        if frame.time < self._due:
            return
        self._due = frame.time + self.spotter.interval - 1e-3
        proposals = self.spotter.spot(frame.time, image)
        if proposals is None:
            return
        self._looks += 1
        # A leg that has run out of frames still holds its object on this one.
        finished = [leg for leg in legs if leg.ended]
        going = [leg for leg in legs if not leg.ended]
        spare = self._confirm(frame.number, image, going, proposals)
        self._end_those_gone(frame.number, going)
        for proposal in spare:
            going = [leg for leg in going if not leg.ended]
            if self._is_taken(proposal, going + finished) or self._is_a_return(
                frame.number, image, going, proposal
            ):
                continue
            if proposal.score >= self.spotter.least_score and (self._most is None or len(going) < self._most):
                going.append(self._start(frame.number, proposal))
                yield going[-1]

    def kept(self) -> Iterator[tuple[Leg, Leg]]:
        """Each leg that the spotter kept confirming, with a leg that traces it back to its entrance."""
        wanted = 3 if self.spotter.interval < QUICK else 2
        wanted = min(wanted, (self._looks + 1) // 2)  # a short clip has no time for that many
        reach = round(2 * self.spotter.interval * self._rate)
        # Traced any further than the picture's edge, the box would stay behind on the background.
        inside = self._view.grown(0.98)
        for leg, arrival in self._arrivals.items():
            if arrival.sightings >= wanted:
                frames = range(leg.frames[0], max(self._span.start, leg.frames[0] - reach) - 1, -1)
                yield leg, Leg(leg.track_id, leg.box, frames, patience=1, bounds=inside)

    def _start(self, frame: int, proposal: Detection) -> Leg:
        track_id, frames = self._first_id + len(self._arrivals), range(frame, self._span.stop)
        leg = Leg(track_id, proposal.box, frames, patience=max(1, round(WAIT_SECONDS * self._rate)))
        self._arrivals[leg] = Arrival(proposal.label, frame, is_whole=self._is_whole(proposal.box))
        return leg

    def _confirm(
        self, frame: int, image: Image, legs: list[Leg], proposals: list[Detection]
    ) -> list[Detection]:
        """Pair proposals with tracks, the best overlaps first. Returns the proposals that are left."""
        tracked = {leg: leg.seen.box for leg in legs if leg.seen.box and leg.seen.state is State.TRACKED}
        pairs = [(box.iou(one.box), leg, one) for leg, box in tracked.items() for one in proposals]
        spare, unpaired = list(proposals), dict(tracked)
        for overlap, leg, proposal in sorted(pairs, key=lambda pair: -pair[0]):
            if overlap < MATCH or leg not in unpaired or proposal not in spare:
                continue
            del unpaired[leg]
            spare.remove(proposal)
            self._sighted(leg, frame)
            is_crowded = any(proposal.box.intersection(tracked[x]).area for x in tracked if x is not leg)
            if not is_crowded and self._is_better(proposal, leg, overlap):
                self._restart(leg, image, proposal.box)
        for leg, box in unpaired.items():  # objects that are close together make one proposal
            in_group = any(
                box.share_inside(one.box) > 0.6 and one.box.area > 1.5 * box.area for one in proposals
            )
            if in_group and not _doubles_another(leg, legs):
                self._sighted(leg, frame)
        return spare

    def _is_better(self, proposal: Detection, leg: Leg, overlap: float) -> bool:
        """Whether the leg should start afresh from the proposal. Only skin overrules a drawn target."""
        arrival = self._arrivals.get(leg)
        shows_more = arrival is not None and not arrival.is_whole and self._is_whole(proposal.box)
        if self.spotter.holds:
            return overlap < HELD or shows_more
        is_strong = arrival is not None and proposal.score >= self.spotter.least_score
        return is_strong and (overlap < AGREE or shows_more)

    def _sighted(self, leg: Leg, frame: int) -> None:
        if arrival := self._arrivals.get(leg):
            arrival.frame, arrival.sightings = frame, arrival.sightings + 1

    def _restart(self, leg: Leg, image: Image, box: Box) -> None:
        leg.restart(self._recipe, image, box)
        if leg in self._arrivals:
            self._arrivals[leg].is_whole = self._is_whole(box)

    def _end_those_gone(self, frame: int, legs: list[Leg]) -> None:
        patience = max(1, round(UNSEEN_SECONDS * self._rate))
        for leg in legs:
            arrival = self._arrivals.get(leg)
            if arrival and leg.missing_for:
                if not self._is_whole(leg.last_sighting):  # it went out of the picture
                    leg.end()
            elif arrival and frame - arrival.frame >= patience:
                # A box that stays put, with nothing proposed there, has stuck to the background.
                now, then = leg.seen.box, leg.steps[-patience].seen.box
                is_stuck = now and then and now.distance(then) < STUCK * now.side
                if is_stuck or arrival.sightings == 1 or _doubles_another(leg, legs):
                    leg.give_up(arrival.frame)

    def _is_taken(self, proposal: Detection, legs: list[Leg]) -> bool:
        for leg in legs:
            box, arrival = leg.seen.box, self._arrivals.get(leg)
            if box and not leg.missing_for:
                is_alike = arrival is None or proposal.label in (arrival.label, UNKNOWN)
                within = max(box.share_inside(proposal.box), proposal.box.share_inside(box))
                if box.iou(proposal.box) > 0.4 or (is_alike and within > 0.5):
                    return True
        return False

    def _is_a_return(self, frame: int, image: Image, legs: list[Leg], proposal: Detection) -> bool:
        """Offer the proposal to the missing targets that could have got there, nearest first."""
        for leg in sorted(legs, key=lambda leg: leg.last_sighting.distance(proposal.box)):
            reach = proposal.box.side * (1.5 + WANDER * leg.missing_for / self._rate)
            if not leg.missing_for or leg.last_sighting.distance(proposal.box) > reach:
                continue
            if self.spotter.holds and proposal.score >= self.spotter.least_score:
                self._restart(leg, image, proposal.box)
            if not leg.missing_for or leg.offer(image, proposal.box):
                self._sighted(leg, frame)
                return True
        return False

    def _is_whole(self, box: Box) -> bool:
        return box.grown(1.15).share_inside(self._view) > 0.999


def _doubles_another(leg: Leg, legs: Sequence[Leg]) -> bool:
    others = (
        other.last_sighting for other in legs if other is not leg and not (other.missing_for or other.ended)
    )
    return any(leg.last_sighting.iou(box) > 0.3 for box in others)
