"""Naming drawn targets from the everyday classes, over a whole track."""

import cv2
import numpy as np
import pytest

import tracker
from tests.clips import BOTTLE, FLASK, PEDESTRIANS, WALKER
from tests.test_faces import PORTRAIT, framed
from tracker.boxes import Box
from tracker.detection.opinion import opinion
from tracker.features.crops import crop
from tracker.methods.recipe import Recipe
from tracker.recognition.class_sets import BASIC, EVERYDAY
from tracker.recognition.pooled import PooledClassifier
from tracker.recognition.sharpness import crop_weight
from tracker.refinement.labels import relabelled
from tracker.results import ABSENT
from tracker.tracking.naming import Namer
from tracker.tracking.steps import Step

RATE = 25
MIDDLE = Box(80, 60, 160, 120)


def centred(clip, box):
    """A picture in which the thing fills MIDDLE's height or width, and its box there."""
    scale = min(MIDDLE.w / box.w, MIDDLE.h / box.h)
    picture = crop(tracker.open_clip(clip).image(0), box.resized(320 / scale, 240 / scale), (320, 240))
    return picture, MIDDLE.resized(box.w * scale, box.h * scale)


@pytest.fixture(scope="module")
def walker():
    return centred(PEDESTRIANS, WALKER)


@pytest.fixture(scope="module")
def flask():
    return centred(BOTTLE, FLASK)


def labels(views, **choices):
    """On each frame: as it is tracked, and with hindsight."""
    recipe = Recipe.choose(**choices)
    namer, live, steps = Namer(recipe), [], []
    for view in views:
        steps.append(Step(ABSENT, evidence=namer.observe(*view, 1 / RATE)))
        live.append(namer.naming.label)
    return live, [seen.label for seen in relabelled(steps, recipe)]


def test_a_part_does_not_take_the_name_of_the_whole(walker):
    picture, box = walker
    assert labels([walker])[1] == ["person"]
    assert labels([(picture, Box(box.x + 0.2 * box.w, box.y + 0.3 * box.h, 0.6 * box.w, 0.2 * box.h))])[
        1
    ] == ["other"]


def test_blurred_first_frames_do_not_decide_the_label(walker):
    picture, box = walker
    live, reviewed = labels([(cv2.GaussianBlur(picture, None, 8), box)] * 5 + [walker] * 20)
    assert live[-1] == "person"
    assert set(reviewed) == {"person"}


@pytest.mark.parametrize("side", [30, 100])
def test_a_drawn_face_is_a_face_and_not_a_person(side):
    assert labels([framed(side)])[1] == ["face"]


def test_a_drawn_thing_takes_a_name_that_voc_lacks():
    assert labels([(PORTRAIT, Box(235, 385, 60, 110))])[1] == ["tie"]


@pytest.mark.parametrize("before", [48, 55, 62])
def test_a_thing_that_turns_into_another_changes_its_label_within_a_second(flask, walker, before):
    for named in labels([flask] * before + [walker] * 2 * RATE):
        assert "person" not in named[: before - RATE]
        assert set(named[before + RATE :]) == {"person"}


def test_small_and_blurred_crops_count_for_less(flask):
    picture, box = flask
    small = cv2.resize(picture, None, fx=0.15, fy=0.15, interpolation=cv2.INTER_AREA)
    assert crop_weight(small, box.scaled(0.15, 0.15)) < 0.7 * crop_weight(*flask)
    assert crop_weight(cv2.GaussianBlur(picture, None, 4), box) < 0.7 * crop_weight(*flask)


def shown_to_the_detectors(views):
    asked = []
    classifier = PooledClassifier(EVERYDAY, lambda *view: asked.append(view[1]) or opinion(*view))
    for view in views:
        assert np.exp(-classifier.costs(*view)).sum() == pytest.approx(1, abs=1e-4)
    return asked


def test_the_detectors_are_asked_again_only_when_the_target_has_changed(flask, walker):
    assert shown_to_the_detectors([flask] * 8 + [walker] * 8) == [flask[1], walker[1]]


def test_the_detectors_are_not_asked_about_a_plain_target_until_it_changes(flask, walker):
    assert shown_to_the_detectors([walker] * 8) == []
    assert shown_to_the_detectors([walker] * 8 + [flask] * 8) == [flask[1]]


def test_showing_the_workings_changes_no_label(flask, walker):
    views = [flask] * 10 + [walker] * 20
    assert labels(views, settings={"inside": True}) == labels(views)


@pytest.mark.parametrize(
    "box", [Box(0, 100, 320, 2), Box(318, 238, 2, 2), Box(-50, -50, 500, 400), Box(400, 0, 9, 9)]
)
def test_any_box_has_an_opinion(flask, box):
    assert np.isfinite(opinion(flask[0], box)).all()


def test_a_set_without_trucks_takes_them_for_cars():
    assert (BASIC.label_of("truck"), EVERYDAY.label_of("truck")) == ("car", "truck")
