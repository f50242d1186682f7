"""Running every variant on every sequence, on all cores, carrying on from whatever is already saved."""

from collections.abc import Collection, Iterable
from concurrent.futures import BrokenExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from tracker.arguments import checked
from tracker.cores import available_cores
from tracker.errors import DataError, OptionError, TrackerError
from tracker.evaluation.contenders import Contender, Stored, Variant, check_contenders
from tracker.evaluation.metrics import label_accuracy, score
from tracker.evaluation.one_pass import run_sequence
from tracker.evaluation.outcomes import Evaluation, Figures, Outcome, Skipped
from tracker.evaluation.saved_runs import SavedRun, load_run, recipe_digest, sequence_digest
from tracker.evaluation.sequences import Sequence, find_sequences
from tracker.files import PathLike, make_folder
from tracker.results import OnProgress, Progress
from tracker.workers import worker_pool


class Job(NamedTuple):
    variant: Variant
    sequence: Sequence
    path: Path  # where its run is saved


@checked
def evaluate(
    folder: PathLike,
    contenders: Iterable[Contender],
    output: PathLike,
    only: Collection[str] = (),
    jobs: int | None = None,
    on_progress: OnProgress | None = None,
) -> Evaluation:
    """`only` names the suites and sequences to use. Finished runs are kept under `output`."""
    contenders = tuple(contenders)
    check_contenders(contenders)
    digests = {one: recipe_digest(one.recipe) for one in contenders if isinstance(one, Variant)}
    tally = _Tally()
    sequences = _chosen(find_sequences(Path(folder), tally.skip), only, tally.skipped)
    for stored in contenders:
        if isinstance(stored, Stored):
            tally.add_stored(stored, sequences)
    saved, waiting = make_folder(Path(output, "runs")), []
    for sequence in sequences if digests else ():
        try:
            footage = sequence_digest(sequence)
        except DataError as error:
            tally.skip(sequence.name, str(error))
            continue
        for variant, digest in digests.items():
            job = Job(variant, sequence, saved / f"{digest}-{footage}.npz")
            if run := load_run(job.path):
                tally.add_run(job, run)
            else:
                waiting.append(job)
    if waiting:
        _run_all(waiting, jobs or available_cores(), tally, on_progress or (lambda _: None))
    scored = tuple(one for one in sequences if any((c.name, one.name) in tally.outcomes for c in contenders))
    if not scored:
        raise DataError(f"no sequence could be scored; {': '.join(tally.skipped[0])}")
    return Evaluation(contenders, scored, tally.outcomes, tuple(sorted(set(tally.skipped))))


def _chosen(sequences: list[Sequence], only: Collection[str], broken: list[Skipped]) -> list[Sequence]:
    suites = {sequence.suite for sequence in sequences} - {""}
    for name in set(only) - suites - {one.name for one in sequences} - {one.sequence for one in broken}:
        hint = f"; the suites are {', '.join(sorted(suites))}" if suites else ""
        raise OptionError(f"no suite or sequence is called {name!r}{hint}")
    return [one for one in sequences if not only or one.name in only or one.suite in only]


class _Tally:
    def __init__(self) -> None:
        self.outcomes: dict[tuple[str, str], Outcome] = {}
        self.skipped: list[Skipped] = []

    def skip(self, sequence: str, reason: str) -> None:
        self.skipped.append(Skipped(sequence, reason))

    def add_stored(self, stored: Stored, sequences: list[Sequence]) -> None:
        paths = [stored.file_for(sequence) for sequence in sequences]
        if sequences and not any(paths):
            raise DataError(
                f"no file in {stored.folder} is named after a sequence, as {sequences[0].name}.txt"
            )
        suites = {sequence.suite for sequence, path in zip(sequences, paths, strict=True) if path}
        for sequence in sequences:
            if sequence.suite in suites:  # a tracker that was never run on a suite is just left out of it
                try:
                    boxes = stored.boxes(sequence)
                except DataError as error:
                    self.skip(sequence.name, str(error))
                else:
                    self.outcomes[stored.name, sequence.name] = Outcome(
                        Figures(score(boxes, sequence.truth)), boxes
                    )

    def add_run(self, job: Job, run: SavedRun) -> None:
        truth, category = job.sequence.truth, job.sequence.category
        classes = job.variant.recipe.class_set.kinds
        figures = Figures(
            score(run.refined, truth),
            score(run.causal, truth),
            label_accuracy(run.refined_labels, truth, category, classes),
            label_accuracy(run.causal_labels, truth, category, classes),
            len(truth) / run.seconds,
        )
        self.outcomes[job.variant.name, job.sequence.name] = Outcome(figures, run.refined, run.causal)


def _run_all(jobs: list[Job], workers: int, tally: _Tally, on_progress: OnProgress) -> None:
    jobs = sorted(jobs, key=lambda job: -len(job.sequence.truth))  # so that no core idles long at the end
    done, total = 0, sum(len(job.sequence.truth) for job in jobs)
    on_progress(Progress("tracking", done, total))
    with worker_pool(min(workers, len(jobs))) as pool:
        running = {pool.submit(_run, job): job for job in jobs}
        for future in as_completed(running):
            job = running[future]
            try:
                run = future.result()
            except TrackerError as error:
                tally.skip(job.sequence.name, str(error))
            except BrokenExecutor:
                raise TrackerError(
                    "a worker was ended, perhaps for lack of memory; run again to carry on, with fewer --jobs"
                ) from None
            else:
                run.save(job.path)
                tally.add_run(job, run)
            done += len(job.sequence.truth)
            on_progress(Progress("tracking", done, total))


def _run(job: Job) -> SavedRun:
    return run_sequence(job.variant.recipe, job.sequence)
