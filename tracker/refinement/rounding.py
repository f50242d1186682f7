"""Dropping the digits that mean nothing, so that a saved result is small and yet loads exactly."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from tracker.boxes import Box
from tracker.covers import Glimpse
from tracker.results import Observation

PIXEL_DIGITS, SHARE_DIGITS = 2, 4

Value = TypeVar("Value")


def rounded(value: Value) -> Value:
    """Observations or glimpses, with their boxes and scores rounded."""
    return _rounded(value)


def _rounded(value: Any) -> Any:
    match value:
        case Box():
            x, y, w, h = (round(float(number), PIXEL_DIGITS) for number in value)
            return Box(x, y, w or value.w, h or value.h)
        case float():
            return round(float(value), SHARE_DIGITS)
        case tuple():
            return tuple(map(_rounded, value))
        case Observation() | Glimpse():
            return replace(value, **{one.name: _rounded(getattr(value, one.name)) for one in fields(value)})
    return value
