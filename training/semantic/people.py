"""The people SVM: trained on INRIA Person with hard-negative mining, and exported as ONNX."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.svm import LinearSVC

from tracker.boxes import Box
from tracker.methods.semantic import people
from tracker.recognition.calibration import bayes_boundary
from tracker.results import Floats
from training.stills import load

COST = 0.01  # Dalal and Triggs's C
FIRST_NEGATIVES = 4  # from each person-free picture
MINING_ROUNDS = 2
MOST_MINED = 10  # from each picture in each round


class PeopleReport(NamedTuple):
    found: float  # the share of test people above the margin that 1 in 10,000 empty windows passes
    empty_windows: int
    onnx_error: float  # the largest difference from scikit-learn on the test people


def person_pictures(data: Path, split: str) -> list[Path]:
    folder = "96X160H96/Train" if split == "Train" else "70X134H96/Test"
    return sorted((data / "INRIAPerson" / folder / "pos").glob("*.png"))


def positives(data: Path, split: str) -> Floats:
    rows = []
    for picture in map(load, person_pictures(data, split)):
        whole = Box(0, 0, picture.shape[1], picture.shape[0])
        window = whole.resized(people.WINDOW_WIDTH, people.WINDOW_HEIGHT)
        rows.append(people.people_features(people.people_table(picture), window))
    return np.concatenate(rows)


def negatives(data: Path, split: str) -> Iterator[Floats]:
    """Every window of each person-free picture."""
    for picture in map(load, sorted((data / "INRIAPerson" / split / "neg").iterdir())):
        whole = Box(0, 0, picture.shape[1], picture.shape[0])
        if strips := [features for _, features in people.every_window(picture, whole, 1.0)]:
            yield np.concatenate(strips)


def fit(persons: Floats, others: Floats) -> LinearSVC:
    is_person = np.repeat([1, 0], [len(persons), len(others)])
    svm = LinearSVC(C=COST, dual=True, tol=0.01, intercept_scaling=10, random_state=0)
    return svm.fit(np.concatenate([persons, others]), is_person)


def export(svm: LinearSVC, path: Path) -> None:
    inputs = [("hog", FloatTensorType([None, svm.n_features_in_]))]
    model = convert_sklearn(
        svm, "people", inputs, options={"raw_scores": True}, black_op={"LinearClassifier"}
    )
    # skl2onnx declares one column of scores but gives two, and onnxruntime would warn of it.
    model.graph.output[1].type.tensor_type.shape.dim[1].dim_value = 2
    path.write_bytes(model.SerializeToString())


def train_people(data: Path, path: Path, random: np.random.Generator) -> tuple[float, PeopleReport]:
    """Writes the model. Returns its energy's threshold for Eq. 8, and how it does on the test set."""
    persons = positives(data, "Train")
    others = typical = np.concatenate([random.choice(x, FIRST_NEGATIVES) for x in negatives(data, "Train")])
    svm = fit(persons, others)
    for _ in range(MINING_ROUNDS):
        hard = [others]
        for windows in negatives(data, "Train"):
            margins = windows @ svm.coef_[0].astype(np.float32) + svm.intercept_
            worst = np.argsort(-margins)[:MOST_MINED]
            hard.append(windows[worst[margins[worst] > -1]])
        others = np.unique(np.concatenate(hard), axis=0)
        svm = fit(persons, others)
    export(svm, path)
    energies = (people.people_energy(people.margins(rows, path)) for rows in (persons, typical))
    return bayes_boundary(*energies), _measure(data, svm, path)


def _measure(data: Path, svm: LinearSVC, path: Path) -> PeopleReport:
    persons = positives(data, "Test")
    margins = people.margins(persons, path)
    empty = np.concatenate([people.margins(windows, path) for windows in negatives(data, "Test")])
    level = np.sort(empty)[-1 - len(empty) // 10_000]
    error = np.abs(margins - svm.decision_function(persons)).max()
    return PeopleReport(float((margins > level).mean()), len(empty), float(error))
