"""A record as the values of pandas and of supervision, neither of which has to be installed."""

from typing import Any

import numpy as np

from tracker.errors import OptionError
from tracker.extras import optional
from tracker.output import tables
from tracker.output.classes import SHIPPED_IDS, class_ids, class_of
from tracker.results import Record, State


def to_pandas(record: Record) -> Any:
    """A `DataFrame` with the CSV's rows and columns, unrounded. A missing number is NaN."""
    pandas = optional("pandas")
    columns, rows = tables.observations(record)
    numbers = {name: int if form == "d" else float for name, form in columns.items() if form}
    return pandas.DataFrame(rows, columns=list(columns)).astype(numbers)


def to_supervision(record: Record, frame: int) -> Any:
    """The `Detections` of the targets that are seen on a frame, with their masks if those were made."""
    supervision = optional("supervision")
    if frame not in record.frames:
        raise OptionError(f"frame {frame} was not tracked; give {record.start} to {record.frames[-1]}")
    shown = [(track, seen) for track in record.tracks if (seen := track.at(frame)).state is State.TRACKED]
    labels = [class_of(track, seen) for track, seen in shown]
    # Only a label of the user's own needs a look at the whole record.
    ids = SHIPPED_IDS if SHIPPED_IDS.keys() >= set(labels) else class_ids(record)
    masks = None
    if any(seen.mask is not None for _, seen in shown):
        masks = np.zeros((len(shown), record.height, record.width), bool)
        for pixels, (_, seen) in zip(masks, shown, strict=True):
            if seen.mask:
                pixels[seen.mask.window] = seen.mask.bits()
    return supervision.Detections(
        xyxy=np.array([seen.box.corners for _, seen in shown if seen.box], np.float32).reshape(-1, 4),
        mask=masks,
        confidence=np.array([seen.confidence for _, seen in shown], np.float32),
        class_id=np.array([ids[label] for label in labels], int),
        tracker_id=np.array([track.id for track, _ in shown], int),
        data={"class_name": np.array(labels, str)},
    )
