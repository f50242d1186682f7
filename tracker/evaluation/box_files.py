"""OTB's box files: one 1-based `x y w h` line for each frame."""

import csv
import math
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tracker.errors import DataError
from tracker.files import whole_file
from tracker.text import read_text

Boxes = NDArray[np.float64]  # 0-based x, y, w, h for each frame; a row of NaN where there is no box

ORIGIN = (1, 1, 0, 0)
HEADINGS = (("x", "left"), ("y", "top"), ("w", "width"), ("h", "height"))
LARGEST = 1e9  # beyond any picture, yet safe to multiply


def read_boxes(path: Path) -> Boxes:
    """A line of zeros or NaN, or any box without an area, means that there is none on that frame."""
    text = read_text(path)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    # Blank lines at either end are harmless. One in the middle might or might not stand for a frame.
    filled = [number for number, line in lines if line.strip(',;" \t')]
    thousands_marks, rows = _thousands_marks(text), []
    for number, line in lines[filled[0] - 1 : filled[-1]] if filled else []:
        try:
            cells = _cells(line)
            if number > filled[0] or not _is_heading(cells):
                rows.append(_row(cells, thousands_marks))
        except (ValueError, csv.Error) as error:
            raise DataError(f"{path}, line {number}: {error}") from None
    boxes = np.array(rows, float).reshape(-1, 4)
    boxes[np.isnan(boxes).any(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)] = np.nan
    return boxes - ORIGIN


def write_boxes(path: Path, boxes: Boxes) -> None:
    with whole_file(path) as scratch:
        np.savetxt(scratch, boxes + ORIGIN, fmt="%.3f", delimiter=",")


def _thousands_marks(text: str) -> str:
    """A point may be one too, unless commas split the cells or some number shows it to be a decimal mark."""
    splits_otherwise = any(";" in line or _is_spaced(line) for line in text.split("\n"))
    is_decimal = any(not re.fullmatch(r"[1-9]\.\d{3}", one) for one in re.findall(r"\d*\.\d+", text))
    return ",." if splits_otherwise and not is_decimal else ","


def _is_spaced(line: str) -> bool:
    words = line.split()
    return ";" not in line and len(words) >= 4 and all(word == word.strip(",") for word in words)


def _cells(line: str) -> list[str]:
    """Semicolons, or blanks between all four cells, leave the comma free to be a decimal mark."""
    if _is_spaced(line):
        return [word.strip('"') for word in line.split()]
    reader = csv.reader([line.rstrip(",; \t")], delimiter=";" if ";" in line else ",", skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _is_heading(cells: list[str]) -> bool:
    return len(cells) == 4 and all(cell.lower() in names for cell, names in zip(cells, HEADINGS, strict=True))


def _row(cells: list[str], thousands_marks: str) -> list[float]:
    if not any(cells):
        raise ValueError("it is blank; delete it, or write 0,0,0,0 if the target is absent on that frame")
    if len(cells) != 4:
        raise ValueError(f"expected the four numbers x,y,w,h; got {'|'.join(cells)[:60]!r}")
    return [_number(cell, thousands_marks) for cell in cells]


def _number(cell: str, thousands_marks: str) -> float:
    if re.fullmatch(rf"[+-]?[1-9][{thousands_marks}]\d{{3}}", cell):
        raise ValueError(f"{cell!r} may mark thousands or decimals; save it in the form 1234.5,20,30,40")
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ValueError(f"{cell[:60]!r} is not a number") from None
    if not math.isnan(value) and abs(value) > LARGEST:
        raise ValueError(f"{cell[:60]!r} is too large to be in pixels")
    return value
