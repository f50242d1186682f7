"""What a method is made of: a locator, a describer and a finder."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from tracker.boxes import Box
from tracker.methods.settings import Settings
from tracker.recognition.classifier import Classifier, Describer
from tracker.results import Detection, Image, Inside

S = TypeVar("S", bound=Settings)


class Estimate(NamedTuple):
    box: Box
    error: float  # its standard deviation, in box sides


@dataclass(frozen=True, slots=True)
class Proposal:
    box: Box
    confidence: float  # the chance that the box is on the target
    inside: Inside | None = None
    identity: float = 1.0  # the chance that it is no look-alike, from a locator that can tell
    # Where the box blends two sources, they are given too, for hindsight to weigh again.
    carried: Estimate | None = None  # the last accepted box, moved as the picture moved
    measured: Estimate | None = None  # from this frame alone
    shun: Callable[[], None] | None = None  # teaches the locator that this is a look-alike


class Locator(Protocol):
    """Proposes where one target is. The loop decides what to believe and when to learn.

    `category` is the label recognised so far, or None while that is `unknown` or `other`.
    """

    reach: float  # how far from a guess `search` sees the target's centre, in `Box.side`s

    def locate(self, frame: Image, prior: Box, category: str | None) -> Proposal:
        """The target was at `prior` on the last accepted frame, just before this one."""

    def search(self, frame: Image, guess: Box, category: str | None) -> Proposal:
        """The target is missing: look for it near `guess`, assuming nothing about the frame before."""

    def accept(self, frame: Image, proposal: Proposal) -> None:
        """The loop took this proposal, so the next `locate` starts from this frame."""

    def learn(self, frame: Image, proposal: Proposal) -> None:
        """The loop is sure of the proposal just accepted: update the model of the target."""


class Finder(Protocol):
    def find(self, frame: Image, kinds: Collection[str], side: float | None = None) -> list[Detection]:
        """Objects of these kinds, best first, each labelled with its kind and scored from 0 to 1.

        Given the `side` of the one that is wanted, it may save the time that very different sizes take.
        """


@dataclass(frozen=True)
class Method(Generic[S]):
    efforts: Mapping[str, S]  # the settings for "fast", "balanced" and "best"
    locator: Callable[[Image, Box, S, Classifier | None], Locator]
    describer: Callable[[], Describer]
    finder: Callable[[], Finder]
