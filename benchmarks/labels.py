"""How well a run names its target, against the sequences' model-labelled categories."""

from collections.abc import Iterable
from itertools import pairwise

from tracker.evaluation.sequences import Sequence
from tracker.recognition.class_sets import VOC
from tracker.results import OTHER, UNKNOWN, Observation

# What `voc` should call the objects that info.json names otherwise.
VOC_NAMES = {"swan": "bird", "duck": "bird", "horse with rider": "horse"}
# These are two things in one box, so either's name will do.
RIDDEN = {
    "cyclist": {"person", "bicycle"},
    "cyclist with bicycle": {"person", "bicycle"},
    "motorbike with rider": {"person", "motorbike"},
    "motorbike with riders": {"person", "motorbike"},
}


def right_labels(sequence: Sequence, subject: str, classes: str) -> set[str]:
    """`subject` is info.json's `object`. An empty set: it belongs to none of the classes."""
    if subject in RIDDEN:
        return RIDDEN[subject] if classes == "voc" else set()
    if classes == "basic":
        return {sequence.category} - {OTHER}
    return {sequence.category, VOC_NAMES.get(subject, subject)} & set(VOC.kinds)


def describe_labels(runs: Iterable[tuple[Sequence, str, list[Observation]]], classes: str) -> str:
    known, none, riders = list[bool](), list[bool](), list[bool]()
    changes = frames = 0
    for sequence, subject, observations in runs:
        labels = [seen.label for seen in observations]
        changes += sum(before not in (after, UNKNOWN) for before, after in pairwise(labels))
        frames += len(labels)
        if sequence.category == "face":
            continue
        if right := right_labels(sequence, subject, classes):
            known += [label in right for label in labels]
        else:
            none += [label not in (OTHER, UNKNOWN) for label in labels]
            riders += [subject in RIDDEN and label == "person" for label in labels]
    return (
        f"right on {sum(known) / len(known):.1%} of frames with a class; "
        f"a class on {sum(none) / len(none):.1%} "
        f"of frames with none ({sum(riders) / len(none):.1%} are riders called `person`); "
        f"{500 * changes / frames:.2f} changes per 500 frames"
    )
