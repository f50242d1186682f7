"""The Measure tab."""

from playwright.sync_api import expect

import tracker
from benchmarks.page_driver import drawn
from tests.clips import WALKER
from tests.page.tab import MARKUP

LINE = {"name": "door", "start": [310, 150], "end": [310, 400]}


def test_a_drawn_line_counts_the_walker(visitor, tab, walk):
    """With the fixtures in this order, the tab closes before its clip is deleted."""
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER)])
    tab.take_over(visitor)
    tab.press("Measure")
    tab.drag(tab.on_screen(*LINE["start"]), tab.on_screen(*LINE["end"]))
    expect(tab[".totals"]).to_have_text("1 in 0 out")
    tab.press("Swap in and out")
    expect(tab[".totals"]).to_have_text("0 in 1 out")
    tab[".gauge .name"].fill(MARKUP)
    tab.page.keyboard.press("Enter")
    expect(tab["#gauges .tag bdi"]).to_have_text(MARKUP)
    table, name = tab.download("Counts")
    assert (name, table.read_text("utf-8-sig").splitlines()[1]) == ("walk-counts.csv", f"{MARKUP},person,0,1")

    tab.drag(tab.on_screen(310, 340), tab.on_screen(600, 340))  # out of his way
    expect(tab[".totals"]).to_have_text("0 in 0 out")
    tab.press("Undo")
    expect(tab[".totals"]).to_have_text("0 in 1 out")

    tab.press("Ruler")
    tab.revise(lambda: tab.drag(tab.on_screen(100, 400), tab.on_screen(100, 500)))
    expect(tab["#motion"]).to_contain_text("Speed, m/s")
    chart = tab["#motion .chart"].first
    chart.click(position={"x": chart.bounding_box()["width"] * 12.5 / 16, "y": 20})
    tab.expect_frame(12)
    tab.expect_no_overflow()
    tab.revise(tab["#draw-gauges"].uncheck)
    assert not visitor.summary()["look"]["gauges"]


def test_gauges_are_checked_saved_and_kept_by_a_rerun(visitor, walk, tmp_path):
    visitor.upload(walk)
    visitor.run(targets=[drawn(WALKER)], stop=4)
    for lines, cause in ([LINE] * 2, "its own name"), ([LINE] * 25, "takes 24"):
        assert cause in visitor.edit("gauge", gauges={"lines": lines}).json()["detail"]
        assert cause in visitor.measure({"lines": lines}).json()["detail"]
    zone = {"name": "all", "corners": [[0, 0], [768, 0], [768, 576], [0, 576]]}
    visitor.edit("gauge", gauges={"lines": [LINE], "zones": [zone]}).raise_for_status()
    assert visitor.run(again=True, stop=6)["state"] == "done"

    _, inside = visitor.measure(visitor.summary()["gauges"]).json()["readings"]
    assert inside["plot"]["curves"] == {"inside": [1] * 6}
    (saved := tmp_path / "saved.json").write_bytes(visitor.download("tracks.json").content)
    assert list(tracker.measure(tracker.load(saved)).lines) == ["door"]
    assert visitor.get(f"{visitor.project}/measures/warnings").json() == []
    assert "door" in visitor.get(f"{visitor.project}/measures/files/report.html").json()
