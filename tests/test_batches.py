"""Many clips at once, on this machine's cores and on a Dask cluster of its own."""

import csv
import os
import signal
import sys
from pathlib import Path

import cv2
import pytest

import tracker
from tests.clips import gliding, mean_iou, write_clip
from tracker import Box
from tracker.cli import app
from tracker.video.folders import clips_in
from tracker.workers import on_cores

BOXES = [Box(60 + 4 * n, 100, 44, 52) for n in range(4)]
QUICK = {"box": BOXES[0], "classes": "none", "effort": "fast"}


def clip_at(path, frames=4):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_clip(path, gliding(BOXES[:frames]))


def listed(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".journal.jsonl")


def redone(outcomes):
    return [Path(one.clip).name for one in outcomes if not one.is_earlier]


def test_a_broken_clip_is_named_the_rest_go_on_and_no_name_is_shared(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, frames in ("a.mp4", 4), ("day 2/a.mp4", 3), ("summary.mp4", 2):
        clip_at(tmp_path / "in" / name, frames)
    Path("in/broken.mp4").write_text("a shopping list")
    Path("in/notes.txt").write_text("no clip")
    Path("in/stills").mkdir()
    for number, image in enumerate(gliding(BOXES)):
        cv2.imwrite(f"in/stills/{number}.png", image)
    command = ["track", "in", "in/a.mp4", "--out-dir", "in/out", "--box", str(BOXES[0]), "--classes", "none"]
    assert app([*command, "--look", "trails"], standalone_mode=False) == 1
    assert "broken.mp4 is not a video" in capsys.readouterr().err
    rows = list(csv.DictReader(Path("in/out/summary.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["stem"], row["status"], row["frames"]) for row in rows] == [
        ("a", "done", "4"), ("broken", "failed", ""), ("summary-2", "done", "2"), ("a-2", "done", "3"),
        ("stills", "done", "4"),
    ]  # fmt: skip
    assert len(listed(Path("in/out"))) == 4 * 3 + 1
    assert mean_iou(tracker.load("in/out/a-2.json", "in/day 2/a.mp4").tracks[0].observations, BOXES[:3]) > 0.8
    Path("in/broken.mp4").unlink()
    assert not app([*command, "--look", "trails"], standalone_mode=False)
    assert capsys.readouterr().out.startswith("4 done earlier\n")


def test_a_second_run_does_what_is_left_or_has_changed(tmp_path):
    """The outputs lie among the clips, where they must replace nothing and be taken for no clip."""
    for name in "abc":
        clip_at(tmp_path / f"{name}.mp4")
    (tmp_path / "a.csv").write_text("the user's")
    original, options = (tmp_path / "a.mp4").read_bytes(), QUICK | {"look": "boxes"}

    def stop(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tracker.track_batch(tmp_path, tmp_path, on_progress=stop, **options)
    assert len(listed(tmp_path)) == 4 + 2 * 3
    assert len(redone(tracker.track_batch(tmp_path, tmp_path, **options))) == 1
    clip_at(tmp_path / "b.mp4", 3)
    (tmp_path / "c-2.csv").unlink()
    assert redone(tracker.track_batch(tmp_path, tmp_path, **options)) == ["b.mp4", "c.mp4"]
    assert [one.frames for one in tracker.track_batch(tmp_path, tmp_path, **options, stop=2)] == [2, 2, 2]
    assert ((tmp_path / "a.mp4").read_bytes(), (tmp_path / "a.csv").read_text()) == (original, "the user's")


def test_a_clip_with_nothing_in_it_is_no_failure(tmp_path):
    clip = write_clip(tmp_path / "night.mp4", gliding([None] * 3))
    runs = [tracker.track_batch(clip, tmp_path / "out", auto="motion", classes="none") for _ in range(2)]
    assert [(one.status, one.tracks, one.is_earlier) for (one,) in runs] == [
        ("empty", 0, False),
        ("empty", 0, True),
    ]


def test_a_folder_of_pictures_is_one_clip(tmp_path):
    for name in "1.jpg", "2.jpg":
        (tmp_path / name).touch()
    assert list(clips_in(tmp_path, tmp_path / "out")) == [tmp_path]


def doubled_or_dead(number):
    if number == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    return 2 * number


def test_a_job_that_kills_its_worker_fails_alone():
    answers = dict(on_cores(doubled_or_dead, range(4)))
    assert "worker was ended" in str(answers.pop(1))
    assert answers == {0: 0, 2: 4, 3: 6}


class DiesOnce:
    """A detector that kills the first worker to call it, in the middle of a clip."""

    def __init__(self, mark):
        self.mark = mark

    def __call__(self, image):
        if not self.mark.exists():
            self.mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return [(*BOXES[0], 0.9)]


def test_a_cluster_loses_nothing_with_a_worker(tmp_path):
    from distributed import LocalCluster

    clips = [clip_at(tmp_path / f"{name}.mp4") for name in "abc"]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        options = {"classes": "none", "detector": DiesOnce(tmp_path / "died")}
        outcomes = tracker.track_batch(
            clips, tmp_path / "out", scheduler=cluster.scheduler_address, **options
        )
    assert (tmp_path / "died").exists()
    assert [(one.status, one.message) for one in outcomes] == [("done", "")] * 3
    assert listed(tmp_path / "out") == [
        "a.csv",
        "a.json",
        "b.csv",
        "b.json",
        "c.csv",
        "c.json",
        "summary.csv",
    ]


def test_a_cluster_needs_dask(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(tracker.TrackerError, match=r"pip install 'dask\[distributed\]'"):
        tracker.track_batch("a.mp4", tmp_path, scheduler="never used", **QUICK)


@pytest.mark.parametrize("address", ["nonsense://", "tcp://127.0.0.1:soon"])
def test_an_address_that_cannot_be_read_gets_one_line(tmp_path, address):
    with pytest.raises(tracker.OptionError, match="cannot reach a Dask scheduler"):
        tracker.track_batch("a.mp4", tmp_path, scheduler=address, **QUICK)
