"""The parts of a saved result, each with the checks that it needs by itself."""

import zlib
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import (
    ABSENT,
    THUMBNAIL_SIDE,
    Click,
    EventKind,
    Keyframe,
    Label,
    Observation,
    Origin,
    State,
    Stretch,
    Target,
    Track,
)

FARTHEST = 1e6  # pixels
MOST_MASK_PIXELS = 2**27  # more than a frame of 16K has

Position = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Length = Annotated[float, Field(gt=0, le=FARTHEST)]
Share = Annotated[float, Field(ge=0, le=1)]
Number = Annotated[int, Field(ge=0, le=10**9)]
Positive = Annotated[int, Field(ge=1, le=10**9)]
Text = Annotated[str, Field(max_length=1000)]
SavedBox = tuple[Position, Position, Length, Length]

LASTING = ("label", "label_confidence")  # each is written only on the frames on which it changes


class Saved(BaseModel):
    """A plain dataclass may stand as a field's type, and is then held to its own annotations."""

    model_config = ConfigDict(
        allow_inf_nan=False, from_attributes=True, ser_json_bytes="base64", val_json_bytes="base64"
    )


class SavedMask(Saved):
    left: Number
    top: Number
    width: Number
    height: Number
    packed: bytes

    @model_validator(mode="after")
    def _inflates_to_its_size(self) -> Self:
        pixels, inflater = self.width * self.height, zlib.decompressobj()
        if not (pixels or self.packed):
            return self
        size = (min(pixels, MOST_MASK_PIXELS) + 7) // 8
        try:
            is_whole = len(inflater.decompress(self.packed, size + 1)) == size and inflater.eof
        except zlib.error:
            is_whole = False
        if not (is_whole and 0 < pixels <= MOST_MASK_PIXELS):
            raise ValueError("a mask does not inflate to its size")
        return self


class SavedObservation(Saved):
    box: SavedBox | None
    state: State = State.TRACKED
    confidence: Share
    label: Text = ABSENT.label
    label_confidence: Share = ABSENT.label_confidence
    mask: SavedMask | None = None

    @classmethod
    def of(cls, seen: Observation, before: Observation) -> Self:
        """With no field set that can be left out."""
        given = {
            name: getattr(seen, name) for name in LASTING if getattr(seen, name) != getattr(before, name)
        }
        given |= {} if seen.state is State.TRACKED else {"state": seen.state}
        given |= {} if seen.mask is None else {"mask": seen.mask}
        return cls(box=seen.box, confidence=seen.confidence, **given)

    def restored(self, before: Observation) -> Observation:
        lasting = {name: getattr(self if name in self.model_fields_set else before, name) for name in LASTING}
        box, mask = Box(*self.box) if self.box else None, Mask(**dict(self.mask)) if self.mask else None
        return Observation(box, self.state, self.confidence, **lasting, mask=mask)

    @model_validator(mode="after")
    def _box_suits_state(self) -> Self:
        if (self.box is None) != (self.state is State.LOST):
            raise ValueError("a target has a box unless it is lost")
        return self


class SavedKeyframe(Saved):
    frame: Number
    box: SavedBox
    clicks: list[tuple[Position, Position, bool]] = []

    def restored(self) -> Keyframe:
        return Keyframe(self.frame, Box(*self.box), tuple(Click(*click) for click in self.clicks))


class SavedTarget(Saved):
    name: Text
    keyframes: list[SavedKeyframe]


class SavedLabel(Saved):
    text: Annotated[Text, Field(min_length=1)]
    frames: Stretch


class SavedTrack(Saved):
    id: Positive
    origin: Origin = Origin.DRAWN
    target: SavedTarget
    labels: list[SavedLabel] = []
    bounds: Stretch = Stretch()
    start: Number
    observations: Annotated[list[SavedObservation], Field(min_length=1)]

    @classmethod
    def of(cls, track: Track) -> Self:
        observations = list(map(SavedObservation.of, track.observations, (ABSENT, *track.observations)))
        return cls.model_validate(values_for(cls, track) | {"observations": observations})

    def restored(self) -> Track:
        observations = [ABSENT]
        for seen in self.observations:
            observations.append(seen.restored(observations[-1]))
        target = Target(tuple(key.restored() for key in self.target.keyframes), self.target.name)
        labels = tuple(Label(label.text, label.frames) for label in self.labels)
        return Track(self.id, target, self.start, tuple(observations[1:]), self.origin, labels, self.bounds)

    @property
    def frames(self) -> list[int]:
        """Its first and its last, and those of its keyframes."""
        return [
            self.start,
            self.start + len(self.observations) - 1,
            *(x.frame for x in self.target.keyframes),
        ]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        keys = [key.frame for key in self.target.keyframes]
        if keys != sorted(set(keys)) or (self.origin is Origin.DRAWN and not keys):
            raise ValueError("its keyframes are missing or out of order")
        if any(frame not in self.bounds for frame in self.frames):
            raise ValueError("it is outside its bounds")
        return self


class SavedEvent(Saved):
    frame: Number
    time: float = 0  # for other programs; it follows from the frame
    kind: EventKind
    ids: Annotated[tuple[Positive, ...], Field(min_length=1)]
    caption: Annotated[str, Field(max_length=4000)]


class SavedThumbnail(Saved):
    frame: Number
    luma: Annotated[bytes, Field(min_length=THUMBNAIL_SIDE**2, max_length=THUMBNAIL_SIDE**2)]


def values_for(model: type[Saved], source: object) -> dict[str, Any]:
    return {name: getattr(source, name) for name in model.model_fields}
