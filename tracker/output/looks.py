"""The looks: each way of turning a frame and a record into a picture."""

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.output.annotations import Annotator
from tracker.output.canvas import Canvas
from tracker.output.framing import steady_views
from tracker.output.privacy import Concealer
from tracker.results import Record
from tracker.styles import Style
from tracker.video.frame import Frame, Planes


class Painter:
    """Draws a record's frames in one style, at one size (even width and height)."""

    def __init__(self, record: Record, style: Style, size: tuple[int, int]) -> None:
        self._record, self._style, self._size = record, style, size
        self._focus = None if style.focus is None else record.track(style.focus)
        self._views = steady_views(record, self._focus or record.tracks[0]) if style.look == "crop" else None
        self._conceal = Concealer(record, style) if style.hides else None

    def __call__(self, frame: Frame) -> Planes:
        record, look = self._record, self._style.look
        if self._views:
            return _cropped(frame, self._views[frame.number - record.start], self._size)
        if self._conceal:
            return self._conceal(frame.planes(self._size), frame.number)
        canvas = Canvas(frame.planes(self._size))
        annotator = Annotator(record, canvas, frame.number, self._focus if look == "spotlight" else None)
        if look == "spotlight":
            annotator.spotlight()
        else:
            if look == "trails":
                annotator.trails()
            annotator.boxes()
        annotator.chips()
        if self._style.captions:
            annotator.captions()
        return canvas.planes


def _cropped(frame: Frame, view: Box, size: tuple[int, int]) -> Planes:
    width, height = frame.size
    whole = frame.planes((width + width % 2, height + height % 2))
    y, u, v = (
        crop(
            plane,
            view.scaled(plane.shape[1] / width, plane.shape[0] / height),
            (size[0] // step, size[1] // step),
        )
        for plane, step in ((whole.y, 1), (whole.u, 2), (whole.v, 2))
    )
    return Planes(y, u, v, whole.colours)
