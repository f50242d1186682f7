"""Scored results, and their means over groups of sequences."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tracker.evaluation.box_files import Boxes
from tracker.evaluation.contenders import Contender
from tracker.evaluation.metrics import Score, mean_score
from tracker.evaluation.otb import ATTRIBUTES
from tracker.evaluation.sequences import Sequence


@dataclass(frozen=True)
class Figures:
    """Of one tracker, on a sequence or on average. Stored boxes have only the first."""

    score: Score  # of `track`, which refines its boxes afterwards
    causal_score: Score | None = None  # of `update`
    label_accuracy: float | None = None
    causal_label_accuracy: float | None = None
    speed: float | None = None  # frames a second


@dataclass(frozen=True)
class Outcome:
    figures: Figures
    boxes: Boxes
    causal_boxes: Boxes | None = None


class Skipped(NamedTuple):
    sequence: str
    reason: str


@dataclass(frozen=True)
class Standing:
    """The trackers' means over the same sequences, best success first."""

    title: str
    sequences: tuple[Sequence, ...]
    out_of: int  # more than the sequences, if some tracker has no result on the rest
    figures: Mapping[str, Figures]

    @property
    def heading(self) -> str:
        count = len(self.sequences)
        share = str(count) if count == self.out_of else f"{count} of {self.out_of}"
        return f"{self.title} ({share} sequence{'s' * (self.out_of > 1)})"


@dataclass(frozen=True)
class Evaluation:
    contenders: tuple[Contender, ...]
    sequences: tuple[Sequence, ...]  # those with at least one outcome
    outcomes: Mapping[tuple[str, str], Outcome]  # by the tracker's name and the sequence's
    skipped: tuple[Skipped, ...] = ()

    def on(self, sequence: Sequence) -> dict[str, Outcome]:
        keys = ((contender.name, sequence.name) for contender in self.contenders)
        return {key[0]: self.outcomes[key] for key in keys if key in self.outcomes}

    def by_suite(self) -> list[Standing]:
        """Each suite, then all sequences together unless that is the same thing."""
        suites = sorted({sequence.suite for sequence in self.sequences})
        groups = [(suite, [one for one in self.sequences if one.suite == suite]) for suite in suites if suite]
        if len(suites) > 1 or not groups:
            groups.append(("all", list(self.sequences)))
        return self._standings(groups)

    def by_attribute(self) -> list[Standing]:
        others = sorted(
            {tag for sequence in self.sequences for tag in sequence.attributes} - ATTRIBUTES.keys()
        )
        return self._standings(
            (ATTRIBUTES.get(tag, tag), [one for one in self.sequences if tag in one.attributes])
            for tag in (*ATTRIBUTES, *others)
        )

    def _standings(self, groups: Iterable[tuple[str, list[Sequence]]]) -> list[Standing]:
        """Means over different sequences cannot be compared, so only those that all trackers have count."""
        standings = []
        for title, sequences in groups:
            names = dict.fromkeys(name for sequence in sequences for name in self.on(sequence))
            if shared := tuple(sequence for sequence in sequences if len(self.on(sequence)) == len(names)):
                means = {name: mean_figures([self.on(one)[name] for one in shared]) for name in names}
                ranked = dict(sorted(means.items(), key=lambda item: -item[1].score.success))
                standings.append(Standing(title, shared, len(sequences), ranked))
        return standings


def mean_figures(outcomes: list[Outcome]) -> Figures:
    """Every sequence counts the same, except in the speed, which is all the frames over all the time."""
    figures = [outcome.figures for outcome in outcomes]
    causal = [one.causal_score for one in figures if one.causal_score]
    seconds = sum(len(one.boxes) / one.figures.speed for one in outcomes if one.figures.speed)
    return Figures(
        mean_score(one.score for one in figures),
        mean_score(causal) if causal else None,
        _mean_of_known(one.label_accuracy for one in figures),
        _mean_of_known(one.causal_label_accuracy for one in figures),
        sum(len(one.boxes) for one in outcomes) / seconds if seconds else None,
    )


def _mean_of_known(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None
