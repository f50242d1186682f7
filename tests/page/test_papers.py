"""The papers' methods on the page: their presets and their workings."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.clips import WALKER
from tracker import open_clip
from tracker.output.annotations import LEGENDS, POINT_COLOUR


@pytest.mark.parametrize(("method", "phone"), [("semantic", False), ("structured", True)])
def test_a_methods_workings_play_beside_their_legend(open_tab, walk, method, phone, tmp_path):
    tab = open_tab(phone=phone)
    tab.upload(walk)
    tab["#options summary"].click()
    expect(tab["#workings"]).to_be_hidden()
    tab["#method"].select_option(method)
    tab.press("See its workings")
    tab.expect_refusal("raw a box first")
    tab.press("Dismiss")

    tab.draw(WALKER)
    tab.press("See its workings")
    expect(tab["#legend strong"]).to_have_text(["Target", *(mark.name for mark in LEGENDS[method])])
    tab.expect_playing("#workings-video")
    tab.expect_no_overflow()
    video = tab.download("Download")[0].rename(tmp_path / "workings.mp4")
    round_walker = open_clip(video).image(1)[200:330, 230:320, ::-1].astype(int)
    assert (np.abs(round_walker - POINT_COLOUR).max(axis=2) < 70).sum() > 5
    tab.press("Close")
    expect(tab["#tabs"]).to_be_hidden()  # it is no result


def test_the_paper_preset_is_offered_only_where_there_is_a_paper(open_tab, walk):
    tab = open_tab()
    tab.upload(walk)
    tab.draw(WALKER)
    tab["#options summary"].click()
    tab["#to"].fill("0.5")
    tab["#method"].select_option("structured")
    tab.press("Paper")
    expect(tab["#paper-note"]).to_be_visible()
    tab.track()
    assert '"effort":"paper"' in tab.download("JSON")[0].read_text().replace(" ", "")

    tab.press("Tracking")
    tab["#method"].select_option("hybrid")
    expect(tab["#effort button"]).to_have_text(["Fast", "Balanced", "Best"])
    expect(tab["#effort [aria-pressed=true]"]).to_have_text("Balanced")
