"""Lines, zones and motion, on made-up tracks and on a throw that is really tracked."""

import csv
from dataclasses import replace
from html.parser import HTMLParser

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tracker
from tests.clips import PEDESTRIANS, gliding, street, thing, write_clip
from tests.made_records import made_record, made_track
from tests.painted import GREY, on_grey
from tracker import Box, Gauges, Line, Result
from tracker.cli import app
from tracker.output.stills import stills

DOOR = "door=160,0,160,240"
SQUARE = "square=100,100,200,100,200,200,100,200"


def walker(xs, ys=150, track_id=1, label="person", start=0):
    """With its feet at these places. It is lost where x is NaN."""
    places = np.broadcast(xs, ys)
    boxes = [None if np.isnan(x) else Box(float(x - 15), float(y - 60), 30, 60) for x, y in places]
    return made_track(track_id, boxes, label, start)


def through(*corners, step=10):
    return np.interp(np.arange(step * (len(corners) - 1) + 1) / step, range(len(corners)), corners)


def measured(*tracks, **gauges):
    return tracker.measure(Result(made_record(*tracks)), **gauges)


def in_and_out(*tracks, **gauges):
    return measured(*tracks, **gauges).counts[0][2:]


def test_crossings_are_counted_by_direction_and_class_on_their_frames():
    tracks = walker(through(55, 255)), walker(through(255, 55, 255), track_id=2, label="dog", start=5)
    measures = measured(*tracks, lines=[DOOR])
    assert measures.counts == [("door", "dog", 1, 1), ("door", "person", 1, 0)]
    door = measures.lines["door"]
    assert [(one.frame, one.id, one.is_in) for one in door.crossings] == [
        (6, 1, True),
        (10, 2, False),
        (21, 2, True),
    ]
    assert door.running[[5, 6, 10, -1]].tolist() == [[0, 0], [1, 0], [1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [([50], [250], (1, 0)), ([50], [50], (0, 0)), ([50], [], (0, 0)), ([], [250], (0, 0)), ([], [], (0, 0))],
)
def test_lingering_on_the_line_adds_nothing(before, after, expected):
    assert in_and_out(walker(through(*before, *[154, 166] * 9, *after)), lines=[DOOR]) == expected


@given(st.lists(st.floats(20, 300), max_size=12))
def test_in_less_out_is_the_change_of_side(xs):
    ins, outs = in_and_out(walker(through(20, *xs, 300, step=3)), lines=[DOOR])
    assert ins - outs == 1


def test_a_crossing_just_before_the_clip_ends_counts():
    assert in_and_out(walker(through(50, 163)), lines=[DOOR]) == (1, 0)


def test_passing_the_end_of_a_line_is_no_crossing():
    round_and_back = walker(through(50, 250, 250, 50), through(200, 200, 80, 80))
    assert in_and_out(round_and_back, lines=[(160, 0, 160, 120)]) == (0, 1)


def test_a_target_crosses_while_hidden_but_not_while_out_of_the_picture():
    assert in_and_out(walker([100, 120, *[np.nan] * 40, 200, 220]), lines=[DOOR]) == (1, 0)
    assert in_and_out(walker([40, 16, *[np.nan] * 40, 304, 280]), lines=[DOOR]) == (0, 0)


def test_what_stands_is_counted_by_its_feet():
    path, line = (100, through(130, 170)), [(320, 150, 0, 150)]
    assert in_and_out(walker(*path), lines=line) == (1, 0)
    assert in_and_out(walker(*path), lines=line, anchor="centre") == (0, 0)
    assert in_and_out(walker(*path, label="ball"), lines=line) == (0, 0)


def test_a_zone_tells_how_many_are_in_it_and_for_how_long():
    passing = walker(np.arange(55, 255, 10))
    wavering = walker(through(150, *[95, 105] * 5, 150, step=2), track_id=2)
    measures = measured(passing, wavering, zones=[SQUARE])
    square = measures.zones["square"]
    assert [(one.id, one.start, one.stop) for one in square.stays] == [(2, 0, 23), (1, 5, 15)]
    assert [one.seconds for one in square.stays] == pytest.approx([23 / 30, 10 / 30])
    assert square.occupancy.tolist() == [1] * 5 + [2] * 10 + [1] * 8
    assert measures.counts == [("square", "person", 2, 1)]


def test_feet_below_the_picture_are_in_a_zone_drawn_to_its_edge():
    assert in_and_out(walker([100, 110], 250), zones=["0,0,320,0,320,240,0,240"]) == (1, 0)
    assert in_and_out(walker([100, 110]), zones=["-9,-9,999,-9,999,999,-9,999"]) == (1, 0)


def test_a_parabola_is_kept_exactly_at_uneven_times_and_round_gaps():
    times = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.05, 60)) + 3000
    t = times - times[0]
    boxes = [Box.from_centre(20 + 100 * x, 200 - 400 * x + 245 * x * x, 10, 10) for x in t]
    boxes[30] = boxes[35] = None
    record = made_record(made_track(1, boxes, "ball"), times=times.tolist())
    motion = tracker.measure(Result(record), ruler="20,200,120,200=2").motion[1]
    seen = ~np.isin(motion.frames, (30, 35))
    assert np.isnan(motion.speed[~seen]).all()
    assert motion.position[seen] == pytest.approx(np.c_[2 * t, 8 * t - 4.9 * t * t][seen], abs=1e-6)
    assert motion.velocity[seen, 1] == pytest.approx(8 - 9.8 * t[seen], abs=1e-6)
    assert motion.acceleration[seen] == pytest.approx(np.tile([0, -9.8], (58, 1)), abs=1e-6)


