"""What every source of frames can do: give any frame exactly, forwards or backwards."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

import av

from tracker.errors import ClipError, OptionError
from tracker.results import Image
from tracker.video.frame import Converter, Frame

LARGEST_SIDE = 8192
BACKWARD_BYTES = 150_000_000  # of decoded frames held at once when running backwards
DEFAULT_RATE = 30


class Clip(ABC):
    def __init__(
        self, path: Path, width: int, height: int, times: Sequence[float], rotation: int = 0
    ) -> None:
        check_size(path, width, height)
        self.path, self.width, self.height = path, width, height
        self.times = tuple(times)  # of each frame, in seconds from the first
        self.damage: str | None = None  # says where reading stopped, once a clip has broken midway
        self._rotation = rotation

    def __len__(self) -> int:
        return len(self.times)

    @property
    def name(self) -> str:
        """The file's name as text that can be stored, even if it is not valid UTF-8."""
        return self.path.name.encode(errors="replace").decode()

    @property
    def rate(self) -> float:
        """Mean frames a second."""
        return (len(self) - 1) / self.times[-1] if self.times[-1] else DEFAULT_RATE

    @property
    def duration(self) -> float:
        return len(self) / self.rate

    def end_of(self, number: int) -> float:
        """The time at which a frame stops showing."""
        return self.times[number + 1] if number + 1 < len(self) else self.duration

    def frames(self, start: int = 0, stop: int | None = None) -> Generator[Frame, None, None]:
        """Frames from `start` up to `stop`. They end early if the clip is damaged; see `damage`."""
        numbers = range(len(self))[start:stop]
        if not numbers:
            return
        converter = Converter(self._rotation)
        with closing(self._decode(numbers.start)) as decoded:
            for number, stored in zip(numbers, decoded, strict=False):
                yield Frame(number, self.times[number], (self.width, self.height), stored, converter)

    def over(self, numbers: range) -> Generator[Frame, None, None]:
        """The frames of a range that counts up or down. Downwards, they are decoded in bounded chunks."""
        if numbers.step > 0:
            yield from self.frames(numbers.start, numbers.stop)
            return
        chunk = max(2, BACKWARD_BYTES // (2 * self.width * self.height))
        for last in numbers[::chunk]:
            frames = list(self.frames(max(numbers[-1], last - chunk + 1), last + 1))
            while frames:
                yield frames.pop()

    def image(self, number: int) -> Image:
        if not 0 <= number < len(self):
            raise OptionError(
                f"frame {number} is not in {self.path.name}, whose frames are 0 to {len(self) - 1}"
            )
        for frame in self.frames(number, number + 1):
            return frame.bgr()
        raise ClipError(f"frame {number} of {self.path.name} cannot be read: the clip is damaged")

    @abstractmethod
    def _decode(self, start: int) -> Generator[av.VideoFrame, None, None]:
        """One picture for each frame number from `start` on."""


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > LARGEST_SIDE:
        raise ClipError(
            f"{path.name} is {width} x {height}; shrink it to {LARGEST_SIDE} pixels a side or less"
        )
