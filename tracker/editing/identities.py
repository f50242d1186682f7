"""Which of an earlier run's tracks each of a new run's is, frame by frame."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tracker.boxes import TOUCHING, Box
from tracker.features.overlap import iou
from tracker.recognition.viterbi import viterbi
from tracker.results import State, Track

LEAST_MATCHES = 3  # frames, unless a track is shorter
# What a frame costs a claim that the new track is the earlier one. A match costs nothing.
NO_EVIDENCE, ELSEWHERE, OUT_OF_BOUNDS = 0.5, 1.0, 1e6
SWITCH_COST = 1.25  # so that it does not change hands for the few frames in which two objects cross

Owners = dict[int, Track | None]  # by frame


def owners(new: Sequence[Track], earlier: Sequence[Track], removed: Sequence[Track]) -> list[Owners]:
    """For each new track. It may be one earlier track and then another, as after a split, or nobody.

    A `removed` track gets only the boxes that no other wants, since it may have been another's double.
    """
    old = [*earlier, *removed]
    matches: list[dict[int, int]] = [{} for _ in new]  # the old track's place, by frame
    kept, gone = _boxes(earlier), _boxes(removed, len(earlier))
    for frame, boxes in _boxes(new).items():
        for candidates in kept[frame], gone[frame]:
            for place, other in list(_pairs(boxes, candidates)):
                matches[place][frame] = other
                del boxes[place]
    return [_decided(track, matched, old) for track, matched in zip(new, matches, strict=True)]


def _boxes(tracks: Sequence[Track], first_place: int = 0) -> dict[int, dict[int, Box]]:
    """By frame, and then by the track's place."""
    boxes = defaultdict[int, dict[int, Box]](dict)
    for place, track in enumerate(tracks, first_place):
        for frame, seen in track:
            if seen.box:
                boxes[frame][place] = seen.box
    return boxes


def _pairs(first: dict[int, Box], second: dict[int, Box]) -> Iterator[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment  # slow to import

    if first and second:
        overlaps = iou(np.array(list(first.values()))[:, None], list(second.values()))
        rows, columns = list(first), list(second)
        for row, column in zip(*linear_sum_assignment(overlaps, maximize=True), strict=True):
            if overlaps[row, column] > TOUCHING:
                yield rows[row], columns[column]


def _decided(track: Track, matched: dict[int, int], old: Sequence[Track]) -> Owners:
    def cost(frame: int, place: int) -> float:
        if frame not in old[place].bounds:
            return OUT_OF_BOUNDS
        if matched.get(frame) == place:
            return 0.0
        are_seen = old[place].at(frame).state is track.at(frame).state is State.TRACKED
        return ELSEWHERE if are_seen else NO_EVIDENCE

    places = [
        place
        for place, count in Counter(matched.values()).items()
        if count >= min(LEAST_MATCHES, len(track.frames), len(old[place].frames))
    ]
    costs = [[NO_EVIDENCE, *(cost(frame, place) for place in places)] for frame in track.frames]
    choices = [None, *(old[place] for place in places)]
    path = viterbi(np.array(costs), SWITCH_COST)
    return {frame: choices[choice] for frame, choice in zip(track.frames, path, strict=True)}
