"""`followspot edit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import tracker
from tracker.commands import options

FIX, NAME, LABEL = "ID=X,Y,W,H@FRAME", "ID=NAME", "ID=LABEL[@FIRST-LAST]"


def edit(
    saved: Annotated[Path, Argument(help="A result saved with --data NAME.json.", readable=False)],
    clip: options.Clip,
    fixes: Annotated[
        list[str] | None,
        Option("--fix", metavar=FIX, help="Redraw a box; only that stretch is tracked again."),
    ] = None,
    names: Annotated[list[str] | None, Option("--name", metavar=NAME, help="Name a target.")] = None,
    relabels: Annotated[list[str] | None, Option("--label", metavar=LABEL, help="Correct a label.")] = None,
    video: options.Video = None,
    data: options.Data = None,
    look: options.Look = None,
    focus: options.Focus = None,
    captions: options.Captions = None,
    labels: options.Labels = None,
    aspect: options.Aspect = None,
    background: options.Background = None,
    cover: options.Cover = None,
    part: options.Part = None,
    hide: options.Hide = None,
    clear: options.Clear = None,
) -> None:
    """Correct, restyle or export a saved result."""
    from tracker.commands.outputs import Outputs, progress_bar

    result = tracker.load(saved, clip)
    style = result.record.style.changed(
        look=look, focus=focus, captions=captions, labels=labels, aspect=aspect, background=background,
        cover=cover, part=part, hide=options.ids(hide), clear=options.ids(clear),
    )  # fmt: skip
    outputs = Outputs.plan(clip, video, data or [], style)
    with progress_bar() as on_progress:
        for track_id, value in _by_id(fixes, FIX):
            box, frame = options.box_and_frame(value, result.record.start)
            result = result.corrected(track_id, frame, box, on_progress=on_progress)
        for track_id, name in _by_id(names, NAME):
            result = result.renamed(track_id, name)
        for track_id, value in _by_id(relabels, LABEL):
            label, at, frames = value.partition("@")
            first, _, last = frames.partition("-")
            span = (
                [options.whole_number(first, "FIRST"), options.whole_number(last, "LAST") + 1] if at else []
            )
            result = result.relabelled(track_id, label, *span)
        outputs.write(result, on_progress)
    outputs.report(result.record)


def _by_id(texts: list[str] | None, form: str) -> list[tuple[int, str]]:
    pairs = (options.assignment(text, form) for text in texts or ())
    return [(options.whole_number(track_id, "ID"), value) for track_id, value in pairs]
