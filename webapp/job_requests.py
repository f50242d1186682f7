"""Job requests and the other request bodies. Nothing from a browser is used before it has passed these."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from tracker.api.selecting import MOST_CLICKS
from tracker.boxes import Box
from tracker.detection.protocol import AUTO_MODES
from tracker.errors import OptionError
from tracker.gauges import Gauges
from tracker.methods.registry import (
    DEFAULT_CLASSES,
    DEFAULT_EFFORT,
    DEFAULT_METHOD,
    EFFORTS,
    METHODS,
    PAPER,
    check_effort,
)
from tracker.output.annotations import LEGENDS
from tracker.output.formats import FORMATS
from tracker.output.measure_tables import TABLES as MEASURE_TABLES
from tracker.recognition.class_sets import BUILT_IN, subset
from tracker.recognition.own_classes import LONGEST_NAME
from tracker.results import Click, Keyframe, Target
from tracker.styles import LOOKS, Style

OWN_CLASSES = "own"
MOST_PICTURES = 200
TABLES = ("csv", "json", "mot", "cvat")  # quick to write, so every video comes with them
EXPORTS = ("gif", *(name for name in FORMATS if name not in TABLES))
MEASURE_FILES = ("report.html", *(f"{name}.csv" for name in MEASURE_TABLES))
MOST_GAUGES, MOST_CORNERS, LONGEST_TEXT = 24, 64, 80
NO_WORKINGS = "draw a box first: the workings are those of drawn targets"
TOKEN_PATTERN = "^[0-9a-f]{32}$"


def _one_of(*choices: str) -> AfterValidator:
    def chosen(value: str) -> str:
        if value not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return value

    return AfterValidator(chosen)


def _class_names(text: str) -> str:
    """Never a path, which the library would read."""
    return text if text in (*BUILT_IN, OWN_CLASSES) else subset(text.split(",")).name


def _few(gauges: Gauges) -> Gauges:
    """The library checks the rest."""
    names = [line.name for line in gauges.lines] + [zone.name for zone in gauges.zones]
    if len(names) > MOST_GAUGES or any(len(zone.corners) > MOST_CORNERS for zone in gauges.zones):
        raise ValueError(f"the page takes {MOST_GAUGES} lines and zones, and {MOST_CORNERS} corners a zone")
    if any(len(text) > LONGEST_TEXT for text in (*names, gauges.anchor)):
        raise ValueError(f"a name has at most {LONGEST_TEXT} characters")
    return gauges


Number = Annotated[int, Field(ge=0, le=10**9)]
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]
Ids = Annotated[tuple[Number, ...], Field(max_length=10_000)]
Name = Annotated[str, Field(max_length=LONGEST_TEXT)]
Token = Annotated[str, Field(pattern=TOKEN_PATTERN)]
Classes = Annotated[str, Field(max_length=1000), AfterValidator(_class_names)]
FewGauges = Annotated[Gauges, AfterValidator(_few)]
Clicks = Annotated[tuple[Click, ...], Field(max_length=MOST_CLICKS)]


class RequestBody(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Key(RequestBody):
    frame: Number
    box: tuple[Pixels, Pixels, Pixels, Pixels]
    clicks: Clicks = ()  # those that selected the object in the box

    def keyframe(self) -> Keyframe:
        return Keyframe(self.frame, Box(*self.box), self.clicks)


Keys = Annotated[list[Key], Field(min_length=1, max_length=500)]


class Drawn(RequestBody):
    name: Name = ""
    keyframes: Keys

    def target(self) -> Target:
        return Target(tuple(key.keyframe() for key in self.keyframes), self.name)


class Look(RequestBody):
    """A `Style`, which also checks it."""

    name: Annotated[str, _one_of(*LOOKS)] = Style.look
    focus: Number | None = None
    captions: bool = Style.captions
    labels: Name = Style.labels
    aspect: Name | None = None
    background: Name | None = None
    cover: Name = Style.cover
    part: Name = Style.part
    hide: Ids = ()
    clear: Ids = ()
    gauges: bool = Style.gauges

    @classmethod
    def of(cls, style: Style) -> Self:
        choices = asdict(style)
        try:
            return cls(name=choices.pop("look"), **choices)
        except ValidationError as error:  # a saved result may hold longer values than a request
            raise complaint(error.errors()) from None

    @property
    def choices(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name"})

    @property
    def style(self) -> Style:
        return Style(self.name, **self.choices)

    @model_validator(mode="after")
    def _is_a_style(self) -> Self:
        _ = self.style  # it refuses an option that the look does not have
        return self


class Choices(RequestBody):
    method: Annotated[str, _one_of(*METHODS)] = DEFAULT_METHOD
    classes: Classes = DEFAULT_CLASSES


class Detect(Choices):
    frame: Number


class Select(RequestBody):
    frame: Number
    clicks: Clicks


class Measure(RequestBody):
    """The gauges need not be saved yet. The motion is that of the target with this `id`."""

    gauges: FewGauges
    id: Number | None = None


class Track(Choices):
    """With no targets and no `auto`, it detects. To compare is to track with every method.

    "workings" makes a video of what the method saw, and leaves the result as it is.
    With `again` it goes on from the result: the targets are added to it, and its edits, look and gauges stay.
    """

    kind: Literal["track", "compare", "workings"] = "track"
    targets: list[Drawn] = []
    auto: Annotated[str, _one_of(*AUTO_MODES)] | None = None
    effort: Annotated[str, _one_of(*EFFORTS, PAPER)] = DEFAULT_EFFORT
    start: Number = 0
    stop: Number | None = None
    look: Look = Look()
    gauges: FewGauges = Gauges()
    again: bool = False

    @model_validator(mode="after")
    def _suits_its_method(self) -> Self:
        if self.kind != "compare":
            check_effort(self.method, self.effort)
        if self.kind == "workings" and self.method not in LEGENDS:
            raise OptionError(f"only {' and '.join(LEGENDS)} have workings to show")
        if self.kind == "workings" and not (self.targets or self.again):
            raise OptionError(NO_WORKINGS)
        return self


class Restyle(RequestBody):
    kind: Literal["restyle"]
    look: Look


class Rename(RequestBody):
    kind: Literal["rename"]
    id: Number
    name: Name


class Relabel(RequestBody):
    kind: Literal["relabel"]
    id: Number
    label: Name
    start: Number
    stop: Number


class Delete(RequestBody):
    kind: Literal["delete"]
    ids: Ids


class Merge(RequestBody):
    kind: Literal["merge"]
    ids: Ids


class Split(RequestBody):
    kind: Literal["split"]
    id: Number
    frame: Number


class Trim(RequestBody):
    kind: Literal["trim"]
    id: Number
    start: Number = 0
    stop: Number | None = None


class Cover(RequestBody):
    kind: Literal["cover", "uncover"]
    box: tuple[Pixels, Pixels, Pixels, Pixels]
    start: Number
    stop: Number


class Gauge(RequestBody):
    kind: Literal["gauge"]
    gauges: FewGauges


class Step(RequestBody):
    kind: Literal["undo", "redo"]


class Correct(RequestBody):
    kind: Literal["correct"]
    id: Number
    keyframes: Keys


class Render(RequestBody):
    """Draw the video of a result that was edited."""

    kind: Literal["render"]


class Load(RequestBody):
    kind: Literal["load"]
    attachment: Token


class Export(RequestBody):
    kind: Literal["export"]
    format: Annotated[str, _one_of(*EXPORTS)]


Edit = Restyle | Rename | Relabel | Delete | Merge | Split | Trim | Cover | Gauge
EditRequest = Annotated[Edit | Step, Field(discriminator="kind")]
JobRequest = Annotated[Track | Restyle | Correct | Render | Load | Export, Field(discriminator="kind")]


class OwnClass(RequestBody):
    label: Annotated[str, Field(max_length=LONGEST_NAME)]  # as in a saved set
    pictures: list[Token]


class OwnClasses(RequestBody):
    """Pictures for each class, or else a saved set, or else the set that the result holds."""

    classes: list[OwnClass] = []
    saved: Token | None = None
    of_result: bool = False


def complaint(errors: Sequence[Mapping[str, Any]]) -> OptionError:
    """The first of pydantic's errors, as one line."""
    place = ".".join(str(part) for part in errors[0]["loc"] if part != "body") or "the request"
    line = f"{place[:100]}: {errors[0]['msg'].removeprefix('Value error, ')}"
    return OptionError(line.encode(errors="replace").decode())
