"""From a click to a cut-out."""

import av
import numpy as np
from playwright.sync_api import expect

import tracker
from tests.clips import WALKER, write_clip
from tracker import Box

COAT, VAN = (268, 250), (690, 75)


def test_a_clicked_object_comes_back_as_a_cut_out_of_the_outline_that_was_shown(open_tab, walk, tmp_path):
    clip = write_clip(tmp_path / "short.mp4", [frame.bgr() for frame in tracker.open_clip(walk).frames(0, 3)])
    tab = open_tab()
    tab.upload(clip)
    tab.click_on(*COAT)
    outline = tab["#outlines path"].get_attribute("d")
    assert tab.numbers().iou(WALKER) > 0.5
    fill = """outline => {
        const canvas = new OffscreenCanvas(768, 576).getContext("2d");
        canvas.fill(new Path2D(outline), "evenodd");
        return [...canvas.getImageData(200, 180, 140, 160).data].filter((_, at) => at % 4 === 3);
    }"""
    shown = np.reshape(tab.page.evaluate(fill, outline), (160, 140)) > 0
    tab.track(masks=True)
    tab.remake(lambda: tab.press("Cut-out"))

    with av.open(tab.download("Download")[0]) as video:
        decoder = av.CodecContext.create("libvpx-vp9", "r")  # FFmpeg's own leaves the alpha out
        first = next(frame for packet in video.demux(video=0) for frame in decoder.decode(packet))
    alpha = first.to_ndarray(format="rgba")[..., 3] > 127
    near = alpha[180:340, 200:340]
    assert near.sum() == alpha.sum()
    assert (near & shown).sum() / (near | shown).sum() > 0.8
    (key,) = tracker.load(tab.download("JSON")[0]).tracks[0].target.keyframes
    assert np.allclose(key.clicks, [(*COAT, True)], atol=2)


def test_taps_refine_an_outline_are_undone_and_start_another_target(open_tab, walk):
    tab = open_tab(phone=True)
    tab.upload(walk)
    tab.click_on(*VAN)
    first = tab["#outlines path"].get_attribute("d")
    tab.click_on(VAN[0] - 24, VAN[1])
    expect(tab[".click:not(.on)"]).to_have_count(1)
    assert tab["#outlines path"].get_attribute("d") != first
    tab.press("Undo the click")
    expect(tab["#outlines path"]).to_have_attribute("d", first)

    tab.press("Next target")
    tab.click_on(*COAT)
    expect(tab["#outlines path"]).to_have_count(2)
    tab["#targets .open .numbers input"].first.fill("250")  # a box that is moved loses its clicks
    tab.page.keyboard.press("Enter")
    expect(tab["#outlines path"]).to_have_count(1)

    tab.draw(Box(100, 380, 400, 170))
    tab.draw(inner := Box(200, 430, 150, 80))
    expect(tab["#targets .card"]).to_have_count(4)
    assert tab.numbers().iou(inner) > 0.9
    tab.expect_no_overflow()


def test_clicks_that_select_nothing_are_refused_in_words(visitor, walk):
    visitor.upload(walk)
    for frame, clicks, cause in (
        (99, [[5, 5, True]], "no frame 99"),
        (0, [[5, 5000, True]], "outside"),
        (0, [[5, 5, False]], "at least one point"),
        (0, [[5, 5, True]] * 33, "at most 32"),
    ):
        assert cause in visitor.select(frame, *clicks).json()["detail"]
