"""Repeats the experiments of Fan, Shen and Wu's paper, on the sequences of its five categories.

    python -m benchmarks.semantic_experiments SEQUENCES OUTPUT [--frames 100] [--peers peers.csv]

It prints Markdown tables. Finished runs are kept in OUTPUT, so run it again to carry on after a
break, and empty OUTPUT after changing the method.
"""

import argparse
import csv
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks.semantic_trials import WEIGHTS, all_trials, named_again
from benchmarks.structured_variants import print_table
from tracker.evaluation.metrics import Score, mean_score, score
from tracker.evaluation.saved_runs import SavedRun, load_run
from tracker.evaluation.sequences import Sequence, find_sequences
from tracker.recognition.class_sets import BASIC
from tracker.results import Image

Runs = Mapping[str, SavedRun]  # of one sequence, by trial
Results = list[tuple[Sequence, Runs]]

TRIALS = all_trials()
WAYS = "viterbi", "majority", "single"
HEADINGS = ["Success", "Centre error", "Named rightly", "update: success", "update: error"]


def runs_of(sequence: Sequence, output: Path, frames: int) -> Runs:
    @cache
    def images(count: int) -> list[Image]:
        return list(sequence[:count])

    home = output / sequence.name
    home.mkdir(parents=True, exist_ok=True)
    runs = {}
    for name, trial in TRIALS.items():
        count = len(sequence.truth) if trial.whole else min(frames, len(sequence.truth))
        path = home / f"{name} {count}.npz"
        if (run := load_run(path)) is None:
            run = trial.run(images(count), sequence.truth[:count])
            run.save(path)
        runs[name] = run
    count = len(runs["both"].causal)
    paths = {way: home / f"{way} {count}.npz" for way in WAYS}
    if not all(map(load_run, paths.values())):
        for way, run in named_again(images(count), runs["both"]).items():
            run.save(paths[way])
    return runs | {way: run for way, path in paths.items() if (run := load_run(path))}


def scored(results: Results, trial: str, *, causal: bool = False, since: str | None = None) -> Score:
    """Frames before the trial `since` found its target are left out."""
    scores = []
    for sequence, runs in results:
        boxes = runs[trial].causal if causal else runs[trial].refined
        started = ~np.isnan(runs[since or trial].causal[:, 0])
        scores.append(score(boxes[started], sequence.truth[: len(boxes)][started]))
    return mean_score(scores)


def named_rightly(results: Results, trial: str, *, causal: bool = False) -> str:
    """Any quadruped is right for a quadruped, since the sequences' categories are no finer."""
    shares = []
    for sequence, runs in results:
        labels = runs[trial].causal_labels if causal else runs[trial].refined_labels
        shares.append(
            np.isin(labels[labels != ""], [sequence.category, *BASIC.kinds[sequence.category]]).mean()
        )
    return f"{mean(shares):.1%}"


def print_trials(title: str, results: Results, trials: Iterable[str], since: str | None = None) -> None:
    rows = []
    for trial in trials:
        refined, causal = (scored(results, trial, causal=x, since=since) for x in (False, True))
        figures = [f"{refined.success:.3f}", f"{refined.centre_error:.1f}", named_rightly(results, trial)]
        rows.append([trial, *figures, f"{causal.success:.3f}", f"{causal.centre_error:.1f}"])
    print_table([title, *HEADINGS], rows)


def print_beside_peers(results: Results, peers: list[dict[str, str]]) -> None:
    """Table I. A peer has a figure for a group only if it was run on all of the group's sequences."""
    groups = {name: [x for x in results if x[0].category == name] for name in BASIC.kinds}
    groups = {name: group for name, group in groups.items() if group}
    groups |= {"OTB": [x for x in results if x[0].suite == "otb"] or results, "all": results}
    rows = [
        [name, *(f"{scored(x, 'balanced', causal=causal).centre_error:.1f}" for x in groups.values())]
        for name, causal in (("track", False), ("update", True))
    ]
    for peer in dict.fromkeys(row["tracker"] for row in peers):
        errors = {row["sequence"]: float(row["centre_error"]) for row in peers if row["tracker"] == peer}
        means = [mean(errors.get(sequence.name, np.nan) for sequence, _ in x) for x in groups.values()]
        rows.append([peer, *("" if np.isnan(error) else f"{error:.1f}" for error in means)])
    print_table(["Centre error", *(f"{name} ({len(group)})" for name, group in groups.items())], rows)


def print_report(results: Results, peers: list[dict[str, str]]) -> None:
    print_trials("Whole sequences", results, (name for name, trial in TRIALS.items() if trial.whole))
    print_beside_peers(results, peers)
    print_trials("Models", results, ("both", "online", "offline", "simultaneous", "with words"))
    rows = [[way, *(named_rightly(results, way, causal=x) for x in (False, True))] for way in WAYS]
    print_table(["Recognition", "track", "update"], rows)
    if found := [x for x in results if not np.isnan(x[1]["automatic"].causal[-1, 0])]:
        print_trials(f"Found in {len(found)} of {len(results)}", found, ("both", "automatic"), "automatic")
    print_trials("Weights", results, (name for name in TRIALS if name.startswith(WEIGHTS)))
    print_trials("Classes", results, (name for name in TRIALS if name.endswith("classes")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--frames", type=int, default=100, help="of each sequence, for the variants")
    parser.add_argument("--peers", type=Path, help="a CSV file of tracker, sequence, centre_error")
    given = parser.parse_args()
    sequences = [one for one in find_sequences(given.sequences) if one.category in BASIC.kinds]
    if not sequences:
        parser.error(f"no sequence's info.json gives one of these categories: {', '.join(BASIC.kinds)}")
    peers = given.peers.read_text(encoding="utf-8-sig").splitlines() if given.peers else []
    results = [(sequence, runs_of(sequence, given.output, given.frames)) for sequence in sequences]
    print_report(results, list(csv.DictReader(peers)))


if __name__ == "__main__":
    main()
