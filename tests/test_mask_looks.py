"""The outline, the spotlight and the cut-out, and the files that keep a cut-out's alpha."""

from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

import tracker
from tests.made_records import made_track
from tests.odd_clips import BEEP_AT, Odd, beep_times
from tests.painted import GREY, on_grey, record_of
from tests.two_targets import detail, frame_of, region
from tracker import Box, Result
from tracker.masks import Mask
from tracker.output.palette import GREEN_SCREEN
from tracker.styles import LOOKS, Style

BOX, MIDDLE, CORNER = Box(100, 60, 120, 120), Box(140, 100, 40, 40), Box(100, 60, 8, 8)
FAR = Box(0, 0, 80, 240)


def radii(size=(320, 240)):
    """Each pixel's distance from the middle, in pixels of a 320 x 240 picture."""
    ys, xs = np.ogrid[0.5 : size[1], 0.5 : size[0]]
    return np.hypot(xs - size[0] / 2, ys - size[1] / 2) * 320 / size[0]


DISC = radii() < 60


def masked(bits, count=1, track_id=1):
    mask = Mask.of(bits)
    track = made_track(track_id, [mask.box if mask else BOX], label="other")
    return replace(track, observations=(replace(track.at(0), mask=mask),) * count)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """A disc, on a clip with sound and uneven times."""
    odd = Odd("clip.mp4", sound="aac", kept=(*range(12), 14, 17, 20, 23))
    clip = tracker.open_clip(odd.write(tmp_path_factory.mktemp("clip")))
    return Result(replace(record_of(masked(DISC, len(clip)), size=(320, 240)), times=clip.times), clip)


@pytest.mark.parametrize(("made", "shown"), [(240, 240), (240, 120), (240, 1080), (2160, 2160), (2160, 240)])
def test_an_edge_is_smooth_and_in_its_place_at_any_size(made, shown):
    made, shown = ((lines * 4 // 3, lines) for lines in (made, shown))
    alpha = on_grey(record_of(masked(radii(made) < 60), size=made), "cutout", shown)(0).alpha
    pixel, distance = 320 / min(made[0], shown[0]), radii(shown) - 60
    assert (alpha[distance < -1.5 * pixel - 0.3] == 255).all() and not alpha[
        distance > 1.5 * pixel + 0.3
    ].any()
    halfway = distance[(alpha > 50) & (alpha < 205)]
    assert halfway.size > 50 and abs(halfway.mean()) < 0.3 and halfway.std() < 0.3 * pixel + 0.1


def test_an_outline_is_a_line_round_a_tint():
    luma = on_grey(record_of(masked(DISC), size=(320, 240)), "outline")(0).y
    tint, line = luma[radii() < 56], luma[np.abs(radii() - 60.3) < 0.2]
    assert np.ptp(tint) <= 1 and GREY + 15 < tint.mean() < line.min() - 30
    assert (luma[radii() > 66] == GREY).all()


def test_no_seam_shows_between_targets_or_at_the_frames_edge():
    left = np.broadcast_to(np.arange(320) < 150, (240, 320))
    record = record_of(masked(left), masked(~left, track_id=2), size=(320, 240))
    assert on_grey(record, "cutout")(0).alpha.min() == 255
    assert on_grey(record, "cutout", focus=2)(0).alpha[:, :145].max() == 0


def test_a_hidden_target_is_not_drawn_and_a_box_stands_in_for_a_mask_not_made():
    hidden = record_of(masked(np.zeros_like(DISC)), size=(320, 240))
    assert (on_grey(hidden, "outline", labels="full")(0).y == GREY).all()
    assert not on_grey(hidden, "cutout")(0).alpha.any()
    alpha = on_grey(record_of(made_track(1, [BOX]), size=(320, 240)), "cutout")(0).alpha
    assert cv2.boundingRect(np.uint8(alpha > 127)) == BOX


@pytest.mark.parametrize("background", ["dim", "grey", "blur"])
def test_the_spotlight_follows_the_shape(result, tmp_path, background):
    lit, source = frame_of(result, tmp_path, 3, "spotlight", background=background), result.clip.image(3)
    measure, box = {
        "dim": (lambda image, box: region(image, box).mean(), CORNER),
        "grey": (lambda image, box: np.ptp(region(image, box), axis=2).mean(), CORNER),
        "blur": (detail, FAR),
    }[background]
    assert measure(lit, box) < 0.4 * measure(source, box)
    assert np.abs(region(lit, MIDDLE) - region(source, MIDDLE)).mean() < 6


@pytest.mark.parametrize(("name", "decoder"), [("out.webm", "libvpx-vp9"), ("out.mov", "prores")])
def test_a_cutout_keeps_alpha_sound_and_times_but_no_background(result, tmp_path, name, decoder):
    path = result.render(tmp_path / name, "cutout")
    with av.open(str(path)) as container:
        codec = av.CodecContext.create(decoder, "r")  # FFmpeg's own VP9 decoder drops alpha
        frames = [frame for packet in container.demux(video=0) for frame in codec.decode(packet)]
    picture = np.float32(frames[3].to_ndarray(format="bgra"))
    assert np.abs(picture[..., 3] / 255 - DISC).mean() < 0.01
    assert np.abs(picture[..., :3] - result.clip.image(3))[radii() < 55].mean() < 6
    assert picture[radii() > 66].mean() < 1
    assert tracker.open_clip(path).times == pytest.approx(result.clip.times, abs=0.01)
    assert beep_times(path) == pytest.approx([BEEP_AT], abs=0.03)


@pytest.mark.parametrize(
    ("name", "background", "colour"),
    [
        ("out.mp4", None, GREEN_SCREEN),
        ("out.gif", None, GREEN_SCREEN),
        ("out.webm", "#ff8000", (255, 128, 0)),
        ("out.mov", "white", (255, 255, 255)),
    ],
)
def test_a_cutout_on_a_colour(result, tmp_path, name, background, colour):
    image = tracker.open_clip(result.render(tmp_path / name, "cutout", background=background)).image(1)
    assert np.abs(region(image, FAR) - colour[::-1]).max() < 8


def test_a_file_that_cannot_be_transparent_is_refused_if_that_was_asked_for(result, tmp_path):
    with pytest.raises(tracker.OutputError, match="cannot be transparent"):
        result.render(tmp_path / "out.mp4", "cutout", background="transparent")


@pytest.mark.parametrize(
    "choices",
    [
        *(
            {"look": "crop", "aspect": aspect}
            for aspect in ("", "tall", "9:0", "0", "-1", "nan", "916", "1:2:3")
        ),
        *(
            {"look": "cutout", "background": colour}
            for colour in ("", "blur", "#12", "#ffffff80", "rgb(300,0,0)")
        ),
        {"look": "spotlight", "background": "red"},
        {"aspect": "9:16"},
        {"background": "blur"},
    ],
    ids=str,
)
def test_a_slip_is_refused_by_the_style(choices):
    with pytest.raises(tracker.OptionError, match=r"aspect|background"):
        Style(**choices)


def test_a_style_says_what_it_needs():
    assert {look for look in LOOKS if Style(look).needs_masks} == {"outline", "spotlight", "cutout"}
    styles = Style("cutout"), Style("cutout", background="red"), Style("spotlight")
    assert [style.ending for style in styles] == [".webm", ".mp4", ".mp4"]
