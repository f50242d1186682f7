import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker import Box, BoxError
from tracker.boxes import visible_box
from tracker.features.overlap import iou

positions, lengths = st.floats(-500, 500), st.floats(1, 500)
boxes = st.builds(Box, positions, positions, lengths, lengths)


@pytest.mark.parametrize(
    "typed",
    [
        "1,2.5,30,40",
        " 1, 2.5, 30, 40 ",
        "(1, 2.5, 30, 40)",
        "[1 2.5 30 40]",
        "1;2.5;30;40",
        "1\t2.5\t30\t40\n",
    ],
)
def test_a_typed_box_is_read_as_meant(typed):
    assert Box.read(typed) == (1, 2.5, 30, 40)


@pytest.mark.parametrize(
    ("given_box", "cause"),
    [
        ((1, 2, 0, 4), "empty"),
        ((1, 2, float("nan"), 4), "finite"),
        ("1,2,inf,4", "finite"),
        ("1,2,3", "four numbers"),
        ("1,5 2,5 3,5 4,5", "four numbers"),
        (None, "four numbers"),
        ((400, 0, 10, 10), "outside the 320 x 240 frame"),
        ((0.2, 0.3, 0.4, 0.5), "in pixels"),
    ],
)
def test_a_bad_box_gets_its_cause(given_box, cause):
    with pytest.raises(BoxError, match=cause):
        visible_box(given_box, 320, 240)


@given(boxes)
def test_a_box_dragged_backwards_is_the_same_box(box):
    assert Box.read((box.x + box.w, box.y + box.h, -box.w, -box.h)) == pytest.approx(box, abs=1e-9)


@given(boxes, boxes)
def test_overlap_is_symmetric_bounded_and_the_same_for_arrays(first, second):
    assert (
        first.iou(second) == pytest.approx(second.iou(first)) == pytest.approx(iou(first, second), abs=1e-9)
    )
    assert 0 <= first.iou(second) <= first.iou(first) + 1e-9
    assert first.iou(first) == pytest.approx(1)


@given(st.one_of(boxes, st.text(), st.lists(st.floats(), max_size=5)))
def test_anything_gives_a_box_in_the_frame_or_a_box_error(anything):
    try:
        box = visible_box(anything, 320, 240)
    except BoxError as error:
        assert "\n" not in str(error)
    else:
        assert box.share_inside(Box(0, 0, 320, 240)) == pytest.approx(1)
