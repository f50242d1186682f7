"""The int8 export against what PyTorch answered for the same pictures (see training/network/export.py)."""

from pathlib import Path

import numpy as np
import pytest

from tests.clips import BOTTLE
from tracker import Box, open_clip
from tracker.features.overlap import iou
from tracker.files import ASSETS, MODELS
from tracker.network import heads
from tracker.network.outliner import tight_box

PYTORCH = np.load(Path(__file__).parent / "data/pytorch-answers.npz")


def test_the_match_head_agrees_with_pytorch():
    template = heads.template_tokens(PYTORCH["template"], PYTORCH["cover"])
    cells = heads.match(heads.NO_MEMORY, PYTORCH["search"], template=template)
    corners, scores = PYTORCH["match_corners"], PYTORCH["match_scores"]
    assert np.abs(cells.scores - scores).max() < 0.06
    likely = np.argsort(-scores[:, 0])[:5]
    assert iou(cells.boxes, np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]))[likely].min() > 0.93


@pytest.mark.parametrize(("shift", "least"), [(0, 0.97), (30, 0.88)])
def test_a_memory_stands_in_for_the_template(shift, least):
    template = heads.template_tokens(PYTORCH["template"], PYTORCH["cover"])
    memory, search = heads.memorise(template, PYTORCH["search"]), np.roll(PYTORCH["search"], shift, axis=1)
    cached, whole = heads.match(memory, search), heads.match(heads.NO_MEMORY, search, template=template)
    best = whole.scores[:, 0].argmax()
    assert iou(cached.boxes[best], whole.boxes[best]) > least
    assert np.abs(cached.scores[best] - whole.scores[best]).max() < 1 - least


def test_the_embedding_agrees_with_pytorch():
    assert heads.embed(PYTORCH["thing"]) @ PYTORCH["embedding"] > 0.995


def test_the_outline_agrees_with_pytorch():
    stored = np.load(Path(__file__).parent / "data/pytorch-outline.npz")
    assert heads.outline(PYTORCH["search"], stored["rough"]) == pytest.approx(stored["edges"], abs=0.015)


@pytest.mark.parametrize(
    ("errors", "least"), [((-25, -20, 20, 25), 0.85), ((-20, 25, -12, 30), 0.85), ((12, 30, -10, -30), 0.67)]
)
def test_a_rough_box_is_made_tighter(errors, least):
    flask = Box(311, 125, 102, 258)
    rough = Box.from_corners(*np.add(flask.corners, errors))
    assert tight_box(open_clip(BOTTLE).image(0), rough, 12).iou(flask) > least > rough.iou(flask)


@pytest.mark.parametrize(("folder", "megabytes"), [(MODELS, 90), (ASSETS, 12)])
def test_what_is_shipped_stays_small(folder, megabytes):
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    assert sum(sizes) <= megabytes * 10**6
    assert max(sizes) <= 50 * 10**6
