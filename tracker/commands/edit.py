"""`followspot edit`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tracker
from tracker.commands import options
from tracker.errors import OptionError

FIX, NAME, LABEL = "ID=X,Y,W,H@FRAME", "ID=NAME", "ID=LABEL[@FIRST-LAST]"
BOX, SPLIT, TRIM, COVER = "X,Y,W,H[@FRAME]", "ID@FRAME", "ID@FIRST-LAST", "X,Y,W,H[@FIRST-LAST]"
EDITS, RERUN = "Edits, made in this order", "Tracking again, after the edits"

Texts = list[str] | None


def _edit(name: str, form: str, text: str) -> Any:
    return Option(name, metavar=form, help=text, rich_help_panel=EDITS)


def _rerun(*names: str, text: str, form: str | None = None) -> Any:
    return Option(*names, metavar=form, help=text, rich_help_panel=RERUN)


def edit(
    saved: Annotated[Path, Argument(help="A result saved with --data NAME.json.", readable=False)],
    clip: options.Clip,
    adds: Annotated[Texts, _edit("--add", BOX, "Follow one more target.")] = None,
    points: Annotated[Texts, _edit("--point", options.POINT, "Follow the object under a point too.")] = None,
    splits: Annotated[Texts, _edit("--split", SPLIT, "Make it another target from this frame on.")] = None,
    trims: Annotated[Texts, _edit("--trim", TRIM, "Keep only these frames of it.")] = None,
    deletes: Annotated[Texts, _edit("--delete", "ID", "Take a target out.")] = None,
    merges: Annotated[Texts, _edit("--merge", "ID,ID", "Make these one target, with the first id.")] = None,
    fixes: Annotated[Texts, _edit("--fix", FIX, "Redraw a box; only that stretch is tracked again.")] = None,
    names: Annotated[Texts, _edit("--name", NAME, "Name a target.")] = None,
    relabels: Annotated[Texts, _edit("--label", LABEL, "Correct a label.")] = None,
    uncovers: Annotated[Texts, _edit("--remove-cover", "N", "Take off the Nth cover, from 1.")] = None,
    covers: Annotated[Texts, _edit("--add-cover", COVER, "Have the blur hide this part too.")] = None,
    retrack: Annotated[bool, _rerun("--retrack", text="Keeps all your edits. The rest imply it.")] = False,
    method: Annotated[str | None, _rerun(text="With another method.")] = None,
    effort: Annotated[str | None, _rerun(text="With another effort.")] = None,
    classes: Annotated[str | None, _rerun(text="With other classes.")] = None,
    settings: Annotated[Texts, _rerun("--set", form="KEY=VALUE", text="With these settings alone.")] = None,
    start: Annotated[int | None, _rerun(form="FRAME", text="From this frame.")] = None,
    stop: Annotated[int | None, _rerun(form="FRAME", text="Up to this frame.")] = None,
    auto: Annotated[str | None, _rerun(form="detect|motion", text="Find targets in this way.")] = None,
    detector: Annotated[Path | None, _rerun(form="MODEL.onnx", text="With your own detector.")] = None,
    detections: Annotated[Path | None, _rerun(form="FILE", text="With stored detections.")] = None,
    doubts: Annotated[bool, Option("--doubts", help="List the stretches that need a second look.")] = False,
    video: options.Video = None,
    data: options.Data = None,
    masks: options.Masks = False,
    every: options.Every = 1,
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
    """Correct, restyle or export a saved result.

    The saved result is left as it is. To keep your edits, give --data NEW.json.
    """
    from tracker.commands.outputs import Outputs, progress_bar

    result = tracker.load(saved, clip)
    choices: dict[str, Any] = _given(
        focus=focus, captions=captions, labels=labels, aspect=aspect, background=background,
        cover=cover, part=part, hide=options.ids(hide), clear=options.ids(clear),
    )  # fmt: skip
    changes = settings and dict(options.assignment(text, "KEY=VALUE") for text in settings)
    again = _given(
        method=method, effort=effort, classes=classes, start=start, stop=stop, auto=auto, detector=detector,
        detections=detections, settings=changes,
    )  # fmt: skip
    style, inputs = result.record.style.changed(look=look, **choices), filter(None, [detections])
    only_lists = doubts and not (video or data)
    outputs = (
        Outputs(None, [], style) if only_lists else Outputs.plan(clip, video, data or [], style, *inputs)
    )
    with progress_bar() as on_progress:
        first = result.record.start
        if targets := [*options.targets(adds, first), *options.selections(clip, points, first)]:
            result = result.added(*targets, on_progress=on_progress)
        result = _reshaped(result.styled(look, **choices), splits, trims, deletes, merges)
        for track_id, value in _by_id(fixes, FIX):
            box, frame = options.box_and_frame(value, result.record.start)
            result = result.corrected(track_id, frame, box, on_progress=on_progress)
        for track_id, name in _by_id(names, NAME):
            result = result.renamed(track_id, name)
        for track_id, value in _by_id(relabels, LABEL):
            result = result.relabelled(track_id, *_on_frames(value))
        result = _with_covers(result, uncovers, covers)
        if retrack or again:
            result = result.retracked(**again, on_progress=on_progress)
        result = result.thorough(on_progress=on_progress)
        outputs = replace(outputs, style=result.record.style, masks=masks, every=every)
        result = outputs.write(result, on_progress)
    outputs.report(result.record)
    for doubt in result.doubts() if doubts else ():
        state = "unsure" if doubt.state == "tracked" else doubt.state
        print(f"frames {doubt.start}-{doubt.stop - 1}: target {doubt.track_id} is {state}")


def _reshaped(
    result: "tracker.Result", splits: Texts, trims: Texts, deletes: Texts, merges: Texts
) -> "tracker.Result":
    for text in splits or ():
        track_id, _, frame = _with_at(text, SPLIT).partition("@")
        result = result.split(options.whole_number(track_id, "ID"), options.whole_number(frame, "FRAME"))
    for text in trims or ():
        track_id, start, stop = _on_frames(_with_at(text, TRIM))
        result = result.trimmed(options.whole_number(track_id, "ID"), start, stop)
    for text in deletes or ():
        result = result.deleted(*options.ids(text) or ())
    for text in merges or ():
        result = result.merged(*options.ids(text) or ())
    return result


def _with_covers(result: "tracker.Result", uncovers: Texts, covers: Texts) -> "tracker.Result":
    saved = dict(enumerate(result.record.covers, 1))
    for number in {options.whole_number(text, "N") for text in uncovers or ()}:
        if number not in saved:
            raise OptionError(f"there is no cover {number}; the result has {len(saved)}")
        result = result.uncovered(saved[number])
    for text in covers or ():
        result = result.covered(*_on_frames(text))
    return result


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _with_at(text: str, form: str) -> str:
    if "@" not in text:
        raise OptionError(f"expected {form}; got {text!r}")
    return text


def _on_frames(text: str) -> tuple[str, int, int | None]:
    """What comes before any @FIRST-LAST, and a start and a stop."""
    subject, at, frames = text.partition("@")
    if not at:
        return subject, 0, None
    first, _, last = frames.partition("-")
    return subject, options.whole_number(first, "FIRST"), options.whole_number(last, "LAST") + 1


def _by_id(texts: Texts, form: str) -> list[tuple[int, str]]:
    pairs = (options.assignment(text, form) for text in texts or ())
    return [(options.whole_number(track_id, "ID"), value) for track_id, value in pairs]
