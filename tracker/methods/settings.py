"""The loop's settings, which each method extends with its own, and a user's changes to them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Self, TypeVar

from annotated_types import Ge, Interval

from tracker.errors import OptionError
from tracker.recognition.recogniser import RecognitionSettings

Share = Annotated[float, Interval(ge=0, le=1)]
Weight = Annotated[float, Interval(ge=0, le=1000)]
Count = Annotated[int, Ge(1)]
Period = Annotated[int, Ge(0)]  # 0 is never


@dataclass(frozen=True)
class Settings(RecognitionSettings):
    # Levels of confidence.
    follow_above: Share = 0.15  # while occluded, the prediction follows proposals above this
    hold_above: Share = 0.3  # below this, a tracked target becomes occluded
    regain_above: Share = 0.5  # a missing target is found again where it was expected
    learn_above: Share = 0.6
    regain_elsewhere_above: Share = 0.85
    # Spans, in frames.
    lost_after: Count = 30
    search_every: Count = 1  # while the target is missing
    trace_every: Count = 1  # while a faint trace of it is being followed
    detect_every: Period = 0  # while it is lost, the finder is asked for things of its category
    retrace_after: Period = 0  # into a longer gap, `track` follows the target back from where it was found
    recognise_every: Count = 10  # once the category is decided
    find_every: Annotated[float, Ge(0)] = 0.5  # seconds between looks for new arrivals
    inside: bool = False  # keep the method's workings, to draw and export

    def wary(self) -> Self:
        """For frames on which the target has once been judged missing."""
        return replace(self, hold_above=self.learn_above, regain_above=self.learn_above)


S = TypeVar("S", bound=Settings)


def changed(settings: S, changes: Mapping[str, object]) -> S:
    """The settings with a user's values, which may be text, checked against each field's type."""
    if not changes:
        return settings
    from pydantic import TypeAdapter, ValidationError

    values = asdict(settings)
    for name in changes.keys() - values.keys():
        raise OptionError(f"unknown setting {name!r}; this method has: {', '.join(sorted(values))}")
    try:
        return TypeAdapter(type(settings)).validate_python({**values, **changes})
    except ValidationError as error:
        first = error.errors()[0]
        raise OptionError(f"setting {first['loc'][0]}={first['input']}: {first['msg'].lower()}") from None
