"""How a result is shown: a look, and the choices that go with it."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any, Self, get_type_hints

from tracker.arguments import check_type
from tracker.errors import ArgumentTypeError, OptionError

LOOKS = ("boxes", "trails", "spotlight", "blur", "crop")
LABELS = ("name", "full", "none")
COVERS = ("blur", "pixels", "solid")
PARTS = ("whole", "face")


@dataclass(frozen=True)
class Style:
    look: str = "boxes"
    # A target's id: the only one lit, the one left clear by the blur, or the one that the crop follows.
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
        return False


def _checked(name: str, value: Any) -> Any:
    if name not in (names := [field.name for field in fields(Style)]):
        raise ArgumentTypeError(f"a look has no option {name!r}; it has {', '.join(names)}")
    if isinstance(getattr(Style, name), tuple):
        check_type(name, value, Collection[int])
        return tuple(map(int, value))
    check_type(name, value, get_type_hints(Style)[name])
    return value