@pytest.mark.parametrize("fps", [30, 120])
def test_a_tracked_throw_gives_g(tmp_path, fps):
    """The clip plays at 30 frames a second, so one of them is slow motion. A metre is 100 pixels."""
    t = np.arange(0, 1.1, 1 / fps)
    boxes = [Box.from_centre(40 + 210 * x, 205 - 540 * x + 981 / 2 * x * x, 36, 36) for x in t]
    result = tracker.track(
        write_clip(tmp_path / "throw.mp4", gliding(boxes, thing(36, 36)), 30), boxes[0], classes="none"
    )
    measures = tracker.measure(result, ruler=(0, 220, 200, 220, 2), fps=fps)
    g = -np.nanmedian(measures.motion[1].acceleration[:, 1])
    assert g == pytest.approx(9.81, rel=0.02)
    assert not measures.warnings


def noisy_wall(n):
    return np.random.default_rng(n).normal(128, 4, (240, 320, 3)).astype(np.uint8)


@pytest.mark.parametrize(
    ("picture", "moves"),
    [
        (lambda n: np.roll(street(), n, axis=1), True),
        (lambda n: np.roll(street(), 25 * n, axis=1), True),
        (
            lambda n: cv2.warpAffine(
                street(), cv2.getRotationMatrix2D((160, 120), 0, 1 + n / 100), (320, 240)
            ),
            True,
        ),
        (lambda n: cv2.add(street(), (n, n, n, 0)), False),
        (noisy_wall, False),
    ],
    ids=["pan", "fast pan", "zoom", "brightening", "noisy wall"],
)
def test_it_says_when_the_camera_moves(tmp_path, picture, moves):
    clip = tracker.open_clip(write_clip(tmp_path / "clip.mp4", map(picture, range(16))))
    warnings = tracker.measure(Result(made_record(walker([100] * 16)), clip)).warnings
    assert ["camera moves" in warning for warning in warnings] == [True] * moves


def test_a_results_own_gauges_are_the_default():
    record = replace(
        made_record(walker(through(50, 250))), gauges=Gauges((Line("own", (160, 0), (160, 240)),))
    )
    assert tracker.measure(Result(record)).counts == [("own", "person", 1, 0)]
    assert tracker.measure(Result(record), lines=[]).counts == []


@pytest.mark.parametrize(
    ("gauges", "cause"),
    [
        ({"lines": ["1,2,3"]}, "a line is two different points"),
        ({"lines": ["a=5,5,5,5"]}, "a line is two different points"),
        ({"lines": ["1,2,nan,4"]}, "a line is two different points"),
        ({"lines": [(400, 0, 400, 240)]}, "line 1 is outside the 320 x 240 picture"),
        ({"lines": ["corner=-50,10,10,-50"]}, "corner is outside"),
        ({"lines": [DOOR], "zones": ["door=0,0,9,0,9,9"]}, "its own name"),
        ({"zones": ["0,0,10,10,20,20"]}, "a zone is three or more corners"),
        ({"zones": ["400,-10,500,-10,500,90"]}, "zone 1 is outside"),
        ({"ruler": "0,0,10,10"}, "a ruler is"),
        ({"ruler": "0,0,10,10=0"}, "a ruler is"),
        ({"fps": 0}, "fps is"),
        ({"fps": float("nan")}, "fps is"),
        ({"anchor": "nose"}, "unknown anchor"),
    ],
)
def test_a_gauge_that_cannot_be_used_gets_one_line(gauges, cause):
    with pytest.raises(tracker.OptionError, match=cause):
        measured(walker([100]), **gauges)


