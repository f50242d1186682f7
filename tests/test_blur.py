"""What the blur hides, in the video and in the data files."""

from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest

import tracker
from tests.two_targets import BOXES, STILL, detail, frame_of, region, two_targets
from tracker.api.result import Result
from tracker.output.formats import FORMATS


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return two_targets(tmp_path_factory.mktemp("clip"))


@pytest.mark.parametrize("number", [0, 7, 9])
def test_blur_covers_the_target_even_while_it_is_occluded_or_briefly_lost(result, tmp_path, number):
    blurred, source = frame_of(result, tmp_path, number, "blur", focus=2), result.clip.image(number)
    assert detail(blurred, BOXES[number].grown(1.2)) < 0.2 * detail(source, BOXES[number].grown(1.2))
    assert detail(blurred, STILL) > 0.7 * detail(source, STILL)


@pytest.mark.parametrize("ending", ["coco.zip", "yolo.zip"])
@pytest.mark.parametrize("number", [0, 7, 9])
def test_a_zip_is_blurred_as_the_video_is(result, tmp_path, ending, number):
    with ZipFile(result.save(tmp_path / f"out.{ending}", look="blur", focus=2)) as archive:
        jpeg = archive.read(next(name for name in archive.namelist() if name.endswith(f"{number:06d}.jpg")))
    picture, source = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), result.clip.image(number)
    assert detail(picture, BOXES[number]) < 0.2 * detail(source, BOXES[number])
    assert detail(picture, STILL) > 0.7 * detail(source, STILL)
    video = frame_of(result, tmp_path, number, "blur", focus=2)
    assert np.abs(region(picture, BOXES[number]) - region(video, BOXES[number])).mean() < 3


def test_a_blurred_picture_of_odd_size_keeps_its_size_and_colours(result, tmp_path):
    (tmp_path / "frames").mkdir()
    cv2.imwrite(str(tmp_path / "frames/0.png"), np.full((239, 319, 3), (30, 200, 60), np.uint8))
    track = replace(result.tracks[0], observations=result.tracks[0].observations[:1])
    record = replace(result.record, width=319, height=239, times=(0,), tracks=(track,))
    odd = Result(record, tracker.open_clip(tmp_path / "frames"))
    ZipFile(odd.save(tmp_path / "out.yolo.zip", look="blur")).extractall(tmp_path)
    picture = cv2.imread(str(next(tmp_path.glob("images/*/*.jpg"))))
    assert picture.shape == (239, 319, 3)
    assert np.abs(np.float32(picture) - (30, 200, 60)).max() < 6


def test_the_blur_leaves_names_out_of_all_but_the_working_file(result, tmp_path):
    named = result.renamed(1, "Annabel").renamed(2, "Bob").relabelled(1, "guide", 0, 3)
    assert "Annabel" in named.events[0].caption
    for ending in FORMATS.values():
        content = named.save(tmp_path / f"out{ending}", look="blur", focus=2).read_bytes()
        assert (b"Annabel" in content) == (ending == ".json")
    table = (tmp_path / "out.csv").read_bytes()
    assert b"Bob" in table and b"target 1 is now" in table
    passed_on = named.anonymised().save(tmp_path / "out.json").read_bytes()
    assert b"Annabel" not in passed_on and b"Bob" not in passed_on
    with pytest.raises(tracker.OptionError, match="unknown look"):
        named.save(tmp_path / "out.csv", look="Blur")
