"""The figures as columns of text, the same in the terminal, the page and the CSV file."""

from itertools import compress
from typing import NamedTuple

from tracker.evaluation.outcomes import Figures

KEY = (
    "track: boxes and labels refined once the whole sequence is seen. "
    "update: causal, as given frame by frame. Stored boxes are scored as they are, under track."
)


class Column(NamedTuple):
    call: str  # "track" or "update", or empty if it is of both
    measure: str


COLUMNS = (
    *(
        Column(call, one)
        for call in ("track", "update")
        for one in ("success", "precision", "error", "labels")
    ),
    Column("", "frames/s"),
)


def cells(figures: Figures) -> list[str]:
    """One for each of COLUMNS; empty where there is no figure."""
    row = []
    for score, labels in (
        (figures.score, figures.label_accuracy),
        (figures.causal_score, figures.causal_label_accuracy),
    ):
        row += (
            [f"{score.success:.3f}", f"{score.precision:.3f}", f"{score.centre_error:.1f}"]
            if score
            else [""] * 3
        )
        row.append("" if labels is None else f"{labels:.3f}")
    return [*row, "" if figures.speed is None else f"{figures.speed:.0f}"]


def filled(figures: list[Figures]) -> tuple[list[Column], list[list[str]]]:
    """A row for each, without the columns that none of them has."""
    rows = [cells(one) for one in figures]
    used = [any(column) for column in zip(*rows, strict=True)]
    return list(compress(COLUMNS, used)), [list(compress(row, used)) for row in rows]
