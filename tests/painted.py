"""Made-up records, drawn without an encoder."""

from types import SimpleNamespace

import numpy as np

from tests.made_records import made_record
from tracker.output.looks import Painter
from tracker.styles import Style
from tracker.video.frame import Planes

GREY = 100


def record_of(*tracks, size=(640, 360), rate=25):
    count = max(track.frames.stop for track in tracks)
    return made_record(*tracks, times=[number / rate for number in range(count)], size=size)


def on_grey(record, look="boxes", size=None, **choices):
    """A function from a frame's number to its planes, drawn on plain grey."""

    def grey(size):
        chroma = np.full((size[1] // 2, size[0] // 2), 128, np.uint8)
        return Planes(np.full(size[::-1], GREY, np.uint8), chroma, chroma.copy())

    painter = Painter(record, Style(look, **choices), size or (record.width, record.height), with_alpha=True)
    return lambda number: painter(SimpleNamespace(number=number, planes=grey))
