"""The looks: each way of turning a frame and a record into a picture."""

from collections.abc import Callable

from tracker.output import backgrounds
from tracker.output.annotations import STORY, Annotator
from tracker.output.canvas import Canvas
from tracker.output.labels import Labels
from tracker.output.palette import GREEN_SCREEN
from tracker.output.privacy import Concealer
from tracker.output.scene import Scene
from tracker.output.tallies import Tallies
from tracker.results import Record
from tracker.styles import Style
from tracker.video.frame import Frame, Planes


class Painter:
    """Draws a record's frames in one style, at one size (even width and height).

    A cut-out with no colour is transparent `with_alpha`, and otherwise on a green screen.
    A cut-out and a crop leave the scene behind, so they show no lines or zones.
    """

    def __init__(self, record: Record, style: Style, size: tuple[int, int], with_alpha: bool = False) -> None:
        self._paint: Callable[[Frame], Planes]
        focus = None if style.focus is None else record.track(style.focus)
        if style.look == "crop":
            from tracker.output.framing import Camera  # SciPy is slow to import

            self._paint = Camera(record, focus, size)
        elif style.hides:
            self._paint = _concealed(Scene(record, (), size), style)
        else:
            is_singled_out = style.look not in ("boxes", "trails")
            scene = Scene(record, [focus] if focus and is_singled_out else record.tracks, size)
            self._paint = (
                _cutout(scene, style, with_alpha) if style.look == "cutout" else _annotated(scene, style)
            )

    def __call__(self, frame: Frame) -> Planes:
        return self._paint(frame)


def _tallies(scene: Scene, style: Style) -> Tallies | None:
    """Under the blur they have no names, since a zone may be called after a person."""
    gauges = scene.record.gauges
    return Tallies(scene, not style.hides) if style.gauges and (gauges.lines or gauges.zones) else None


def _concealed(scene: Scene, style: Style) -> Callable[[Frame], Planes]:
    conceal, tallies = Concealer(scene.record, style), _tallies(scene, style)

    def paint(frame: Frame) -> Planes:
        canvas = Canvas(conceal(frame.planes(scene.size), frame.number))
        if tallies:
            tallies.draw_gauges(canvas)
            tallies.draw_counts(canvas, frame.number)
        return canvas.planes

    return paint


def _cutout(scene: Scene, style: Style, with_alpha: bool) -> Callable[[Frame], Planes]:
    colour = style.colour or (None if with_alpha else GREEN_SCREEN)
    return lambda frame: backgrounds.cutout(Canvas(frame.planes(scene.size)), scene, frame.number, colour)


def _annotated(scene: Scene, style: Style) -> Callable[[Frame], Planes]:
    labels, tallies = Labels(scene, style), _tallies(scene, style)
    told = (event for event in scene.record.events if event.kind in STORY or style.labels == "full")
    events = sorted(told, key=lambda event: event.frame) if style.captions else []

    def paint(frame: Frame) -> Planes:
        canvas = Canvas(frame.planes(scene.size))
        if style.look == "spotlight":
            canvas = Canvas(backgrounds.spotlight(canvas, scene, frame.number, style.background or "dim"))
        if tallies:
            tallies.draw_gauges(canvas)
        annotator = Annotator(scene, canvas, frame.number)
        if style.look == "trails":
            annotator.trails()
        if style.look in ("boxes", "trails"):
            annotator.boxes()
        if style.look == "outline":
            annotator.outlines()
        labels.draw(canvas, frame.number)
        if tallies:
            tallies.draw_counts(canvas, frame.number)
        annotator.captions(events)
        return canvas.planes

    return paint
