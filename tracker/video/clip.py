"""What every source of frames can do: give any frame exactly, forwards or backwards."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np

from tracker.arguments import checked
from tracker.errors import ClipError, OptionError
from tracker.results import Image
from tracker.video.backwards import backwards
from tracker.video.frame import Converter, Frame, Picture
from tracker.video.geometry import AS_STORED, Geometry

LARGEST_SIDE = 8192
DEFAULT_RATE = 30
PAUSE_SECONDS, PAUSE_STEPS = 0.25, 5  # a frame that shows for longer than both is a pause


class Clip(ABC):
    def __init__(
        self,
        path: Path,
        width: int,
        height: int,
        times: Sequence[float],
        duration: float | None = None,
        geometry: Geometry = AS_STORED,
    ) -> None:
        check_size(path, width, height)
        self.path = path.absolute()  # the file is opened again for each run of frames
        self.width, self.height = width, height
        self.times = tuple(times)  # of each frame, in seconds from the clip's start
        self.duration = duration or self.times[-1] + 1 / self.rate  # until the last frame stops showing
        self._geometry = geometry
        self._faults: dict[str, str] = {}  # what has been found wrong, by its kind

    def __len__(self) -> int:
        return len(self.times)

    @property
    def name(self) -> str:
        """The file's name as text that can be stored, even if it is not valid UTF-8."""
        return self.path.name.encode(errors="replace").decode()

    @cached_property
    def rate(self) -> float:
        """Mean frames a second, not counting pauses."""
        steps = np.diff(self.times)
        if not steps.any():
            return DEFAULT_RATE
        pauses = steps[steps > max(PAUSE_SECONDS, PAUSE_STEPS * np.median(steps))]
        return float((len(steps) - len(pauses)) / (self.times[-1] - pauses.sum()))

    @property
    def damage(self) -> str | None:
        """What is missing or spoilt, in one line. Some damage is found only when its frames are read."""
        return "; ".join(self._faults.values()) or None

    def end_of(self, number: int) -> float:
        """The time at which a frame stops showing."""
        return self.times[number + 1] if number + 1 < len(self) else self.duration

    @checked
    def frames(self, start: int = 0, stop: int | None = None) -> Generator[Frame, None, None]:
        """Frames from `start` up to `stop`. They end early if the clip is damaged; see `damage`."""
        numbers = range(len(self))[start:stop]
        if not numbers:
            return
        converter = Converter(self._geometry, (self.width, self.height))
        with closing(self._decode(numbers.start)) as decoded:
            for number, picture in zip(numbers, decoded, strict=False):
                yield Frame(number, self.times[number], (self.width, self.height), picture, converter)

    def again(self, span: range) -> Generator[Frame, None, None]:
        """Frames that were all read once, so that to lack one now is an error."""
        with closing(self.frames(span.start, span.stop)) as frames:
            for number in span:
                if (frame := next(frames, None)) is None:
                    raise ClipError(
                        f"frame {number} of {self.name} can no longer be read: the clip has changed since it "
                        "was tracked"
                    )
                yield frame

    def over(self, numbers: range) -> Generator[Frame, None, None]:
        """The frames of a range that counts up or down."""
        if numbers.step > 0:
            return self.frames(numbers.start, numbers.stop)
        return backwards(numbers[::-1], (self.width, self.height), self.frames, self._keyframe_for)

    @checked
    def image(self, number: int) -> Image:
        if not 0 <= number < len(self):
            raise OptionError(
                f"frame {number} is not in {self.path.name}, whose frames are 0 to {len(self) - 1}"
            )
        for frame in self.frames(number, number + 1):
            return frame.bgr()
        raise ClipError(f"frame {number} of {self.path.name} cannot be read: the clip is damaged")

    def _keyframe_for(self, number: int) -> int:
        """The frame at which decoding starts, to give this one."""
        return number

    @abstractmethod
    def _decode(self, start: int) -> Generator[Picture, None, None]:
        """One picture for each frame number from `start` on."""


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > LARGEST_SIDE:
        raise ClipError(
            f"{path.name} is {width} x {height}; shrink it to {LARGEST_SIDE} pixels a side or less"
        )
