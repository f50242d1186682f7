"""A colour for each target, the same in the video and on the page."""

from tracker.styles import Colour

WHITE: Colour = (255, 255, 255)
INK: Colour = (18, 18, 22)
GREEN_SCREEN: Colour = (0, 177, 64)
# Light enough to carry dark text, and ordered so that neighbours differ most.
TARGET_COLOURS: tuple[Colour, ...] = (
    (255, 200, 40), (64, 210, 255), (255, 110, 170), (110, 230, 110), (190, 150, 255), (255, 140, 70),
    (60, 230, 200), (255, 105, 100), (130, 170, 255), (205, 240, 70), (245, 130, 245), (235, 205, 170),
)  # fmt: skip


def colour_of(track_id: int) -> Colour:
    return TARGET_COLOURS[(track_id - 1) % len(TARGET_COLOURS)]


def hex_colour_of(track_id: int) -> str:
    return as_hex(colour_of(track_id))


def as_hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
