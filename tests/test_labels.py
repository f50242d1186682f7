"""Labels and captions: what they say, how large they are, and how they behave in a crowd."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import features

from tests.made_records import made_track
from tests.painted import GREY, on_grey, record_of
from tracker import Box, Track
from tracker.output import sprites
from tracker.output.lettering import shortened, text_width
from tracker.output.palette import WHITE
from tracker.output.wording import PIN, Wording
from tracker.results import Event, EventKind
from tracker.styles import LOOKS, Style

BOX = Box(280, 150, 60, 120)
ASTRONAUT = "👩🏽\u200d🚀"


def drawn(planes):
    return np.abs(np.int16(planes.y) - GREY) > 8


@pytest.mark.parametrize(
    ("name", "label", "style", "text"),
    [
        ("", "dog", Style(), "dog"),
        ("", "person", Style(), "person 1"),
        ("Ann", "person", Style(), "Ann"),
        ("", "other", Style(), ""),
        ("", "unknown", Style(), ""),
        ("", "other", Style("pin"), PIN),
        ("Ann", "person", Style(labels="full"), "Ann · person · 100%"),
        ("", "dog", Style(labels="full"), "dog 1 · 100%"),
        ("", "other", Style(labels="full"), "target 1"),
        ("Ann", "person", Style(labels="none"), ""),
    ],
)
def test_what_a_label_says(name, label, style, text):
    track = made_track(1, [BOX], label, name=name)
    assert Wording([track, made_track(2, [BOX])], style)(track, track.at(0)) == text


def test_a_class_that_changes_is_shown_beside_the_name():
    rock = made_track(1, [BOX], "rock", name="Ann")
    hand = replace(rock, observations=(rock.at(0), replace(rock.at(0), label="paper")))
    assert Wording([hand], Style())(hand, hand.at(1)) == "Ann · paper"


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow joins emoji only with FriBiDi")
@pytest.mark.parametrize("emoji", ["🔥", "❤\ufe0f", "1\ufe0f\u20e3", "🇧🇷", "👍🏽", ASTRONAUT])
def test_emoji_are_drawn_in_colour_and_as_one_picture(emoji):
    chip = sprites.chip(f"Ann {emoji}", 40, WHITE)
    assert (np.ptp(chip[..., :3], axis=2) > 50).sum() > 100
    assert text_width(emoji) == pytest.approx(1, abs=0.05)


def test_a_space_between_emoji_is_blank():
    one, two = (sprites.sticker(text, 60)[..., 3].sum() for text in ("🔥", "🔥 🔥"))
    assert two == pytest.approx(2 * one, rel=0.02)


@pytest.mark.parametrize(
    "name", ["\ufe0f", "\u200d", "\U000e0067", "a\nb", "W" * 300], ids=lambda name: ascii(name[:3])
)
def test_an_odd_name_leaves_the_target_in_view(name):
    assert not drawn(on_grey(record_of(made_track(1, [BOX], name=name)), "pin")(0))[155:].any()


def test_a_long_name_is_cut_between_emoji():
    assert shortened(ASTRONAUT * 5, 3) == ASTRONAUT * 2 + "…"


@pytest.mark.parametrize("name", ["Ann", "🔥"])
def test_a_pin_stands_over_its_target_with_no_box(name):
    rows, columns = np.nonzero(drawn(on_grey(record_of(made_track(1, [BOX], name=name)), "pin")(0)))
    assert BOX.y - 15 < rows.max() <= BOX.y + 1
    assert (columns.min() + columns.max()) / 2 == pytest.approx(BOX.centre[0], abs=3)


def test_a_label_grows_smoothly_with_its_target():
    paint = on_grey(
        record_of(
            made_track(1, [Box(200, 100, 20 + 1.5 * n, 20 + 1.5 * n) for n in range(150)]), size=(1280, 720)
        ),
        "pin",
    )
    widths = [drawn(paint(n)).any(axis=0).sum() for n in range(150)]
    assert widths[-1] > 1.4 * widths[0] and np.abs(np.diff(widths)).max() <= 3


def test_a_label_gives_way_once_and_comes_back_without_flickering():
    jitter = np.random.default_rng(0).normal(0, 3, 250)
    passer = made_track(2, [Box(60 + 2 * n + jitter[n], 150, 40, 80) for n in range(250)])
    record = record_of(made_track(1, [BOX] * 250, name="Annabel"), passer)
    paint, alone = on_grey(record, "pin"), on_grey(record, "pin", focus=1)(0)
    shown = []
    for number in range(250):
        planes = paint(number)
        assert np.abs(np.int16(planes.y) - alone.y)[drawn(alone)].mean() < 1
        shown.append(np.abs(np.int16(planes.y) - alone.y).sum())
    shown = np.divide(shown, shown[0])
    assert np.count_nonzero(np.diff(shown > 0.5)) == 2 and np.abs(np.diff(shown)).max() < 0.35


def test_a_frame_is_the_same_whatever_was_drawn_before():
    record = record_of(*(made_track(k, [BOX.moved(n * k - 40 * k, 0) for n in range(80)]) for k in (1, 2, 3)))
    in_order = on_grey(record)
    assert np.array_equal([in_order(n) for n in range(70)][-1].y, on_grey(record)(69).y)


@pytest.mark.parametrize(
    ("kind", "choices", "is_shown"),
    [
        (EventKind.GETS_IN, {}, True),
        (EventKind.GETS_IN, {"captions": False}, False),
        (EventKind.HIDDEN, {}, False),
        (EventKind.HIDDEN, {"labels": "full"}, True),
    ],
)
def test_only_the_story_is_captioned_by_default(kind, choices, is_shown):
    record = replace(record_of(made_track(1, [BOX] * 60)), events=(Event(5, kind, (1,), "it happens"),))
    paint = on_grey(record, **choices)
    assert [drawn(paint(n))[300:].any() for n in (4, 5, 40, 50)] == [False, is_shown, is_shown, False]


@pytest.mark.parametrize("look", [look for look in LOOKS if look not in ("blur", "crop")])
def test_a_frame_costs_nothing_for_tracks_that_are_not_on_it(look, monkeypatch):
    record = record_of(*(made_track(n + 1, [BOX] * 60, start=60 * n) for n in range(250)))
    paint, asked, at = on_grey(record, look), set(), Track.at
    monkeypatch.setattr(Track, "at", lambda track, frame: asked.add(track.id) or at(track, frame))
    paint(70)
    assert 2 in asked and asked <= {1, 2, 3}
