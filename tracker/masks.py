"""An object's pixels on one frame, kept small."""

import zlib
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tracker.boxes import Box

Bits = NDArray[np.bool_]  # rows x columns


@dataclass(frozen=True, slots=True)
class Mask:
    """The smallest rectangle that holds the pixels, and which of its pixels they are. It may be empty."""

    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0
    packed: bytes = field(default=b"", repr=False)  # one bit for each pixel, row by row, deflated

    @classmethod
    def of(cls, bits: Bits, left: int = 0, top: int = 0) -> Self:
        """From a part of the frame whose top-left corner is at `left`, `top`."""
        rows, columns = np.flatnonzero(bits.any(1)), np.flatnonzero(bits.any(0))
        if not rows.size:
            return cls()
        tight = bits[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        packed = zlib.compress(np.packbits(tight).tobytes())
        return cls(left + int(columns[0]), top + int(rows[0]), tight.shape[1], tight.shape[0], packed)

    def __bool__(self) -> bool:
        return bool(self.packed)

    @property
    def box(self) -> Box:
        return Box(float(self.left), float(self.top), float(self.width), float(self.height))

    @property
    def window(self) -> tuple[slice, slice]:
        """Its rectangle, as an index into the frame."""
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    def bits(self) -> Bits:
        """Within its rectangle."""
        count = self.width * self.height
        packed = zlib.decompressobj().decompress(self.packed, count // 8 + 1)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=count)
        return bits.reshape(self.height, self.width).view(np.bool_)

    def in_frame(self, width: int, height: int) -> Bits:
        frame = np.zeros((height, width), np.bool_)
        frame[self.window] = self.bits()
        return frame
