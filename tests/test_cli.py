import os
import shutil
import signal
import subprocess
import sys
from contextlib import nullcontext
from zipfile import ZipFile

import cv2
import pytest

import tracker
from tests.clips import EXAMPLES, PEDESTRIANS, WALKER, gliding, mean_iou
from tests.odd_clips import BOXES, ODD
from tracker.cli import main
from tracker.commands import outputs

BOX = str(WALKER)


@pytest.fixture
def followspot(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds clip.mp4. Gives its exit code, output and errors."""
    shutil.copy(PEDESTRIANS, tmp_path / "clip.mp4")
    (tmp_path / "text.mp4").write_text("a shopping list")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["followspot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run


def made(folder):
    return sorted({path.name for path in folder.iterdir()} - {"clip.mp4", "text.mp4"})


def test_the_video_goes_beside_the_clip_and_never_over_an_earlier_one(followspot, tmp_path):
    for _ in range(2):
        code, output, _ = followspot("track", "clip.mp4", "--box", "(252, 218, 34, 90)", "--stop", 6)
    assert code == 0
    assert "target 1: person; tracked on 6 of 6 frames" in output
    assert made(tmp_path) == ["clip-tracked-2.mp4", "clip-tracked.mp4"]


@pytest.mark.parametrize(
    "command", [["track"], ["compare", "--method", "hybrid"]], ids=lambda words: words[0]
)
def test_two_commands_at_once_each_keep_their_video(followspot, tmp_path, monkeypatch, command):
    """The second runs from start to end while the first is rendering."""
    waiting, reports = [[*command, "clip.mp4", "--box", BOX, "--stop", 2]], []

    def run_the_other(progress):
        if progress.stage == "rendering" and waiting:
            reports.append(followspot(*waiting.pop())[1])

    monkeypatch.setattr(outputs, "progress_bar", lambda: nullcontext(run_the_other))
    reports.append(followspot(*command, "clip.mp4", "--box", BOX, "--stop", 3)[1])
    assert [len(tracker.open_clip(report.split("wrote ")[1].strip())) for report in reports] == [2, 3]
    assert len(made(tmp_path)) == 2


def test_a_class_set_replaces_only_another_class_set(followspot, tmp_path):
    with ZipFile("photos.zip", "w") as archive:
        archive.writestr("1.jpg", "precious")
    for other in (tmp_path / "clip.mp4", tmp_path / "photos.zip"):
        before = other.read_bytes()
        code, _, errors = followspot("classes", EXAMPLES / "own-classes", other)
        assert (code, other.read_bytes() == before) == (2, True)
        assert "is not a saved class set" in errors
    assert [followspot("classes", EXAMPLES / "own-classes", "my.classes")[0] for _ in range(2)] == [0, 0]


def test_data_alone_renders_no_video_and_can_be_edited_later(followspot, tmp_path):
    followspot("track", "clip.mp4", "--box", BOX, "--box", "652,44,72,56@4", "--stop", 8, "--data", "a.json")
    assert made(tmp_path) == ["a.json"]
    edits = ["--name", "1=Ann", "--label", "2=van@0-3", "--fix", "2=650,42,76,60@6", "--look", "blur"]
    assert followspot("edit", "a.json", "clip.mp4", *edits, "--data", "b.json", "-o", "b.gif")[0] == 0
    walker, van = tracker.load("b.json").tracks
    assert (walker.title, van.at(3).label, van.at(4).label) == ("Ann", "van", "car")
    assert van.at(6).box == pytest.approx((650, 42, 76, 60))


def test_the_blur_holds_for_the_data_too(followspot, tmp_path):
    followspot("track", "clip.mp4", "--box", BOX, "--stop", 2, "--data", "a.json")
    data = ["--data", "a.json", "--data", "a.csv", "--data", "a.yolo.zip"]
    _, _, errors = followspot("edit", "a.json", "clip.mp4", "--name", "1=Ann", "--look", "blur", *data)
    assert b"Ann" not in (tmp_path / "a.csv").read_bytes()
    assert "a.json keeps the blurred targets' names" in errors
    blurred = tracker.load("a.json", "clip.mp4").save("b.yolo.zip", look="blur")
    with ZipFile("a.yolo.zip") as by_command, ZipFile(blurred) as by_library:
        picture = next(name for name in by_library.namelist() if name.endswith("000001.jpg"))
        assert by_command.read(picture) == by_library.read(picture)
    assert tracker.load("a.json").tracks[0].title == "Ann"


@pytest.mark.parametrize(
    "odd",
    [odd for odd in ODD if odd.name.startswith(("turned-90", "anamorphic", "variable", "Zoë"))],
    ids=lambda odd: odd.name,
)
def test_a_clip_as_people_bring_it(followspot, tmp_path, odd):
    clip = odd.write(tmp_path)
    assert followspot("track", clip, "--box", BOXES[0], "--data", "a.json", "-o", "a.mp4")[0] == 0
    assert mean_iou(tracker.load("a.json").tracks[0].observations, [BOXES[n] for n in odd.kept]) > 0.85
    returned = tracker.open_clip("a.mp4")
    assert (returned.width, returned.height, len(returned)) == (320, 240, len(odd.kept))


def test_a_folder_with_a_broken_picture_is_tracked_up_to_it_and_not_from_it(followspot, tmp_path):
    (tmp_path / "frames").mkdir()
    for number, image in enumerate(gliding(BOXES[:6])):
        cv2.imwrite(f"frames/{number}.png", image)
    (tmp_path / "frames/3.png").write_text("not a picture")
    code, output, errors = followspot("track", "frames", "--box", BOXES[0])
    assert (code, len(tracker.open_clip("frames-tracked.mp4"))) == (0, 3)
    assert "tracked on 3 of 3" in output and "warning: 3.png" in errors
    for start in (["--box", BOXES[3]], ["--auto", "detect"], ["--auto", "motion"]):
        code, _, errors = followspot("track", "frames", "--start", 3, *start)
        assert code == 2 and "3.png is not a picture" in errors


def test_with_no_box_it_detects(followspot):
    assert (
        followspot("track", "clip.mp4", "--classes", "person", "--stop", 8, "--data", "a.csv")[1].count(
            "person"
        )
        == 3
    )


def test_a_methods_workings_are_exported_and_drawn(followspot, tmp_path):
    arguments = ["--method", "semantic", "--set", "inside=true", "--classes", "basic", "--stop", 6]
    assert followspot("track", "clip.mp4", "--box", BOX, *arguments, "--data", "a.csv", "-o", "a.mp4")[0] == 0
    assert "cost person" in (tmp_path / "a.csv").read_text().splitlines()[0]


def test_classes_are_saved_and_methods_compared(followspot, tmp_path):
    assert "flask: 5 pictures" in followspot("classes", EXAMPLES / "own-classes", "set.zip")[1]
    assert (
        "hybrid: " in followspot("compare", "clip.mp4", "--box", BOX, "--classes", "set.zip", "--stop", 4)[1]
    )
    assert made(tmp_path) == ["clip-compared.mp4", "set.zip"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("text.mp4", "not a video"),
        ("missing.mp4", "No such file"),
        pytest.param(f"{'x' * 300}.mp4 --data a.csv", "too long", id="long clip name"),
        pytest.param(f"clip.mp4 --data {'x' * 300}.csv", "cannot write", id="long output name"),
        ("clip.mp4 --box 1,2,0,4", "empty"),
        ("clip.mp4 --box 900,2,30,40", "outside"),
        ("clip.mp4 --box 1,2,30,40@500", "frame 500"),
        ("clip.mp4 --box 1,2,30,40@soon", "whole number"),
        ("clip.mp4 --method magic", "unknown method"),
        ("clip.mp4 --effort huge", "unknown effort"),
        ("clip.mp4 --auto guess", "unknown automatic start"),
        ("clip.mp4 --classes unicorn", "unknown class"),
        ("clip.mp4 --set colour=red", "unknown setting"),
        ("clip.mp4 --set cells=99", "less than or equal to 8"),
        ("clip.mp4 --set cells", "KEY=VALUE"),
        ("clip.mp4 --look fancy", "unknown look"),
        ("clip.mp4 --start 50 --stop 20", "leave no frames"),
        ("clip.mp4 -o clip.mp4", "is the input"),
        ("clip.mp4 -o nowhere/a.mp4", "does not exist"),
        ("clip.mp4 -o a.avi", ".mp4 or .gif"),
        ("clip.mp4 --data a.xls", "cannot tell the format"),
        ("clip.mp4 --bax 1", "No such option"),
        ("clip.mp4 text.mp4", "needs --out-dir"),
        ("clip.mp4 --out-dir out --data a.csv", "names its own files"),
        ("clip.mp4 text.mp4 --out-dir out --method magic", "unknown method"),
        ("clip.mp4 text.mp4 --out-dir out --detections det.txt", "belong to one clip"),
        ("", "Missing argument"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_2(followspot, tmp_path, arguments, cause):
    code, _, errors = followspot("track", *arguments.split())
    assert (code, errors.count("\n"), made(tmp_path)) == (2, 1, [])
    assert cause in errors


STOPPED_WHILE_WRITING = """
import contextlib, pathlib, signal
from tracker import cli
from tracker.commands import outputs

def stop(progress):
    if any(pathlib.Path().iterdir()):
        signal.raise_signal({number})

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
outputs.progress_bar = lambda: contextlib.nullcontext(stop)
cli.main()
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_while_writing_leaves_no_file(stop, tmp_path):
    """The run signals itself once its file is begun; a signal from outside could come too late."""
    arguments = ["track", PEDESTRIANS, "--box", BOX, "--stop", "3", "--data", "a.coco.zip"]
    script = STOPPED_WHILE_WRITING.format(number=stop.value)
    done = subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, capture_output=True)
    assert b"Traceback" not in done.stderr
    assert (done.returncode, made(tmp_path)) == (128 + stop, [])


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    command = [sys.executable, "-m", "tracker.cli", "classes", EXAMPLES / "own-classes", "犬.zip"]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"wrote \u72ac.zip" in output


def test_help_loads_no_heavy_library():
    heavy = "import sys, tracker.cli; print({'numpy', 'cv2', 'av', 'gradio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", heavy], text=True).strip() == "set()"
