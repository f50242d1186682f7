"""Text as a mask, in whichever of the shipped fonts has its letters."""

from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tracker.files import ASSETS
from tracker.results import Floats

SCRIPTS = ("", "Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Thai")
FONTS = (*(ASSETS / f"fonts/NotoSans{s}-Bold.ttf" for s in SCRIPTS), ASSETS / "fonts/DroidSansFallback.ttf")
LINE_HEIGHT, BASELINE = 1.5, 1.1  # in font sizes
UNASSIGNED = "\U0010ffff"


@lru_cache(256)
def text_mask(text: str, size: int) -> Floats:
    """One line, with values from 0 to 1."""
    runs = [(_font(path, size), run) for path, run in _runs(text)]
    widths = [font.getlength(run) for font, run in runs]
    picture = Image.new("L", (int(sum(widths)) + 1, round(size * LINE_HEIGHT)))
    for place, (font, run) in enumerate(runs):
        ImageDraw.Draw(picture).text((sum(widths[:place]), size * BASELINE), run, 255, font, anchor="ls")
    return np.asarray(picture, np.float32) / np.float32(255)


def _runs(text: str) -> list[tuple[Path, str]]:
    """Words of one script stay in one run, so that a right-to-left phrase is laid out whole."""
    runs: list[tuple[Path, str]] = []
    for word in text.split():
        for place, (path, letters) in enumerate(groupby(word, _font_with)):
            gap = " " if runs and not place else ""
            if runs and runs[-1][0] == path:
                runs[-1] = (path, runs[-1][1] + gap + "".join(letters))
            else:
                runs += [(FONTS[0], gap), (path, "".join(letters))]
    return runs


@cache
def _font_with(letter: str) -> Path:
    def shape(path: Path, character: str) -> bytes:
        return bytes(_font(path, 16, ImageFont.Layout.BASIC).getmask(character))

    return next((path for path in FONTS if shape(path, letter) != shape(path, UNASSIGNED)), FONTS[0])


@lru_cache(32)
def _font(path: Path, size: int, layout: ImageFont.Layout | None = None) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=layout)
