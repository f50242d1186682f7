"""What the blur hides besides the tracks."""

from dataclasses import dataclass

from tracker.boxes import Box

PERSON = "person"
HEAD = "head"  # the label of a glimpse that is the top of a person's box

# A head lies in this part of a person's box, in widths of that box: a bust is as wide as a whole figure.
HEAD_WIDTH, HEAD_DEPTH = 0.8, 0.55
LEAST_DEPTH = 0.25  # of the box's height, for a figure that is seen from the side or whose box is too tall
HEADROOM = 0.08  # of the box's height, above it: detectors cut off hair and hats

# A glimpse is carried each way past the next detection. Its cover dwindles at the ends, and does not blink.
CARRY_SECONDS, DWINDLE_SECONDS = 0.55, 0.15


@dataclass(frozen=True, slots=True)
class Glimpse:
    """A detection that no track holds. It may be somebody."""

    frame: int
    box: Box
    label: str
    score: float
    before: tuple[Box, ...] = ()  # where it was on the frames up to this one
    after: tuple[Box, ...] = ()  # and on those that follow

    @property
    def path(self) -> dict[int, Box]:
        """Its box by frame."""
        return dict(enumerate((*self.before, self.box, *self.after), self.frame - len(self.before)))


@dataclass(frozen=True, slots=True)
class Cover:
    """A part of the picture that the user hides, on the frames from `start` up to `stop`."""

    box: Box
    start: int
    stop: int


def head_of(person: Box) -> Box:
    """The part of a person's box in which the head is, whichever way it is turned."""
    depth = min(person.h, max(HEAD_DEPTH * person.w, LEAST_DEPTH * person.h))
    width, room = HEAD_WIDTH * person.w, HEADROOM * person.h
    return Box(person.centre[0] - width / 2, person.y - room, width, room + depth)
