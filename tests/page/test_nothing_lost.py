"""Work that the page must not lose."""

from playwright.sync_api import expect

from tests.clips import WALKER
from tracker import Box, classes_from_pictures, load_classes, save_classes, track
from webapp.examples import FOLDER

VAN = Box(648, 42, 76, 58)


def with_a_box(tab, walk):
    tab.upload(walk)
    tab.draw(WALKER)
    tab["#options summary"].click()
    tab["#to"].fill("0.3")
    tab["#to"].blur()
    tab.go_to(0)
    return tab


def test_a_class_is_added_to_an_opened_set(open_tab, walk, tmp_path):
    original = load_classes(FOLDER / "own-classes")
    tab = with_a_box(open_tab(), walk)
    tab["#classes"].select_option("own")
    tab["#classes-file"].set_input_files(save_classes(original, tmp_path / "set.zip"))
    pictures = sum(map(len, original.pictures.values()))
    expect(tab["#class-rows img"]).to_have_count(pictures)

    tab.page.reload()
    tab["#options summary"].click()
    tab["#edit-classes"].click()
    tab.press("Add a class")
    tab.page.get_by_label("Class name").nth(2).fill("third")
    tab["#class-rows input[type=file]"].last.set_input_files(next((FOLDER / "own-classes/flask").iterdir()))
    tab.press("Use these pictures")
    expect(tab["#classes-kept"]).to_contain_text("third (1)")
    grown = load_classes(tab.download("Save as a file")[0]).pictures
    assert list(grown) == [*original.pictures, "third"]
    for label, crops in original.pictures.items():
        assert [crop.tobytes() for crop in grown[label]] == [crop.tobytes() for crop in crops]


def test_an_opened_result_asks_before_its_classes_replace_the_users(open_tab, walk, tmp_path):
    theirs = load_classes(FOLDER / "own-classes")
    saved = track(walk, WALKER, classes=theirs, stop=2).save(tmp_path / "saved.json")
    mine = classes_from_pictures({"mine": list((FOLDER / "own-classes/flask").iterdir())})
    tab = with_a_box(open_tab(), walk)
    tab["#classes"].select_option("own")
    tab["#classes-file"].set_input_files(save_classes(mine, tmp_path / "set.zip"))
    expect(tab["#class-rows img"]).to_have_count(len(mine.pictures["mine"]))
    tab.press("Close")

    tab["#result-file"].set_input_files(saved)
    assert list(load_classes(tab.download("save yours as a file")[0]).pictures) == ["mine"]
    tab.press("Replace mine")
    expect(tab["#edit-classes"]).to_have_text(", ".join(theirs.pictures))


def test_a_closed_comparison_opens_again(open_tab, walk):
    tab = with_a_box(open_tab(), walk)
    expect(tab["#last-comparison"]).to_be_hidden()
    tab.press("Compare methods")
    tab.press("Close")
    tab.page.reload()
    tab.press("Show the last comparison")
    expect(tab["#compare-video"]).to_have_js_property("readyState", 4)
    expect(tab["#speeds dd"]).to_have_count(3)


def test_another_clip_deletes_a_result_only_once_the_user_agrees(open_tab, walk, visitor):
    tab = with_a_box(open_tab(), walk)
    tab.track()
    made = f"/api/projects/{tab.project_id()}/made"
    tab.press("New clip")
    tab["[data-example=hands]"].click()
    tab.press("Keep it")
    expect(tab["#tracks .card"]).to_be_visible()
    assert visitor.get(made).json()["result"]

    tab.press("New clip")
    tab["#clip-file"].set_input_files(walk)
    tab.press("Delete it and go on")
    expect(tab["#no-targets"]).to_be_visible()
    assert visitor.get(made).status_code == 404


def test_boxes_that_are_not_tracked_yet_outlast_a_new_look_and_a_rename(open_tab, walk):
    tab = with_a_box(open_tab(), walk)
    tab.track()
    tab.press("Add a missed target")
    tab.go_to(0)
    tab.draw(VAN)

    tab.press("Result")
    tab.remake(lambda: tab.press("Trails"))
    tab["#tracks .head"].click()
    tab["#tracks [aria-label=Name]"].fill("Ada")
    tab.revise(lambda: tab.press("Rename"))
    tab.press("Tracking")
    expect(tab["#targets .card"]).to_have_count(1)
    tab.track()
    expect(tab["#tracks .card"]).to_have_count(2)
    expect(tab["#tracks strong"].first).to_have_text("Ada")
