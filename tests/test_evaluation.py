"""`followspot evaluate` from end to end: the report, and carrying on."""

import base64
import csv
import html
import json
import multiprocessing
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pytest

import tracker
from tests.clips import PEDESTRIANS, WALKER, write_clip
from tracker.errors import DataError, OptionError, OutputError
from tracker.evaluation import experiment, saved_runs
from tracker.evaluation.box_files import read_boxes, write_boxes
from tracker.evaluation.contenders import Stored, Variant
from tracker.video.reading import open_clip
from tracker.workers import worker_pool

FRAMES = 8
MARKUP = "=<b>$x_{$ & \N{CJK UNIFIED IDEOGRAPH-732B}"
FAST = Variant("fast", "structured", "basic", "fast")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Four sequences of a man on a frozen frame that pans; two of them are broken."""
    home = tmp_path_factory.mktemp("evaluation")
    with closing(open_clip(PEDESTRIANS).frames()) as frames:
        still = next(frames).bgr()
    images = [still[150:390, 150 + 2 * n : 470 + 2 * n].copy() for n in range(FRAMES)]
    truth = np.array([WALKER.moved(-150 - 2 * n, -150) for n in range(FRAMES)], float)
    for name, suite in (("walk", "street"), ("<i>run", "park"), ("short", "park"), ("typo", "park")):
        folder = home / "sequences" / name
        folder.mkdir(parents=True)
        write_clip(folder / "video.mp4", images[:3] if name == "short" else images)
        write_boxes(folder / "groundtruth_rect.txt", truth)
        info = {"suite": suite, "category": "person", "attributes": ["FM"] if name == "walk" else []}
        (folder / "info.json").write_text(json.dumps(info))
    (home / "sequences/typo/groundtruth_rect.txt").write_text("1,2,3,4\n1,2,three,4\n")
    (home / "theirs").mkdir()
    write_boxes(home / "theirs/walk.txt", truth + np.array([30, 0, 0, 0]))
    return home


@pytest.fixture(scope="module")
def command(home):
    arguments = ["sequences", "--method", "structured:effort=fast,name=fast", "--classes", "basic"]
    arguments += ["--method", f"structured:variant=cnt,name={MARKUP}", "--stored", "theirs", "-o", "out"]
    command = [sys.executable, "-m", "tracker.cli", "evaluate", *arguments]
    done = subprocess.run(command, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_table_is_by_suite_and_broken_sequences_are_named(command):
    short, typo = command.stderr.splitlines()
    assert re.match("skipped short: .* has 3 frames", short)
    assert re.match("skipped typo: .* line 2: 'three' is not a number", typo)
    park, street, together, _ = command.stdout.split("\n\n")
    assert "park (1 sequence)" in park and "theirs" not in park
    assert re.search(r"track +update", street) and re.search(r"theirs +0\.\d+ +0\.000 +30\.0", street)
    assert "all (1 of 2 sequences)" in together


def test_the_raw_boxes_are_what_track_gives_and_score_the_same_when_stored(command, home):
    truth = read_boxes(home / "sequences/walk/groundtruth_rect.txt")
    clip = home / "sequences/walk/video.mp4"
    result = tracker.track(clip, box=truth[0], method="structured", classes="basic", effort="fast")
    expected = np.array([seen.box for seen in result.record.tracks[0].observations])
    assert read_boxes(home / "out/boxes/fast/track/walk.txt") == pytest.approx(expected, abs=0.01)
    again = experiment.evaluate(
        f"{home}/sequences", [Stored("again", f"{home}/out/boxes/fast/update")], f"{home}/out"
    )
    with (home / "out/scores.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["tracker"], row["sequence"]): row for row in csv.DictReader(file)}
    ours = rows["fast", "walk"]
    assert (
        float(ours["update success"]) == round(again.outcomes["again", "walk"].figures.score.success, 3) > 0.8
    )
    assert float(ours["track labels"]) == 1 and float(ours["frames/s"]) > 0
    assert (f"'{MARKUP}", "<i>run") in rows


def test_the_page_holds_every_plot_and_names_stay_text(command, home):
    page = (home / "out/report.html").read_text(encoding="utf-8")
    assert html.escape(MARKUP) in page and MARKUP not in page and "<i>" not in page
    assert "'three' is not a number" in page
    assert all(re.match("#|data:", link) for link in re.findall('(?:src|href)="([^"]*)', page))
    plots = dict(re.findall('alt="([^"]*)" src="[^,]*,([^"]*)', page))
    pairs = {f"{x} {y}" for x in ("park", "street", "all", "fast motion") for y in ("success", "precision")}
    assert set(map(html.unescape, plots)) == pairs | {"walk centre error", "<i>run centre error"}
    assert MARKUP in "".join(ElementTree.fromstring(base64.b64decode(plots["park success"])).itertext())
    assert len(list((home / "out/plots").glob("*/*.svg"))) == len(plots)
    assert len(list((home / "out/boxes").iterdir())) == 2


@pytest.fixture
def copy(command, home, tmp_path):
    return shutil.copytree(home, tmp_path / "copy")


def rerun(home, variant, monkeypatch):
    """The sequences that would be tracked again."""
    waiting = []
    monkeypatch.setattr(experiment, "_run_all", lambda jobs, *_: waiting.extend(jobs))
    contenders = [variant, Stored("theirs", home / "theirs")]
    experiment.evaluate(home / "sequences", contenders, home / "out", only=["walk", "<i>run"])
    return {job.sequence.name for job in waiting}


def test_a_run_is_reused_only_for_the_same_settings_and_data(copy, monkeypatch):
    both = {"walk", "<i>run"}
    assert rerun(copy, Variant("renamed", "structured", "basic", "fast"), monkeypatch) == set()
    assert rerun(copy, Variant("fast", "structured", "voc", "fast"), monkeypatch) == both
    assert rerun(copy, Variant("fast", "structured", "basic", "best"), monkeypatch) == both
    assert rerun(copy, Variant("fast", "structured", "basic", "fast", (("seed", "1"),)), monkeypatch) == both
    truth_file = copy / "sequences/walk/groundtruth_rect.txt"
    write_boxes(truth_file, read_boxes(truth_file) + 1)
    assert rerun(copy, FAST, monkeypatch) == {"walk"}
    shutil.copy(copy / "sequences/short/video.mp4", copy / "sequences/<i>run/video.mp4")
    assert rerun(copy, FAST, monkeypatch) == both


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        ("code/top.py", True),
        ("code/any/deep/part.py", True),
        ("models/a/new.json", True),
        ("models/README.md", False),
    ],
)
def test_no_run_is_reused_after_a_change_in_any_code_or_model(tmp_path, monkeypatch, changed, matters):
    monkeypatch.setattr(saved_runs, "PACKAGE", tmp_path / "code")
    monkeypatch.setattr(saved_runs, "MODELS", tmp_path / "models")
    monkeypatch.setattr(saved_runs, "_program_digest", saved_runs._program_digest.__wrapped__)  # uncached
    (path := tmp_path / changed).parent.mkdir(parents=True)
    path.write_text("before")
    before = saved_runs.recipe_digest(FAST.recipe)
    path.write_text("after")
    assert (saved_runs.recipe_digest(FAST.recipe) != before) == matters


def test_it_carries_on_after_an_interruption_and_redoes_damaged_runs(copy, monkeypatch):
    for run in (copy / "out/runs").iterdir():
        run.write_bytes(run.read_bytes()[:100])

    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        experiment.evaluate(copy / "sequences", [FAST], copy / "out", ["walk", "<i>run"], 1, interrupt)
    assert len(rerun(copy, FAST, monkeypatch)) == 1


def test_leaving_the_pool_ends_its_workers_in_the_middle_of_a_job():
    others = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt), worker_pool(1) as pool:
        assert pool.submit(abs, -1).result() == 1
        endless = pool.submit(time.sleep, 1e6)
        raise KeyboardInterrupt
    assert endless.exception() is not None
    assert set(multiprocessing.active_children()) <= others


def test_mistakes_are_named_before_any_tracking(home, tmp_path):
    sequences = home / "sequences"
    for error, cause, folder, contenders, more in [
        (DataError, "cannot read the folder", home / "nowhere", [FAST], {}),
        (DataError, "holds no sequence", home / "theirs", [FAST], {}),
        (DataError, "no sequence could be scored; typo", sequences / "typo", [FAST], {}),
        (DataError, "named after a sequence", sequences, [FAST, Stored("empty", home)], {}),
        (OptionError, "at least one tracker", sequences, [], {}),
        (OptionError, "two trackers", sequences, [FAST, Stored("FAST", home / "theirs")], {}),
        (OptionError, "unknown setting", sequences, [Variant("x", "structured", settings=(("a", "1"),))], {}),
        (OptionError, "the suites are park, street", sequences, [FAST], {"only": ["otb"]}),
        (OutputError, "cannot make", sequences, [FAST], {"output": home / "theirs/walk.txt"}),
    ]:
        with pytest.raises(error, match=cause):
            experiment.evaluate(folder, contenders, **{"output": tmp_path, **more})
