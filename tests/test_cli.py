import shutil
import signal
import subprocess
import sys
import time

import pytest

import tracker
from tests.clips import EXAMPLES, PEDESTRIANS, WALKER
from tracker.cli import main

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


def test_data_alone_renders_no_video_and_can_be_edited_later(followspot, tmp_path):
    followspot("track", "clip.mp4", "--box", BOX, "--box", "652,44,72,56@4", "--stop", 8, "--data", "a.json")
    assert made(tmp_path) == ["a.json"]
    edits = ["--name", "1=Ann", "--label", "2=van@0-3", "--fix", "2=650,42,76,60@6", "--look", "blur"]
    assert followspot("edit", "a.json", "clip.mp4", *edits, "--data", "b.json", "-o", "b.gif")[0] == 0
    walker, van = tracker.load("b.json").tracks
    assert (walker.title, van.at(3).label, van.at(4).label) == ("Ann", "van", "car")
    assert van.at(6).box == pytest.approx((650, 42, 76, 60))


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
        ("", "Missing argument"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_2(followspot, tmp_path, arguments, cause):
    code, _, errors = followspot("track", *arguments.split())
    assert (code, errors.count("\n"), made(tmp_path)) == (2, 1, [])
    assert cause in errors


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_while_writing_leaves_no_file(stop, tmp_path):
    command = [
        "track",
        EXAMPLES / "bunny.mp4",
        "--box",
        "200,270,290,300",
        "--effort",
        "fast",
        "-o",
        tmp_path / "a.gif",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "tracker.cli", *command],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    while process.poll() is None and not made(tmp_path):
        time.sleep(0.005)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1]
    assert (process.returncode, made(tmp_path)) == (128 + stop, [])


def test_help_loads_no_heavy_library():
    heavy = "import sys, tracker.cli; print({'numpy', 'cv2', 'av', 'gradio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", heavy], text=True).strip() == "set()"
