"""Text as a picture, in whichever of the shipped fonts has its letters. Emoji keep their colours."""

import re
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tracker.files import ASSETS
from tracker.styles import Colour

SCRIPTS = ("", "Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Thai")
LATIN, *OTHER_SCRIPTS = (ASSETS / f"fonts/NotoSans{script}-Bold.ttf" for script in SCRIPTS)
EMOJI = ASSETS / "fonts/Twemoji.ttf"
FONTS = (LATIN, *OTHER_SCRIPTS, EMOJI, ASSETS / "fonts/DroidSansFallback.ttf")
LINE_HEIGHT, BASELINE = 1.5, 1.1  # in font sizes
UNASSIGNED = "\U0010ffff"
AS_EMOJI = "\ufe0f"  # after a character that is otherwise text, such as a digit
# A character, and what an emoji may add to it: a keycap, a skin tone, a flag's tags, or a joined character.
CLUSTER = re.compile("(?s).(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d.)*")


def write(picture: Image.Image, text: str, left: float, size: int, colour: Colour) -> None:
    """One line, along the top of a picture in premultiplied RGBA."""
    pen = ImageDraw.Draw(picture)
    for path, run in _runs(text):
        pen.text((left, size * BASELINE), run, colour, _font(path, size), anchor="ls", embedded_color=True)
        left += _font(path, size).getlength(run)


@lru_cache(1024)
def text_width(text: str, size: int = 100) -> float:
    """In font sizes."""
    return sum(_font(path, size).getlength(run) for path, run in _runs(text)) / size


@lru_cache(1024)
def is_emoji(text: str) -> bool:
    return {path for path, run in _runs(text) if run.strip()} == {EMOJI} and text_width(text) > 0


def shortened(text: str, longest: int) -> str:
    letters = CLUSTER.findall(text)
    return text if len(letters) <= longest else "".join(letters[: longest - 1]) + "…"


def _runs(text: str) -> list[tuple[Path, str]]:
    """Words of one script stay in one run, so that a right-to-left phrase is laid out whole."""
    runs: list[tuple[Path, str]] = []
    for word in text.split():
        for place, (path, letters) in enumerate(groupby(CLUSTER.findall(word), _font_with)):
            gap = " " if runs and not place else ""
            if runs and runs[-1][0] == path:
                runs[-1] = (path, runs[-1][1] + gap + "".join(letters))
            else:
                runs += [(LATIN, gap), (path, "".join(letters))]
    return runs


@lru_cache(4096)
def _font_with(letter: str) -> Path:
    def shape(path: Path, character: str) -> bytes:
        picture = Image.new("RGBA", (24, 24))
        font = _font(path, 16, ImageFont.Layout.BASIC)
        ImageDraw.Draw(picture).text((8, 0), character, font=font, embedded_color=True)
        return picture.tobytes()

    fonts = (EMOJI, *FONTS) if AS_EMOJI in letter else FONTS
    return next((path for path in fonts if shape(path, letter[0]) != shape(path, UNASSIGNED)), LATIN)


@lru_cache(64)
def _font(path: Path, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=layout)
