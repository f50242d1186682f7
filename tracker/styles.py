"""How a result is shown: a look, and the choices that go with it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any, Self, get_type_hints

from tracker.arguments import check_type
from tracker.errors import ArgumentTypeError, OptionError

LOOKS = ("boxes", "outline", "trails", "pin", "spotlight", "cutout", "blur", "crop")
LABELS = ("name", "full", "none")
COVERS = ("blur", "pixels", "solid")
PARTS = ("whole", "face")
BACKGROUNDS = ("dim", "grey", "blur")  # of the spotlight
TRANSPARENT = "transparent"
LONGEST_ASPECT = 4  # the long side over the short one

Colour = tuple[int, int, int]  # RGB


@dataclass(frozen=True)
class Style:
    look: str = "boxes"
    # A target's id: the one that the look singles out. The blur leaves it clear.
    focus: int | None = None
    captions: bool = True
    labels: str = "name"
    aspect: str | None = None  # of the crop, such as "9:16"
    background: str | None = None  # of the spotlight or the cut-out
    cover: str = "blur"
    part: str = "whole"  # of a person, to cover
    hide: tuple[int, ...] = ()  # the only targets to cover; with none given, all are
    clear: tuple[int, ...] = ()  # targets to leave uncovered
    gauges: bool = True  # whether to draw the result's lines and zones, with their counts

    def __post_init__(self) -> None:
        for name, choices in ("look", LOOKS), ("labels", LABELS), ("cover", COVERS), ("part", PARTS):
            if (value := getattr(self, name)) not in choices:
                raise OptionError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
        if self.aspect is not None:
            _ratio(self.aspect)
            if self.look != "crop":
                raise OptionError(f"aspect goes with the look crop, not {self.look}")
        if self.background is not None:
            self._check_background(self.background)

    def _check_background(self, background: str) -> None:
        if self.look == "cutout":
            _colour(background)
        elif self.look != "spotlight":
            raise OptionError(f"background goes with the look spotlight or cutout, not {self.look}")
        elif background not in BACKGROUNDS:
            raise OptionError(f"unknown background {background!r}; choose from {', '.join(BACKGROUNDS)}")

    def changed(self, **choices: Any) -> Self:
        """With the choices that are not None.

        Another look starts from its defaults, or the target in a spotlight would be left clear by a blur.
        """
        given = {name: _checked(name, value) for name, value in choices.items() if value is not None}
        return replace(self if given.get("look", self.look) == self.look else type(self)(), **given)

    @property
    def hides(self) -> bool:
        """Whether it conceals who the targets are, which the data files must then do too."""
        return self.look == "blur"

    def conceals(self, track_id: int) -> bool:
        is_chosen = track_id in self.hide or not self.hide
        return self.hides and is_chosen and track_id not in (self.focus, *self.clear)

    @property
    def needs_masks(self) -> bool:
        return self.look in ("outline", "spotlight", "cutout")

    @property
    def ratio(self) -> float | None:
        """The crop's width over its height, if one was chosen."""
        return _ratio(self.aspect) if self.aspect else None

    @property
    def colour(self) -> Colour | None:
        """Behind the cut-out, if one was chosen."""
        return _colour(self.background) if self.look == "cutout" and self.background else None

    @property
    def is_transparent(self) -> bool:
        """Whether it is, in a file that can be."""
        return self.look == "cutout" and self.colour is None

    @property
    def ending(self) -> str:
        """Of the kind of video file that suits it."""
        return ".webm" if self.is_transparent else ".mp4"


def _ratio(aspect: str) -> float:
    if sides := re.fullmatch(r"(\d*\.?\d+)(?: *[:x/] *(\d*\.?\d+))?", aspect.strip().lower()):
        width, height = map(float, sides.groups("1"))
        if height and 1 / LONGEST_ASPECT <= width / height <= LONGEST_ASPECT:
            return width / height
    raise OptionError(
        f"an aspect is width:height, such as 9:16, from 1:{LONGEST_ASPECT} to {LONGEST_ASPECT}:1; "
        f"got {aspect!r}"
    )


def _colour(background: str) -> Colour | None:
    from PIL import ImageColor  # slow to import

    if background == TRANSPARENT:
        return None
    try:
        red, green, blue = bytes(ImageColor.getrgb(background))  # refuses an opacity, and values over 255
    except ValueError:
        raise OptionError(
            f"a cut-out's background is {TRANSPARENT} or a colour, such as white or #00b140; "
            f"got {background!r}"
        ) from None
    return red, green, blue


def _checked(name: str, value: Any) -> Any:
    if name not in (names := [field.name for field in fields(Style)]):
        raise ArgumentTypeError(f"a look has no option {name!r}; it has {', '.join(names)}")
    if isinstance(getattr(Style, name), tuple):
        check_type(name, value, Collection[int])
        return tuple(map(int, value))
    check_type(name, value, get_type_hints(Style)[name])
    return value