def test_the_command_writes_each_table_and_a_report_that_stands_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    times = tracker.open_clip(PEDESTRIANS).times
    record = made_record(walker(through(50, 250), label="=<i>"), times=times, size=(768, 576))
    Result(record).save("a.json")
    tables = [f"{name}.csv" for name in ("counts", "crossings", "stays", "occupancy", "motion")]
    gauges = ["--line", "@<script>=160,0,160,240", "--zone", SQUARE, "--ruler", "0,0,100,0=1"]
    app(["measure", "a.json", *gauges, *(f"--data={name}" for name in tables)], standalone_mode=False)
    rows = [list(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines())) for name in tables]
    assert rows[0] == [
        ["name", "label", "in", "out"],
        ["'@<script>", "'=<i>", "1", "0"],
        ["square", "'=<i>", "1", "1"],
    ]
    assert [len(table) - 1 for table in rows[1:]] == [1, 1, len(times), 11]
    assert dict(zip(*rows[4][:2], strict=True))["speed"] == "2"

    app(["measure", "a.json", str(PEDESTRIANS), *gauges], standalone_mode=False)
    assert "@<script>: =<i>, 1 in, 0 out" in capsys.readouterr().out
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed((tmp_path / "a-measured.html").read_text("utf-8"))
    assert not {"script", "i", "link"} & {name for name, _ in tags}
    pictures = {one["alt"]: one["src"] for name, one in tags if name == "img"}
    assert {"Paths", "Heat map", "Occupancy: square", "Speed (m/s)"} < set(pictures)
    assert all(source.startswith("data:") for source in pictures.values())


@pytest.mark.parametrize("tracks", [(), (walker([100]),)], ids=["no track", "one frame"])
def test_next_to_nothing_can_be_reported(tmp_path, tracks):
    measures = tracker.measure(Result(made_record(*tracks, times=[0.0])), lines=[DOOR], zones=[SQUARE])
    assert "Heat map" in measures.save(tmp_path / "report.html").read_text("utf-8")


def test_the_report_keeps_the_blurs_secrets(tmp_path):
    record = made_record(made_track(1, [Box(10 + n, 10, 30, 30) for n in range(9)], name="Annabel"))
    for look, is_named in ("boxes", True), ("blur", False):
        report = tracker.measure(Result(record).styled(look)).save(tmp_path / "report.html")
        assert ("Annabel" in report.read_text("utf-8")) == is_named


def test_lines_and_zones_are_drawn_with_counts_that_run():
    result = Result(made_record(walker(through(50, 250, 250, 250, 250))))
    record = tracker.measure(result, lines=[DOOR], zones=[SQUARE]).result.record
    painted = on_grey(record)
    before, after = painted(0).y, painted(40).y
    assert before[60, 158:162].max() > 160
    assert before[118:122, 166:172].max() > 160  # the arrow points right
    assert before[118:122, 145:155].max() < 160
    assert GREY < before[180, 120] < 140  # the zone's tint
    assert (before[:20] != after[:20]).any()
    assert (on_grey(record, gauges=False)(0).y == on_grey(result.record)(0).y).all()
    assert (on_grey(record, "cutout")(0).y == on_grey(result.record, "cutout")(0).y).all()


def test_the_command_draws_a_video_and_saves_the_gauges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clip = tracker.open_clip(write_clip(tmp_path / "clip.mp4", [np.zeros((240, 320, 3), np.uint8)] * 11))
    Result(made_record(walker(through(50, 250)), times=clip.times)).save("a.json")
    command = ["measure", "a.json", "--line", DOOR, "-o", "counted.mp4", "--data", "b.json"]
    with pytest.raises(tracker.OptionError, match="needs the clip"):
        app(command, standalone_mode=False)
    app([*command, "clip.mp4"], standalone_mode=False)
    assert tracker.open_clip("counted.mp4").image(0)[200, 158:162].max() > 150
    assert tracker.measure(tracker.load("b.json")).counts == [("door", "person", 1, 0)]


def test_the_blur_shows_counts_without_names_and_a_data_set_shows_none():
    clip = tracker.open_clip(np.full((11, 240, 320, 3), GREY, np.uint8))
    plain = Result(made_record(walker(through(50, 250)), times=clip.times)).styled("blur")
    ann, bob = (tracker.measure(plain, lines=[f"{x}=160,0,160,240"]).result.record for x in ("Ann", "Bob"))
    assert (on_grey(ann, "blur")(0).y == on_grey(bob, "blur")(0).y).all()
    assert on_grey(ann, "blur")(0).y[200, 158:162].max() > 160
    ((_, still),) = stills(ann, clip, ann.style, None)(range(1))
    assert still.max() < 160
